// The C functions for asynchronous copies from global to shared memory.
#pragma once
#include <stddef.h>

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
/// `size` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are not read.
SATEEN_DEVICE void __pipeline_memcpy_async(void* shared, const void* global, size_t size, size_t zeros = 0) {
  __sateen_copy_async(shared, global, size, size - zeros, size == 16);
}
SATEEN_DEVICE void __pipeline_commit() { __sateen_copy_async_commit(); }
SATEEN_DEVICE void __pipeline_wait_prior(size_t unfinished) { __sateen_copy_async_wait(unfinished); }
SATEEN_DEVICE void __pipeline_arrive_on(__mbarrier_t* barrier) {
  __sateen_copy_async_arrive((unsigned long long*)barrier, true);
}
#endif
