// Calls the maths routine that suits the processor, for one value or for a vector of any length.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

/// `call` is to Builtin::kSleef or kRsqrtEstimate. `arguments` stand for its own, all as scalars or all as vectors.
llvm::Value* emit_maths(llvm::IRBuilderBase& builder, const llvm::CallInst& call,
                        llvm::ArrayRef<llvm::Value*> arguments, const Target& target);

}  // namespace sateen::cpu
