// Walks grid-stride loops in the order that suits a cache.
#pragma once
#include "compiler/cpu/builtins.h"

namespace sateen::cpu {

/// Loops must be in LLVM's simplified form, and yields in place. A prefetch that this adds is for the next gang.
void order_grid_strides(llvm::Function& kernel);

}  // namespace sateen::cpu
