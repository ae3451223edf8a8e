// OpenCL runs few work-groups at once, and does not say how many. So that a block that polls may wait for any other, a
// work-group takes blocks in ascending order, and lets them have turns: when its block has polled for long, it parks
// that one in global memory, and starts a new one or takes up the oldest that it has parked. A block stays with its
// work-group, so addresses of shared and private memory stay good. compiler/spirv/rounds.cpp calls these.
#pragma once
#include "compiler/spirv/wait_abi.h"
#include "image/spirv_words.h"
#include "target.h"

SATEEN_PURE_ABSTRACT unsigned long long __sateen_spirv_word(unsigned which);

// NOLINTBEGIN(misc-definitions-in-headers): spirv.cpp includes this once.
namespace sateen::devicelib {

using namespace spirv;
using spirv_abi::QueueState;
using Shared = __attribute__((address_space(3))) unsigned;
using Global = __attribute__((address_space(1))) unsigned;

inline constexpr unsigned kPollsInTurn = 8;

SATEEN_HELPER auto* queue_state() {
  return reinterpret_cast<__attribute__((address_space(1))) QueueState*>(__sateen_spirv_word(spirv_abi::kQueueState));
}

SATEEN_HELPER unsigned grid_blocks() {
  return __sateen_spirv_word(spirv_abi::kGridX) * __sateen_spirv_word(spirv_abi::kGridY) *
         __sateen_spirv_word(spirv_abi::kGridZ);
}

SATEEN_HELPER unsigned take_new_block() {
  const unsigned number =
      __scoped_atomic_fetch_add(&queue_state()->next_block, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return number < grid_blocks() ? number : kNoBlock;
}

/// It starts with the number of the block that was parked next, and ends with the block's shared memory.
SATEEN_HELPER Global* parking_place(unsigned block) {
  return reinterpret_cast<Global*>(__sateen_spirv_word(spirv_abi::kParking) +
                                   block * __sateen_spirv_word(spirv_abi::kParkingStride));
}

/// For the first thread alone.
SATEEN_HELPER void begin_turns(Shared* exchange) {
  exchange[kPolled] = exchange[kParked] = exchange[kTurns] = 0;
  exchange[kStarted] = 1;
  exchange[kOwnBlock] = take_new_block();
}

/// The last work-group leaves the counters as the next launch needs them.
SATEEN_EXPORT void __sateen_spirv_end_turns(unsigned rank) {
  if (rank != 0) return;
  const unsigned ended =
      __scoped_atomic_fetch_add(&queue_state()->ended_groups, 1, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_DEVICE);
  if (ended + 1 == grid_blocks()) queue_state()->next_block = queue_state()->ended_groups = 0;
}

/// The block that runs after this round, if it is another. For the first thread alone.
SATEEN_HELPER unsigned choose_turn(const Waiter& me, Shared* exchange, unsigned threads) {
  // A work-group that is about to start is better placed to run a new block. So the first is taken only after some
  // hundredths of a second, and later ones ever sooner.
  constexpr unsigned kPatience = 1 << 17;
  if (__sateen_spirv_word(spirv_abi::kParking) == 0 || (!me.is_over && me.polls < kPollsInTurn)) return kNoBlock;
  unsigned next = kNoBlock;
  if (!me.is_over && exchange[kStarted] != 0 && ++exchange[kTurns] * exchange[kStarted] * (threads + 8) >= kPatience) {
    next = take_new_block();
    exchange[kTurns] = 0;
    exchange[kStarted] = next == kNoBlock ? 0 : exchange[kStarted] + 1;
  }
  exchange[kIsNew] = next != kNoBlock;
  if (next == kNoBlock && exchange[kParked] != 0) {
    next = exchange[kOldestParked];
    if (--exchange[kParked] != 0) exchange[kOldestParked] = *parking_place(next);
  }
  if (next == kNoBlock || me.is_over) return next;
  if (exchange[kParked]++ == 0)
    exchange[kOldestParked] = me.block;
  else
    *parking_place(exchange[kNewestParked]) = me.block;
  exchange[kNewestParked] = me.block;
  return next;
}

/// No thread uses the block's shared memory now, and each swaps its own words of it. Private memory is swapped next.
SATEEN_EXPORT void __sateen_spirv_leave_block(Waiter& me, Shared* shared, Shared* exchange, unsigned rank,
                                              unsigned threads) {
  const unsigned words = exchange - shared;
  Global *out = parking_place(me.block + 1) - words, *in = parking_place(exchange[kNextBlock] + 1) - words;
#pragma nounroll
  for (unsigned i = rank; i < words; i += threads) out[i] = shared[i], shared[i] = in[i];
  me.counted -= exchange[kCount];
}

SATEEN_EXPORT void __sateen_spirv_enter_block(Waiter& me, Shared* exchange) {
  if (exchange[kIsNew] != 0) me.place = me.stalls = me.counted = 0, me.is_ready = 1;
  me.block = exchange[kNextBlock];
  me.round = exchange[kRound];
  me.counted += exchange[kCount];
  me.polls = me.is_over = 0;
}

}  // namespace sateen::devicelib
// NOLINTEND(misc-definitions-in-headers)
