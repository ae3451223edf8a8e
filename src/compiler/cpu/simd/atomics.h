// Atomic updates for a whole gang.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// `update` is an atomicrmw or a cmpxchg. Lanes take effect in order. Returns null if the result has no use.
llvm::Value* emit_atomic(Lanes& lanes, llvm::Instruction& update, Mask mask);

}  // namespace sateen::cpu
