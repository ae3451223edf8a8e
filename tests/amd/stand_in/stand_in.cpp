// A stand-in for ROCr that holds its caller to the HSA specification, and to what ROCr's source expects. It is compiled
// against AMD's own headers, so it also checks the structures and numbers that the driver declares for itself.
#include "queues.h"

/// It is never called, but marks the ROCr of ROCm 6.
extern "C" void hsa_amd_vmem_address_reserve() { REQUIRE(false); }

StandInCounts stand_in_counts() {
  const std::scoped_lock lock(mutex);
  StandInCounts counts{static_cast<int>(queues.size()), static_cast<int>(executables.size()), 0, 0,
                       static_cast<int>(signals.size())};
  for (const auto& [start, block] : blocks) {
    counts.device_blocks += block.owner != kHost;
    counts.argument_blocks += (block.flags & kArguments) != 0;
  }
  return counts;
}
