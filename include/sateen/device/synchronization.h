// Block barriers, memory fences, clocks and traps.
#pragma once
#include "attributes.h"
#include "builtins.h"
#include "scope.h"

// Clang knows __syncthreads as a built-in of the NVPTX target, which portable IR may not use.
#define __syncthreads __sateen_syncthreads
SATEEN_DEVICE void __syncthreads() { __sateen_barrier(); }
SATEEN_DEVICE int __syncthreads_count(int predicate) { return __sateen_barrier_count(predicate); }
SATEEN_DEVICE int __syncthreads_and(int predicate) { return __sateen_barrier_count(!predicate) == 0; }
SATEEN_DEVICE int __syncthreads_or(int predicate) { return __sateen_barrier_count(predicate) != 0; }
SATEEN_DEVICE void __barrier_sync_count(unsigned id, unsigned threads) { __sateen_named_barrier(id, threads); }
SATEEN_DEVICE void __barrier_sync(unsigned id) {
  __sateen_named_barrier(id, (__sateen_block_dim(0) * __sateen_block_dim(1) * __sateen_block_dim(2) + 31) & ~31u);
}

SATEEN_DEVICE void __threadfence_block() { __sateen_scope_block(), __atomic_thread_fence(__ATOMIC_SEQ_CST); }
SATEEN_DEVICE void __threadfence() { __sateen_scope_device(), __atomic_thread_fence(__ATOMIC_SEQ_CST); }
SATEEN_DEVICE void __threadfence_system() { __sateen_scope_system(), __atomic_thread_fence(__ATOMIC_SEQ_CST); }

SATEEN_DEVICE long long clock64() { return __sateen_clock(); }
SATEEN_DEVICE void __nanosleep(unsigned nanoseconds) { __sateen_sleep(nanoseconds); }

/// Counts an event for NVIDIA's profiler, and changes no result.
SATEEN_DEVICE void __prof_trigger(int) {}

SATEEN_DEVICE __attribute__((noreturn)) void __trap() { __builtin_trap(); }
SATEEN_DEVICE void __brkpt() { __builtin_trap(); }
