// What lowered CPU code and the CPU driver agree on. Programs built ahead of time embed such code, so nothing here
// ever moves or changes its meaning. A structure may grow at its end: raise kVersion when it does, and have the driver
// read no more of a KernelInfo or a VariablesInfo than the code's own version has.
//
//   sateen-lower cpu --image FILE --output FILE.so --variables
//   sateen-lower cpu --image FILE --output FILE.so --kernel SYMBOL --reference
//   sateen-lower cpu --image FILE --output FILE.so --kernel SYMBOL [--block X,Y,Z] [--wide-grid] [--wide-memory]
//
// Without --block the code serves every block shape. --wide-grid is for a launch with 2^31 threads or more along x.
// --wide-memory is for a process that has an allocation of kNarrowMemoryLimit bytes or more. The helper compiles for
// the processor it runs on, or for the one that --processor or else SATEEN_CPU_TARGET names. With --standalone the code
// needs no library but the C library and libgcc. The helper exits with 0, or prints why not.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>

namespace sateen::cpu_abi {

/// The driver runs code of this version and of every earlier one.
inline constexpr uint32_t kVersion = 1;
/// The helper's exit status for code that no executor can run.
inline constexpr int kRefusedStatus = 3;
inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint64_t kNarrowMemoryLimit = uint64_t{1} << 31;
/// The size of a worker's shared memory. Static variables come first, then the dynamic part.
inline constexpr uint32_t kSharedBytes = 256 * 1024;
/// Shared memory, the frame and the variables are aligned to this. Shared memory and the frame also have this many
/// readable and writable bytes on both sides, which vector accesses may touch.
inline constexpr uint32_t kMargin = 4096;

using Triple = std::array<uint32_t, 3>;

/// The block that a worker is running.
struct Block {
  Triple block_idx, block_dim, grid_dim;
  uint32_t dynamic_shared_size;
  uint32_t processor_id, processor_count;
  const std::byte* arguments;  ///< Laid out as image::Kernel says, aligned to 256, never written.
  std::byte* variables;        ///< The module's variables on this device, if the kernel uses them.
  std::byte* shared;
  std::byte* dynamic_shared;  ///< shared + KernelInfo::dynamic_shared_offset.
  std::byte* frame;           ///< KernelInfo::frame_bytes of the worker's own, not cleared between blocks.
  size_t frame_bytes;
  uint32_t* grid_barrier;  ///< Null unless the launch is cooperative.
};

/// One CUDA thread, as scalar code sees it.
struct Thread {
  const Block* block;
  Triple thread_idx;
  uint32_t lane;
};

enum class WarpOp : uint32_t {
  kActiveMask,
  kSync,
  kBallot,
  kShuffle,  ///< `operand` is the source lane, already resolved and clamped.
  kMatchAny,
  kAdd,
  kSignedMin,
  kSignedMax,
  kUnsignedMin,
  kUnsignedMax,
  kAnd,
  kOr,
  kXor,
};

/// Collectives that SIMD code could not finish on the spot, because the lanes that they name were elsewhere.
struct WarpExchange {
  using Lanes = std::array<uint32_t, kWarpSize>;
  Lanes waiting, op, mask, value, operand;
};

/// The driver's side. Scalar code calls any of these; SIMD code never calls those that wait.
struct Services {
  /// The running fiber's thread. Under SIMD code it is the worker's one Thread, which that code fills in before a call.
  Thread* (*thread)();

  /// Waits for the block, and returns how many threads passed a non-zero predicate.
  int32_t (*barrier)(int32_t predicate);
  void (*named_barrier)(uint32_t id, uint32_t threads, int32_t wait);
  /// For kActiveMask, `operand` tells call sites apart: the answer is the lanes that stop at the same one.
  uint32_t (*warp)(WarpOp op, uint32_t mask, uint32_t value, uint32_t operand);
  /// Called before each volatile or atomic access: the other lanes of the warp take a step, and other warps get turns.
  /// Does nothing under SIMD code.
  void (*yield)();
  void (*exit)();

  /// SIMD code calls this after each round in which threads polled, so a worker can give way or notice a failed launch.
  void (*poll)();
  /// Finishes each collective whose mask names no lane of `running` that is not waiting with the same op and mask:
  /// stores the results in `value` and clears `waiting`. Lanes outside `running` have returned or are at a barrier.
  void (*exchange)(WarpExchange* lanes, uint32_t running);
  int32_t (*vprintf)(const char* format, const void* arguments);
  void (*assert_fail)(const char* message, const char* file, uint32_t line, const char* function);
  void (*trap)();
  void* (*malloc)(size_t size);
  void (*free)(void* pointer);
  int32_t (*is_local)(const void* pointer);  ///< In the frame, or on the running stack.
  uint64_t (*nanoseconds)();                 ///< Also the device's clock, which ticks at 1 GHz.
  void (*sleep)(uint32_t nanoseconds);
  uint32_t* (*grid_barrier)();
};

/// Every lowered object has a `const Services*` of this name. The loader sets it before it calls anything.
inline constexpr const char* kServicesSymbol = "sateen_services";

/// A kernel's object has a KernelInfo of this name. Function pointers into an object may be stored: never unload it.
inline constexpr const char* kKernelSymbol = "sateen_kernel";
struct KernelInfo {
  void (*run_block)(const Block* block);  ///< SIMD code: runs a whole block. Null for scalar code.
  void (*run_thread)();                   ///< Scalar code: runs Services::thread() on its fiber. Null for SIMD code.
  const char* fallback_reason;            ///< Why a request for SIMD code gave scalar code; otherwise null.
  uint64_t frame_bytes;
  uint64_t stack_bytes;  ///< The private variables of one scalar thread, recursion and spills aside.
  uint64_t dynamic_shared_offset;
  uint64_t uses_variables;  ///< Non-zero if Block::variables must be set. Static locals count, which no image lists.
};

/// SIMD code may have a C string of this name, which says what became of each source line.
inline constexpr const char* kReportSymbol = "sateen_report";

/// A --variables object has a VariablesInfo of this name.
inline constexpr const char* kVariablesSymbol = "sateen_variables";
struct VariablesInfo {
  uint64_t bytes;
  const uint64_t* offsets;              ///< One for each of the image's variables, in its order.
  void (*initialize)(std::byte* base);  ///< Writes the initial values into zeroed memory.
};

static_assert(kVersion != 1 || (sizeof(Block) == 104 && sizeof(Thread) == 24 && sizeof(Services) == 136 &&
                                sizeof(KernelInfo) == 56 && sizeof(VariablesInfo) == 24),
              "a structure has grown: see the top of this file");

}  // namespace sateen::cpu_abi
