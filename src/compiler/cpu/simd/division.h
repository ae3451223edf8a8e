// Integer division, which no vector unit has.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

llvm::Value* emit_division(Lanes& lanes, llvm::BinaryOperator& division, Mask mask);

/// Replaces a scalar division whose divisor is the same in each trip of a loop, if it has at most 32 bits.
void multiply_instead(llvm::BinaryOperator& division);

}  // namespace sateen::cpu
