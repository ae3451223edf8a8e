// The places where a thread waits for others, as the back end and its device library both see them.
#pragma once

namespace sateen::spirv {

enum class Wait : unsigned {
  kExit,
  kBarrier,
  kBarrierCount,
  kYield,  ///< In a loop that polls: other threads must get to run.
  kStep,   ///< Beside a volatile access: the lanes of a warp pass it together.
  kActiveMask,
  // From here on a wait is for the lanes of a mask.
  kWarpSync,
  kShuffle,
  kBallot,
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

constexpr unsigned bit_of(Wait wait) { return 1U << static_cast<unsigned>(wait); }

/// A thread's place is a Wait, then kPolls, then the number of the call. Earlier calls have lower numbers.
inline constexpr unsigned kWaitBits = 31, kPolls = 32, kCallShift = 6;

/// Beside the bits of a kernel's kinds of wait: the lanes of a warp reach each of them together.
inline constexpr unsigned kWholeWarps = 1U << 31;
inline constexpr unsigned kNoBlock = ~0U;

/// The private state of a thread that runs in rounds. It starts as zeros.
struct Waiter {
  unsigned place, mask, value, operand;
  unsigned is_ready, result;
  unsigned round, stalls, counted;
  unsigned block, polls, is_over;  ///< Where blocks take turns.
};

/// Words of shared memory, through which a block's threads talk. Three arrays with a word for each thread follow.
enum Exchange : unsigned {
  kMoved,
  kAlive,
  kBusy,
  kCount,
  // Where blocks take turns.
  kFaulted,
  kPolled,
  kRound,
  kOwnBlock,  ///< The first that the work-group took.
  kNextBlock,
  kIsNew,
  kParked,
  kOldestParked,
  kNewestParked,
  kTurns,    ///< Since the latest block was started.
  kStarted,  ///< Blocks, or 0 once the grid has no more.
  kExchangeHeader = 16,
};

}  // namespace sateen::spirv
