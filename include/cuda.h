// The CUDA driver API, for C and C++.
#pragma once
// Programs test for these names.
#define __cuda_cuda_h__
#ifndef CUDA_VERSION
#define CUDA_VERSION 13000
#endif

#include "sateen/api/driver_api_types.h"
#include "sateen/api/driver_array_types.h"
#include "sateen/api/linkage.h"

#define SATEEN_API(name, ...) SATEEN_EXTERN CUresult name(__VA_ARGS__) SATEEN_SYMBOL(name);
#define SATEEN_STREAM_API(name, ...) SATEEN_EXTERN CUresult name(__VA_ARGS__) SATEEN_STREAM_SYMBOL(name);
#include "sateen/api/driver_functions.inc"

// The form before CUDA 13.
static __inline__ CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate(context, 0, flags, device);
}
#ifdef __cplusplus
extern "C++" {
inline CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate(context, 0, flags, device);
}
}
#endif
