// Abstract operations for PTX's cp.async and mbarrier. Pointers are generic, and barriers are in shared memory.
#pragma once
#include "attributes.h"

/// Starts to copy `size` bytes (4, 8 or 16), of which those after `source_size` are zeros. With `bypass`, the
/// first-level cache is not used. A target may finish the copy at once.
SATEEN_ABSTRACT void __sateen_copy_async(void* shared, const void* global, unsigned size, unsigned source_size,
                                         int bypass);
/// Closes the thread's current group of copies.
SATEEN_ABSTRACT void __sateen_copy_async_commit();
/// Waits until at most this many of the thread's newest groups are unfinished.
SATEEN_ABSTRACT void __sateen_copy_async_wait(unsigned groups);
/// Arrives at the barrier once the thread's copies have finished. With `extra`, one more arrival is expected first.
SATEEN_ABSTRACT void __sateen_copy_async_arrive(unsigned long long* barrier, int extra);

SATEEN_ABSTRACT void __sateen_mbarrier_init(unsigned long long* barrier, unsigned count);
SATEEN_ABSTRACT void __sateen_mbarrier_invalidate(unsigned long long* barrier);
/// Returns the state before the arrival. With `drop`, later phases expect `count` fewer arrivals.
SATEEN_ABSTRACT unsigned long long __sateen_mbarrier_arrive(unsigned long long* barrier, unsigned count, int drop,
                                                            int may_complete);
/// Whether the phase that the state belongs to, or that has this parity, is complete.
SATEEN_ABSTRACT int __sateen_mbarrier_test(unsigned long long* barrier, unsigned long long state);
SATEEN_ABSTRACT int __sateen_mbarrier_test_parity(unsigned long long* barrier, unsigned parity);
SATEEN_ABSTRACT unsigned __sateen_mbarrier_pending_count(unsigned long long state);
