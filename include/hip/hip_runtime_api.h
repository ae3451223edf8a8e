// HIP's runtime API: the CUDA one under other names, and a table of the functions whose forms differ.
#pragma once
#include "../cuda.h"
#include "../cuda_runtime.h"
#include "../sateen/api/hip_names.h"
#include "../sateen/hip/conversions.h"
#include "../sateen/hip/types.h"
#include "hip_version.h"

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif

SATEEN_EXTERN const char* hipGetErrorName(hipError_t error) SATEEN_SYMBOL(hipGetErrorName);

#define SATEEN_HIP(name, call, ...) \
  static __inline__ hipError_t name(__VA_ARGS__) { return sateen_hip_result((hipError_t)call); }
#include "../sateen/hip/functions.inc"

#ifdef __cplusplus
template <class T>
SATEEN_OVERLOAD hipHostMalloc(T** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(pointer, bytes, flags);
}
#endif
