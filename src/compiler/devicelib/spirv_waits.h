// Barriers and warp collectives in each of the forms that compiler/spirv/waits.cpp chooses among. The back end calls
// these once its pointers have SPIR-V's address spaces, with constants for the kind of wait and the block's size.
#pragma once
#include "spirv_turns.h"

#define SATEEN_CONVERGENT __attribute__((convergent, nothrow))
SATEEN_CONVERGENT void __spirv_ControlBarrier(unsigned scope, unsigned memory_scope, unsigned semantics);
SATEEN_CONVERGENT unsigned __spirv_GroupNonUniformShuffle(unsigned scope, unsigned value, unsigned lane);
using BallotWords = unsigned __attribute__((ext_vector_type(4)));
SATEEN_CONVERGENT BallotWords __spirv_GroupNonUniformBallot(unsigned scope, bool predicate);

// NOLINTBEGIN(misc-definitions-in-headers): spirv.cpp includes this once.
namespace sateen::devicelib {

inline constexpr unsigned kWorkGroup = 2, kSubGroup = 3;

SATEEN_HELPER void barrier(unsigned scope = kWorkGroup) {
  constexpr unsigned kOrderLocalAndGlobalMemory = 0x310;
  __spirv_ControlBarrier(scope, scope, kOrderLocalAndGlobalMemory);
}

SATEEN_HELPER Global* fault_word() { return reinterpret_cast<Global*>(&queue_state()->fault); }

SATEEN_EXPORT void __sateen_spirv_fault(spirv_abi::Fault fault) {
  __atomic_store_n(fault_word(), static_cast<unsigned>(fault), __ATOMIC_RELAXED);
}

SATEEN_HELPER void count(Shared* exchange) {
  __scoped_atomic_fetch_add(&exchange[kCount], 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
}

/// The lanes that the thread's warp has.
SATEEN_HELPER unsigned lanes_present(unsigned rank, unsigned threads) {
  return threads % 32 == 0 || rank / 32 != threads / 32 ? ~0U : (1U << threads % 32) - 1;
}

/// The words of the thread's warp, in one of the exchange's arrays.
SATEEN_HELPER Shared* warp_words(Shared* exchange, unsigned array, unsigned rank, unsigned threads) {
  return exchange + kExchangeHeader + array * ((threads + 31) & -32U) + (rank & -32U);
}

/// One of `kinds`, which is a constant, so that the others cost nothing.
SATEEN_HELPER bool is(Wait wait, Wait wanted, unsigned kinds) {
  return (kinds & bit_of(wanted)) != 0 && wait == wanted;
}

SATEEN_HELPER unsigned combine(Wait wait, unsigned kinds, unsigned a, unsigned b) {
  unsigned result = a | b;
  result = select(is(wait, Wait::kAdd, kinds), a + b, result);
  result = select(is(wait, Wait::kSignedMin, kinds), select(int(a) < int(b), a, b), result);
  result = select(is(wait, Wait::kSignedMax, kinds), select(int(a) < int(b), b, a), result);
  result = select(is(wait, Wait::kUnsignedMin, kinds), select(a < b, a, b), result);
  result = select(is(wait, Wait::kUnsignedMax, kinds), select(a < b, b, a), result);
  result = select(is(wait, Wait::kAnd, kinds), a & b, result);
  return select(is(wait, Wait::kXor, kinds), a ^ b, result);
}

/// A ballot, a match or a reduction among `members`. Every lane's value is read, whether it is one or not.
template <class Read>
SATEEN_HELPER unsigned gather(Wait wait, unsigned kinds, unsigned members, unsigned own, Read value_of) {
  unsigned result = 0;
#pragma nounroll
  for (unsigned lane = 0; lane < 32; ++lane) {
    const unsigned bit = 1U << lane, value = value_of(lane);
    unsigned term = select(is(wait, Wait::kBallot, kinds), select(value != 0, bit, 0U), value);
    term = select(is(wait, Wait::kMatchAny, kinds), select(value == own, bit, 0U), term);
    const bool is_first = (members & (bit - 1)) == 0;
    result = select((members & bit) != 0, select(is_first, term, combine(wait, kinds, result, term)), result);
  }
  return result;
}

/// The whole warp is here, and is one sub-group.
SATEEN_EXPORT unsigned __sateen_spirv_wait_in_sub_group(Wait wait, unsigned mask, unsigned value, unsigned operand,
                                                        Shared* /*exchange*/, unsigned /*rank*/, unsigned /*threads*/) {
  if (wait == Wait::kActiveMask) return ~0U;
  if (wait == Wait::kShuffle) return __spirv_GroupNonUniformShuffle(kSubGroup, value, operand);
  if (wait == Wait::kBallot) return __spirv_GroupNonUniformBallot(kSubGroup, value != 0).x & mask;
  if (wait > Wait::kBallot)
    return gather(wait, ~0U, mask, value,
                  [&](unsigned lane) { return __spirv_GroupNonUniformShuffle(kSubGroup, value, lane); });
  barrier(kSubGroup);
  return 0;
}

/// The whole block is here.
SATEEN_EXPORT unsigned __sateen_spirv_wait_together(Wait wait, unsigned mask, unsigned value, unsigned operand,
                                                    Shared* exchange, unsigned rank, unsigned threads) {
  const unsigned present = lanes_present(rank, threads);
  if (wait == Wait::kActiveMask) return present;
  unsigned result = 0;
  if (wait == Wait::kBarrierCount) {
    if (rank == 0) exchange[kCount] = 0;
    barrier();
    if (value != 0) count(exchange);
    barrier();
    result = exchange[kCount];
  } else if (wait > Wait::kWarpSync) {
    Shared* values = warp_words(exchange, 0, rank, threads);
    values[rank % 32] = value;
    barrier();
    if (wait == Wait::kShuffle)
      result = select((present >> operand & 1) != 0, values[operand], value);
    else
      result = gather(wait, ~0U, mask & present, value, [&](unsigned lane) { return values[lane]; });
  }
  barrier();
  return result;
}

/// `kinds` has a bit for each kind of wait that occurs, and perhaps kWholeWarps.
SATEEN_EXPORT void __sateen_spirv_begin_rounds(Waiter& me, unsigned kinds, Shared* exchange, unsigned rank) {
  const bool polls = (kinds & bit_of(Wait::kYield)) != 0;
  if (rank == 0) exchange[kMoved] = exchange[kAlive] = exchange[kBusy] = exchange[kFaulted] = exchange[kCount] = 0;
  if (polls && rank == 0) begin_turns(exchange);
  barrier();
  if (polls) me.block = exchange[kOwnBlock];
  me.is_ready = me.block != kNoBlock;
}

/// What the lanes of a warp have posted, as one of them sees it.
struct Survey {
  unsigned running = 0;
  unsigned partners = 0;  ///< At the same kind of collective with the same mask, or else at the same call.
  bool is_ahead = false;  ///< Of a lane that will come this way without its help.

  Survey(const Waiter& me, const Shared* places, const Shared* masks, unsigned own_lane, unsigned present) {
    const bool has_mask = Wait{me.place & kWaitBits} >= Wait::kWarpSync;
#pragma nounroll
    for (unsigned lane = 0; lane < 32; ++lane) {
      const unsigned bit = present & 1U << lane, place = places[lane], mask = masks[lane];
      const Wait wait{place & kWaitBits};
      running |= select(wait != Wait::kExit, bit, 0U);
      const bool is_alike = (((place ^ me.place) & kWaitBits) == 0) & (mask == me.mask);
      partners |= select(select(has_mask, is_alike, place == me.place), bit, 0U);
      const bool needs_me = (wait >= Wait::kWarpSync) & ((mask >> own_lane & 1) != 0);
      is_ahead |= (bit != 0) & (wait >= Wait::kStep) & ((place & kPolls) == 0) & (place < me.place) & !needs_me;
    }
  }
};

/// Decides whether the thread goes on in the next round, and returns whether there is one. A word of the exchange says
/// "some thread has..." by holding the round's number, so it is never cleared. A barrier must follow.
SATEEN_EXPORT int __sateen_spirv_end_round(Waiter& me, unsigned kinds, Shared* exchange, unsigned rank,
                                           unsigned threads) {
  const bool has_whole_warps = (kinds & kWholeWarps) != 0;
  kinds &= ~kWholeWarps;
  const unsigned round = ++me.round, lane = rank % 32;
  const Wait wait{me.place & kWaitBits};
  const bool has_warp_waits = kinds >= bit_of(Wait::kStep);
  const bool has_free_threads = kinds >= bit_of(Wait::kYield);
  Shared *values = warp_words(exchange, 0, rank, threads), *places = warp_words(exchange, 1, rank, threads),
         *masks = warp_words(exchange, 2, rank, threads);
  if (wait != Wait::kExit) exchange[kAlive] = round;
  if (has_free_threads && wait >= Wait::kYield) exchange[kBusy] = round;
  const bool may_stall = has_warp_waits && !has_whole_warps;
  if (may_stall && me.is_ready) exchange[kMoved] = round;
  if (is(wait, Wait::kBarrierCount, kinds) && me.is_ready && me.value != 0) count(exchange);
  // A block that polls may be waiting for one that has failed.
  const bool polls = (kinds & bit_of(Wait::kYield)) != 0;
  if (polls && rank == 0) {
    exchange[kFaulted] = __atomic_load_n(fault_word(), __ATOMIC_RELAXED);
    exchange[kRound] = round;
    exchange[kNextBlock] = choose_turn(me, exchange, threads);
  }
  if (is(wait, Wait::kYield, kinds)) exchange[kPolled] = round;
  if (has_warp_waits) values[lane] = me.value;
  if (may_stall) places[lane] = me.place, masks[lane] = me.mask;
  barrier();

  const bool is_alive = exchange[kAlive] == round;
  const bool opens = !has_free_threads || exchange[kBusy] != round;
  me.is_ready = wait == Wait::kYield || (wait != Wait::kExit && opens);
  if ((kinds & bit_of(Wait::kBarrierCount)) != 0 && opens) {
    me.result = exchange[kCount] - me.counted;
    me.counted += me.result;
  }
  if (may_stall) me.stalls = exchange[kMoved] == round ? 0 : me.stalls + 1;
  if (has_warp_waits && wait >= Wait::kStep) {
    unsigned partners = lanes_present(rank, threads);
    me.is_ready = 1;
    if (may_stall) {
      const Survey warp(me, places, masks, lane, partners);
      // CUDA leaves a caller outside its own mask undefined, but programs have them and expect them to pass.
      const bool is_complete = (me.mask & warp.running & ~warp.partners) == 0 || (me.mask >> lane & 1) == 0;
      me.is_ready = wait >= Wait::kWarpSync ? is_complete : !warp.is_ahead || me.stalls != 0;
      partners = warp.partners;
    }
    me.result = partners;
    if (is(wait, Wait::kShuffle, kinds))
      me.result = select((partners >> me.operand & 1) != 0, values[me.operand], me.value);
    if (kinds >= bit_of(Wait::kBallot) && wait >= Wait::kBallot)
      me.result = gather(wait, kinds, partners & me.mask, me.value, [&](unsigned from) { return values[from]; });
  }
  // After one round in which no thread moved, lanes stop waiting for those behind. After two, none ever will.
  const bool is_stuck = is_alive && me.stalls >= 2;
  if (may_stall && is_stuck) __sateen_spirv_fault(spirv_abi::Fault::kDeadlock);
  if (!polls) return is_alive && !is_stuck;
  me.is_over = !is_alive;
  // A turn that ended with no block to follow begins again.
  me.polls = (me.polls < kPollsInTurn ? me.polls : 0) + (exchange[kPolled] == round);
  return !is_stuck && exchange[kFaulted] == 0 &&
         (is_alive || exchange[kParked] != 0 || exchange[kNextBlock] != kNoBlock);
}

SATEEN_EXPORT void __sateen_spirv_barrier() { barrier(); }

}  // namespace sateen::devicelib
// NOLINTEND(misc-definitions-in-headers)
