// HIP's runtime API and its habits in device code. A warp is 32 lanes, so the upper half of a lane mask is 0.
#pragma once
// Programs count on these coming with it.
#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <thread>
#endif

#include "hip_runtime_api.h"
#include "hip_vector_types.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#define __AMDGCN_WAVEFRONT_SIZE 32
#define __AMDGCN_WAVEFRONT_SIZE__ 32

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(Type, name) extern __shared__ Type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...) \
  SATEEN_HIP_LAUNCH((kernel), grid, block, shared, stream, ##__VA_ARGS__)
#define SATEEN_HIP_LAUNCH(kernel, grid, block, shared, stream, ...) \
  do {                                                              \
    kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);   \
  } while (0)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

SATEEN_DEVICE unsigned long long __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned __lane_id() { return __sateen_lane_id(); }
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned long long __lanemask_eq() { return 1ULL << __lane_id(); }
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned long long __lanemask_lt() { return __lanemask_eq() - 1; }
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned long long __lanemask_gt() { return 0xfffffffeU << __lane_id(); }
template <class T>
SATEEN_DEVICE unsigned long long __match_any(T value) {
  return __match_any_sync(__activemask(), value);
}
template <class T>
SATEEN_DEVICE unsigned long long __match_all(T value, int* all_same) {
  return __match_all_sync(__activemask(), value, all_same);
}

SATEEN_REPLACEABLE SATEEN_DEVICE unsigned __bitextract_u32(unsigned value, unsigned offset, unsigned width) {
  return value >> (offset & 31) & ((1U << (width & 31)) - 1);
}
SATEEN_REPLACEABLE SATEEN_DEVICE uint64_t __bitextract_u64(uint64_t value, unsigned offset, unsigned width) {
  return value >> (offset & 63) & ((1ULL << (width & 63)) - 1);
}
SATEEN_REPLACEABLE SATEEN_DEVICE unsigned __bitinsert_u32(unsigned into, unsigned bits, unsigned offset,
                                                          unsigned width) {
  const unsigned mask = ((1U << (width & 31)) - 1) << (offset & 31);
  return (into & ~mask) | (bits << (offset & 31) & mask);
}

#define SATEEN_HIP_EXTREME(name, T, Bits, better)                       \
  SATEEN_REPLACEABLE SATEEN_DEVICE T name(T* address, T value) {        \
    Bits* const bits = reinterpret_cast<Bits*>(address);                \
    Bits seen = atomicOr(bits, static_cast<Bits>(0));                   \
    while (value better __builtin_bit_cast(T, seen)) {                  \
      const Bits assumed = seen;                                        \
      seen = atomicCAS(bits, assumed, __builtin_bit_cast(Bits, value)); \
      if (seen == assumed) break;                                       \
    }                                                                   \
    return __builtin_bit_cast(T, seen);                                 \
  }
#define SATEEN_HIP_ATOMICS(T, Bits)                                                                             \
  SATEEN_HIP_EXTREME(atomicMin, T, Bits, <)                                                                     \
  SATEEN_HIP_EXTREME(atomicMax, T, Bits, >)                                                                     \
  SATEEN_REPLACEABLE SATEEN_DEVICE T atomicSub(T* address, T value) { return atomicAdd(address, -value); }      \
  SATEEN_REPLACEABLE SATEEN_DEVICE T unsafeAtomicAdd(T* address, T value) { return atomicAdd(address, value); } \
  SATEEN_REPLACEABLE SATEEN_DEVICE T safeAtomicAdd(T* address, T value) { return atomicAdd(address, value); }   \
  SATEEN_REPLACEABLE SATEEN_DEVICE void atomicAddNoRet(T* address, T value) { atomicAdd(address, value); }
SATEEN_HIP_ATOMICS(float, unsigned)
SATEEN_HIP_ATOMICS(double, unsigned long long)
#undef SATEEN_HIP_ATOMICS
#undef SATEEN_HIP_EXTREME
#endif
