// Loops in which each thread walks along a row of its own, one element a trip.
#pragma once
#include "compiler/cpu/simd/divergence.h"

namespace sateen::cpu {

/// Sends such accesses through buffers in the frame, from `first_byte` on. Returns the bytes that those take: if there
/// are any, the region needs rebuilding.
uint64_t buffer_row_walks(llvm::Function& region, const Divergence& divergence, const GangLayout& gangs,
                          uint64_t first_byte);

}  // namespace sateen::cpu
