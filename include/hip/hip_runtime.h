// HIP's runtime API and its habits in device code.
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
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <thread>
#endif

#include "hip_runtime_api.h"
#include "hip_vector_types.h"

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#define SATEEN_HIP_HAS 1
#else
#define SATEEN_HIP_HAS 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_DOUBLES__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_WARP_VOTE__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_WARP_BALLOT__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_3DGRID__ SATEEN_HIP_HAS
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ SATEEN_HIP_HAS

#if defined(__CUDACC__) && defined(__CUDA__)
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

#include "../sateen/hip/atomics.h"
#include "../sateen/hip/intrinsics.h"
#endif
