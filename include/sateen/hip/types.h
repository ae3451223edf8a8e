// The types and constants of HIP that are not CUDA's under another name.
#pragma once
#include "../../cuda.h"
#include "../../cuda_runtime_api.h"

typedef struct cudaDeviceProp hipDeviceProp_t;
typedef struct cudaPointerAttributes hipPointerAttribute_t;
typedef void* hipDeviceptr_t;
typedef struct ihipMemGenericAllocationHandle* hipMemGenericAllocationHandle_t;

#define HIP_SYMBOL(name) name
#define HIP_SUCCESS 0
#define hipErrorContextAlreadyCurrent ((cudaError_t)202)
#define hipErrorInvalidKernelFile cudaErrorInvalidPtx
#define hipErrorRuntimeMemory ((cudaError_t)1052)
#define hipErrorRuntimeOther ((cudaError_t)1053)
#define hipErrorTbd ((cudaError_t)1054)
#define hipMemoryTypeArray ((enum cudaMemoryType)10)
#define hipMemoryTypeUnified ((enum cudaMemoryType)11)
#define hipHostMallocDefault 0x0
#define hipHostMallocPortable 0x1
#define hipHostMallocMapped 0x2
#define hipHostMallocWriteCombined 0x4
#define hipDeviceMallocDefault 0x0
#define hipDeviceMallocFinegrained 0x1
#define hipMallocSignalMemory 0x2
#define hipDeviceMallocUncached 0x3
// These ask for no more than every device and event gives anyway.
#define hipHostMallocNumaUser 0x0
#define hipHostMallocCoherent 0x0
#define hipHostMallocNonCoherent 0x0
#define hipEventDisableSystemFence 0x0
#define hipEventReleaseToDevice 0x0
#define hipEventReleaseToSystem 0x0
#define hipMemcpyDeviceToDeviceNoCU cudaMemcpyDeviceToDevice

// The next two have the layouts of the CUDA driver API's structures, with the runtime API's types.
typedef struct hipMemAllocationProp {
  enum cudaMemAllocationType type;
  union {
    enum cudaMemAllocationHandleType requestedHandleType, requestedHandleTypes;
  };
  struct cudaMemLocation location;
  void* win32HandleMetaData;
  struct {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
    unsigned char reserved[4];
  } allocFlags;
} hipMemAllocationProp;

typedef struct HIP_RESOURCE_DESC_st {
  CUresourcetype resType;
  union {
    struct {
      cudaArray_t hArray;
    } array;
    struct {
      hipDeviceptr_t devPtr;
      CUarray_format format;
      unsigned numChannels;
      size_t sizeInBytes;
    } linear;
    struct {
      hipDeviceptr_t devPtr;
      CUarray_format format;
      unsigned numChannels;
      size_t width, height, pitchInBytes;
    } pitch2D;
    int reserved[32];
  } res;
  unsigned flags;
} HIP_RESOURCE_DESC;

typedef struct hip_Memcpy2D {
  size_t srcXInBytes, srcY;
  enum cudaMemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  cudaArray_t srcArray;
  size_t srcPitch, dstXInBytes, dstY;
  enum cudaMemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  cudaArray_t dstArray;
  size_t dstPitch, WidthInBytes, Height;
} hip_Memcpy2D;

typedef struct HIP_MEMCPY3D {
  size_t srcXInBytes, srcY, srcZ, srcLOD;
  enum cudaMemoryType srcMemoryType;
  const void* srcHost;
  hipDeviceptr_t srcDevice;
  cudaArray_t srcArray;
  size_t srcPitch, srcHeight, dstXInBytes, dstY, dstZ, dstLOD;
  enum cudaMemoryType dstMemoryType;
  void* dstHost;
  hipDeviceptr_t dstDevice;
  cudaArray_t dstArray;
  size_t dstPitch, dstHeight, WidthInBytes, Height, Depth;
} HIP_MEMCPY3D;
