// Modifiers that several families of memory instructions share.
#pragma once
#include <cstddef>

#include "compiler/ptx/operation.h"

namespace sateen::ptx {

/// Takes the modifiers that only tune the caches. Returns how many operands they add, at the end.
size_t take_cache_hints(Operation& op);

}  // namespace sateen::ptx
