// Makes a kernel one function in the plain form that the vectorizer takes.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

/// Inlines all that is not recursive, indirect or a service, and removes the functions that nothing calls any more.
void flatten(llvm::Function& kernel, const Target& target);

/// Scalar optimisation that keeps the shape of control flow and the width of indices.
void optimize_scalar(llvm::Function& kernel, const Target& target);

/// Removes hints, splits vectors into their elements, and makes every way out of the kernel a return.
void legalize(llvm::Function& kernel, const Target& target);

}  // namespace sateen::cpu
