// Builds the function that runs a block: each region in a loop over the gangs, and the order among regions.
#pragma once
#include "compiler/cpu/simd/divergence.h"
#include "compiler/cpu/simd/report.h"
#include "compiler/cpu/simd/vectorize.h"

namespace sateen::cpu {

struct BlockPlan {
  const Regions& regions;
  const GangLayout& gangs;
  const Divergence& in_gang;
  const Divergence& in_block;  ///< Asked about slots and stops only, so it may be older than the regions' code.
  Report& report;
  uint64_t argument_bytes = 0;
  uint64_t private_bytes = 0;
  uint64_t dynamic_shared_offset = 0;
  bool defers_collectives = false;
  bool calls_user_code = false;  ///< Scalar code, which finds shared memory by itself.
};

/// `kernel` gives the result its name and its place in the line tables.
SimdKernel build_block_function(llvm::Function& kernel, const BlockPlan& plan, const Target& target);

}  // namespace sateen::cpu
