// What the entries of functions.inc call where one expression will not do.
#pragma once
#include "types.h"

/// Makes a failure the thread's last error, as every HIP function does and CUDA's driver API does not.
SATEEN_EXTERN cudaError_t sateen_hip_result(cudaError_t error) SATEEN_SYMBOL(hip_result);

SATEEN_EXTERN cudaError_t sateen_hip_attribute(int* value, int attribute, int device) SATEEN_SYMBOL(hip_attribute);

static __inline__ cudaError_t sateen_hip_wait(cudaError_t error, cudaStream_t stream) {
  return error ? error : cudaStreamSynchronize(stream);
}

static __inline__ CUmemorytype sateen_hip_memory_type(int type) {
  if (type == 10) return CU_MEMORYTYPE_ARRAY;
  if (type == 11 || type == cudaMemoryTypeManaged) return CU_MEMORYTYPE_UNIFIED;
  return (CUmemorytype)(type == cudaMemoryTypeHost || type == cudaMemoryTypeDevice ? type : 0);
}

// clang-format off
#define SATEEN_HIP_SIDE(side)                                                                              \
  sateen_hip_memory_type(c->side##MemoryType), c->side##Host, (CUdeviceptr)c->side##Device, (CUarray)c->side##Array

static __inline__ CUresult sateen_hip_copy_2d(const hip_Memcpy2D* c, int asynchronous, cudaStream_t stream) {
  if (!c) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_MEMCPY2D copy = {c->srcXInBytes, c->srcY, SATEEN_HIP_SIDE(src), c->srcPitch,
                              c->dstXInBytes, c->dstY, SATEEN_HIP_SIDE(dst), c->dstPitch, c->WidthInBytes, c->Height};
  return asynchronous ? cuMemcpy2DAsync(&copy, stream) : cuMemcpy2D(&copy);
}

static __inline__ CUresult sateen_hip_copy_3d(const HIP_MEMCPY3D* c, int asynchronous, cudaStream_t stream) {
  if (!c) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_MEMCPY3D copy = {
      c->srcXInBytes, c->srcY, c->srcZ, c->srcLOD, SATEEN_HIP_SIDE(src), 0, c->srcPitch, c->srcHeight,
      c->dstXInBytes, c->dstY, c->dstZ, c->dstLOD, SATEEN_HIP_SIDE(dst), 0, c->dstPitch, c->dstHeight,
      c->WidthInBytes, c->Height, c->Depth};
  return asynchronous ? cuMemcpy3DAsync(&copy, stream) : cuMemcpy3D(&copy);
}
// clang-format on
#undef SATEEN_HIP_SIDE
