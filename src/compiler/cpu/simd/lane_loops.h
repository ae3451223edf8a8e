// Runs a loop one lane after the other, as scalar code, where vectors would lose.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// Whether each lane walks its own stretch of memory, of its own length, with too little arithmetic to pay for the
/// gathers.
bool is_faster_by_lane(const Lanes& lanes, const FlowGraph& loop);

/// Stores the phis of the exit block.
void emit_loop_by_lane(Lanes& lanes, const FlowGraph& loop, Mask mask);

}  // namespace sateen::cpu
