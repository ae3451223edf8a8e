// Conversions of vectors of floats to integers, which saturate as CUDA's do.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

void expand_conversions(llvm::Function& function, const Target& target);

}  // namespace sateen::cpu
