// The built-ins of the portable IR that every back end lowers by itself. Kernel images hold calls to these names, so
// a name keeps its meaning for good. Abstract operations that the device library implements are declared apart.
//
// Beside these, portable IR uses LLVM's own atomics and fences (scopes "block", "device" and the default, system),
// LLVM's target-independent intrinsics, and calls to vprintf, __assertfail, malloc and free.
#pragma once

#define SATEEN_PURE_BUILTIN extern "C" __attribute__((device, const, nothrow))
#define SATEEN_BUILTIN extern "C" __attribute__((device, nothrow))
#define SATEEN_COLLECTIVE_BUILTIN extern "C" __attribute__((device, convergent, nothrow))

// Position. `axis` is a literal: 0, 1 or 2.
SATEEN_PURE_BUILTIN unsigned __sateen_thread_idx(int axis);
SATEEN_PURE_BUILTIN unsigned __sateen_block_idx(int axis);
SATEEN_PURE_BUILTIN unsigned __sateen_block_dim(int axis);
SATEEN_PURE_BUILTIN unsigned __sateen_grid_dim(int axis);
SATEEN_PURE_BUILTIN unsigned __sateen_lane_id();
SATEEN_PURE_BUILTIN unsigned __sateen_processor_id();
SATEEN_PURE_BUILTIN unsigned __sateen_processor_count();
SATEEN_PURE_BUILTIN unsigned __sateen_dynamic_shared_size();
/// A word of a cooperative launch's own, whose low 31 bits start at zero. Null in any other launch.
SATEEN_PURE_BUILTIN unsigned* __sateen_grid_barrier();

// Block barriers. Threads that have returned count as arrived.
SATEEN_COLLECTIVE_BUILTIN void __sateen_barrier();
/// A barrier that returns how many threads passed a non-zero predicate.
SATEEN_COLLECTIVE_BUILTIN int __sateen_barrier_count(int predicate);
/// Barrier `id` (0 to 15) among `threads` threads, a multiple of 32. Arriving does not wait.
SATEEN_COLLECTIVE_BUILTIN void __sateen_named_barrier(unsigned id, unsigned threads);
SATEEN_COLLECTIVE_BUILTIN void __sateen_named_barrier_arrive(unsigned id, unsigned threads);

// Warp collectives. Each waits for the lanes of `mask` that have not returned.
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_active_mask();
SATEEN_COLLECTIVE_BUILTIN void __sateen_warp_sync(unsigned mask);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_ballot(unsigned mask, int predicate);
/// `control` is operand c of PTX's shfl.sync: the clamp in bits 0-4 and the segment mask in bits 8-12.
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_shuffle_idx(unsigned mask, unsigned value, unsigned lane, unsigned control);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_shuffle_up(unsigned mask, unsigned value, unsigned delta, unsigned control);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_shuffle_down(unsigned mask, unsigned value, unsigned delta,
                                                         unsigned control);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_shuffle_xor(unsigned mask, unsigned value, unsigned bits, unsigned control);
/// The lanes of `mask` that passed the same value.
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_match_any(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_add(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_smin(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_smax(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_umin(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_umax(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_and(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_or(unsigned mask, unsigned value);
SATEEN_COLLECTIVE_BUILTIN unsigned __sateen_reduce_xor(unsigned mask, unsigned value);

// Address spaces. All pointers are generic; a shared address is the 32-bit number that PTX's .shared accesses take.
SATEEN_PURE_BUILTIN int __sateen_is_shared(const void* pointer);
SATEEN_PURE_BUILTIN int __sateen_is_local(const void* pointer);
SATEEN_PURE_BUILTIN int __sateen_is_constant(const void* pointer);
SATEEN_PURE_BUILTIN unsigned __sateen_shared_address(const void* pointer);
SATEEN_PURE_BUILTIN void* __sateen_shared_pointer(unsigned address);

// Time.
/// Ticks at the rate that the device reports as its clock rate.
SATEEN_BUILTIN unsigned long long __sateen_clock();
SATEEN_BUILTIN unsigned long long __sateen_nanoseconds();
SATEEN_BUILTIN void __sateen_sleep(unsigned nanoseconds);

/// Ends the calling thread, from any depth of calls.
SATEEN_BUILTIN __attribute__((noreturn)) void __sateen_exit();
