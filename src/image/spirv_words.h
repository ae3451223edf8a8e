// The part of spirv_abi.h that the device library sees too, and which therefore includes nothing.
#pragma once

namespace sateen::spirv_abi {

/// A kernel's first parameter is its shared memory. The others are those of these 64-bit words that it uses.
enum Word : unsigned short {
  kVariables,
  kConstants,
  kQueueState,
  kOutput,  ///< A services::Output.
  kHeap,    ///< A services::Heap.
  kGridBarrier,
  kDynamicShared,
  kGridX,
  kGridY,
  kGridZ,
  kScratch,     ///< KernelCode::scratch_bytes for each work-group.
  kFirstBlock,  ///< The number of the block that work-group 0 runs, in a kernel that has scratch memory.
  kParking,     ///< A place for each block to be parked in, or null.
  kParkingStride,
  kProcessors,
  kClockKhz,
  kZero,            ///< A zero that the device's compiler cannot see through.
  kArgumentBuffer,  ///< For arguments that are many, or whose address matters.
  kFirstArgument,   ///< Otherwise, each eight bytes of them are a word from here on.
};

enum class Fault : unsigned { kNone, kTrap, kDeadlock, kStackOverflow };

/// Device memory that starts as zeros, for the one kernel that a queue runs at a time.
struct QueueState {
  Fault fault;
  unsigned next_block, ended_groups;
  unsigned grid_barrier;
};

}  // namespace sateen::spirv_abi
