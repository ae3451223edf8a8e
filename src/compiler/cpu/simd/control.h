// Emits a region's control flow for a whole gang.
#pragma once
#include "compiler/cpu/simd/widen.h"

namespace sateen::cpu {

/// Emits at the builder's position, starting with all lanes active, and leaves the builder where the region has ended.
void emit_region(Lanes& lanes, const Region& region, const Surroundings& surroundings);

}  // namespace sateen::cpu
