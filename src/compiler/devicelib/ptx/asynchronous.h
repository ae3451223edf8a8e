// Defines sateen/device/asynchronous_operations.h. Before sm_80, and on the CPU, a copy is finished when its call
// returns, and a barrier is a counter in one word.
#pragma once
#include "architecture.h"
#include "sateen/device/asynchronous_operations.h"
#include "warp.h"

// NOLINTBEGIN(misc-definitions-in-headers): library.cpp includes this once.
namespace sateen::devicelib {

using Barrier = unsigned long long;
/// From the lowest bit: the arrivals still pending, those that each phase expects, and in the top bit the phase.
inline constexpr int kCountBits = 24, kPhaseBit = 63;
inline constexpr Barrier kCountMask = (1 << kCountBits) - 1;

template <unsigned kSize>
SATEEN_HELPER void copy_now(void* shared, const void* global, unsigned source_size) {
  if (source_size >= kSize) {
    __builtin_memcpy(__builtin_assume_aligned(shared, kSize), __builtin_assume_aligned(global, kSize), kSize);
    return;
  }
#pragma nounroll
  for (unsigned i = 0; i < kSize; ++i)
    static_cast<char*>(shared)[i] = i < source_size ? static_cast<const char*>(global)[i] : '\0';
}

#define SATEEN_COPY(cache, size)                                                                         \
  asm volatile("{ .reg .b64 source; cvta.to.global.u64 source, %1; cp.async." cache                      \
               ".shared.global [%0], [source], " #size ", %2; }" ::"r"(__sateen_shared_address(shared)), \
               "l"(global), "r"(source_size)                                                             \
               : "memory")

SATEEN_EXPORT void __sateen_copy_async(void* shared, const void* global, unsigned size, unsigned source_size,
                                       int bypass) {
  if (!SATEEN_HAS_ARCHITECTURE(800)) {
    if (size == 4) copy_now<4>(shared, global, source_size);
    if (size == 8) copy_now<8>(shared, global, source_size);
    if (size == 16) copy_now<16>(shared, global, source_size);
    return;
  }
  if (size == 4) SATEEN_COPY("ca", 4);
  if (size == 8) SATEEN_COPY("ca", 8);
  if (size == 16 && !bypass) SATEEN_COPY("ca", 16);
  if (size == 16 && bypass) SATEEN_COPY("cg", 16);
}

SATEEN_EXPORT void __sateen_copy_async_commit() {
  if (SATEEN_HAS_ARCHITECTURE(800)) asm volatile("cp.async.commit_group;" ::: "memory");
}

/// The instruction takes a constant. Waiting for more groups than was asked is safe.
template <unsigned kMost>
SATEEN_HELPER void wait_for_groups(unsigned groups) {
  if (groups >= kMost)
    asm volatile("cp.async.wait_group %0;" ::"n"(kMost) : "memory");
  else if constexpr (kMost > 0)
    wait_for_groups<kMost - 1>(groups);
}

SATEEN_EXPORT void __sateen_copy_async_wait(unsigned groups) {
  if (SATEEN_HAS_ARCHITECTURE(800)) wait_for_groups<8>(groups);
}

SATEEN_EXPORT void __sateen_mbarrier_init(Barrier* barrier, unsigned count) {
  if (SATEEN_HAS_ARCHITECTURE(800))
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__sateen_shared_address(barrier)), "r"(count) : "memory");
  else
    *barrier = Barrier{count} << kCountBits | count;
}

SATEEN_EXPORT void __sateen_mbarrier_invalidate(Barrier* barrier) {
  if (SATEEN_HAS_ARCHITECTURE(800))
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(__sateen_shared_address(barrier)) : "memory");
}

#define SATEEN_ARRIVE(instruction, count_operand, count)                        \
  asm volatile("mbarrier." instruction ".shared.b64 %0, [%1]" count_operand ";" \
               : "=l"(state)                                                    \
               : "r"(__sateen_shared_address(barrier)), "r"(count)              \
               : "memory")

SATEEN_EXPORT Barrier __sateen_mbarrier_arrive(Barrier* barrier, unsigned count, int drop, int may_complete) {
  Barrier state = 0;
  if (SATEEN_HAS_ARCHITECTURE(800)) {
    // Before sm_90, only a single arrival may complete a phase.
    const unsigned early = may_complete ? count - 1 : count;
    if (early && drop) SATEEN_ARRIVE("arrive_drop.noComplete", ", %2", early);
    if (early && !drop) SATEEN_ARRIVE("arrive.noComplete", ", %2", early);
    if (may_complete && drop) SATEEN_ARRIVE("arrive_drop", "", 0);
    if (may_complete && !drop) SATEEN_ARRIVE("arrive", "", 0);
    return state;
  }
  const Barrier change = (drop ? Barrier{count} << kCountBits : 0) | count;
  state = __scoped_atomic_fetch_add(barrier, -change, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_WRKGRP);
  if ((state & kCountMask) == count) {
    const Barrier expected = (state - change) >> kCountBits & kCountMask;
    __scoped_atomic_fetch_add(barrier, Barrier{1} << kPhaseBit | expected, __ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP);
  }
  return state;
}

SATEEN_EXPORT void __sateen_copy_async_arrive(Barrier* barrier, int extra) {
  if (!SATEEN_HAS_ARCHITECTURE(800)) {
    if (!extra) __sateen_mbarrier_arrive(barrier, 1, 0, 1);
    return;
  }
  const unsigned address = __sateen_shared_address(barrier);
  if (extra) asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(address) : "memory");
  if (!extra) asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(address) : "memory");
}

#define SATEEN_TEST(form, constraint, value)                                                                \
  asm volatile("{ .reg .pred p; mbarrier.test_wait" form ".shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }" \
               : "=r"(done)                                                                                 \
               : "r"(__sateen_shared_address(barrier)), constraint(value)                                   \
               : "memory")

SATEEN_EXPORT int __sateen_mbarrier_test_parity(Barrier* barrier, unsigned parity) {
  if (!SATEEN_HAS_ARCHITECTURE(800))
    return __scoped_atomic_load_n(barrier, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP) >> kPhaseBit != (parity & 1);
  int done = 0;
  SATEEN_TEST(".parity", "r", parity);
  return done;
}

SATEEN_EXPORT int __sateen_mbarrier_test(Barrier* barrier, Barrier state) {
  if (!SATEEN_HAS_ARCHITECTURE(800)) return __sateen_mbarrier_test_parity(barrier, state >> kPhaseBit);
  int done = 0;
  SATEEN_TEST("", "l", state);
  return done;
}

SATEEN_EXPORT unsigned __sateen_mbarrier_pending_count(Barrier state) {
  unsigned count = state & kCountMask;
  if (SATEEN_HAS_ARCHITECTURE(800)) asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(state));
  return count;
}

}  // namespace sateen::devicelib
// NOLINTEND(misc-definitions-in-headers)
