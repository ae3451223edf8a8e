// Tests whether all lanes agree on a varying condition.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// Each flag is true only if it holds. Both may be false even when the lanes agree.
struct Agreement {
  llvm::Value* all;
  llvm::Value* none;
};

/// All lanes must be active.
Agreement test_agreement(Lanes& lanes, llvm::Value* condition);

}  // namespace sateen::cpu
