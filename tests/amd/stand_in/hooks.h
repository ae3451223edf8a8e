// What a test program and the stand-in for ROCr can ask of each other.
#pragma once
#include <hsa/hsa.h>

enum class StandInOutcome : int { kDone, kTrap, kMemoryFault, kReset };

struct StandInCounts {
  int queues, executables, device_blocks, argument_blocks, signals;
};

/// The stand-in runs no code. If the process defines this, it is called in each kernel's place, on the queue's thread.
extern "C" StandInOutcome stand_in_run_kernel(const char* name, const char* architecture,
                                              const hsa_kernel_dispatch_packet_t* packet);

/// The stand-in defines this: what exists now.
extern "C" StandInCounts stand_in_counts();
