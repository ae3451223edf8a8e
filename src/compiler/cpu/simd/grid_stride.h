// Walks grid-stride loops in the order that suits a cache.
#pragma once
#include "compiler/cpu/builtins.h"

namespace sateen::cpu {

/// Loops must be in LLVM's simplified form, and yields in place.
void order_grid_strides(llvm::Function& kernel);

}  // namespace sateen::cpu
