// HIP's runtime API: the CUDA one under other names, and the few functions whose forms differ.
#pragma once
#include "../cuda.h"
#include "../cuda_runtime.h"
#include "../sateen/api/hip_names.h"

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 4
#define HIP_VERSION_PATCH 0
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)

typedef struct cudaDeviceProp hipDeviceProp_t;
typedef struct cudaPointerAttributes hipPointerAttribute_t;
typedef void* hipDeviceptr_t;

#define HIP_SYMBOL(name) name
#define HIP_LAUNCH_PARAM_BUFFER_POINTER CU_LAUNCH_PARAM_BUFFER_POINTER
#define HIP_LAUNCH_PARAM_BUFFER_SIZE CU_LAUNCH_PARAM_BUFFER_SIZE
#define HIP_LAUNCH_PARAM_END CU_LAUNCH_PARAM_END
#define hipHostMallocDefault 0x0
#define hipHostMallocPortable 0x1
#define hipHostMallocMapped 0x2
#define hipHostMallocWriteCombined 0x4
// These ask for no more than every device and event gives anyway.
#define hipHostMallocNumaUser 0x0
#define hipHostMallocCoherent 0x0
#define hipHostMallocNonCoherent 0x0
#define hipEventDisableSystemFence 0x0
#define hipEventReleaseToDevice 0x0
#define hipEventReleaseToSystem 0x0

SATEEN_EXTERN const char* hipGetErrorName(hipError_t error) SATEEN_SYMBOL(hipGetErrorName);

#define SATEEN_HIP(name, call, ...) \
  static __inline__ hipError_t name(__VA_ARGS__) { return (hipError_t)call; }
#define SATEEN_HIP_VERSION(version) (version ? (*version = HIP_VERSION, hipSuccess) : hipErrorInvalidValue)
// clang-format off
SATEEN_HIP(hipRuntimeGetVersion, SATEEN_HIP_VERSION(version), int* version)
SATEEN_HIP(hipDriverGetVersion, SATEEN_HIP_VERSION(version), int* version)
SATEEN_HIP(hipDrvGetErrorName, cuGetErrorName((CUresult)error, name), hipError_t error, const char** name)
SATEEN_HIP(hipDrvGetErrorString, cuGetErrorString((CUresult)error, text), hipError_t error, const char** text)
SATEEN_HIP(hipInit, cuInit(flags), unsigned flags)
SATEEN_HIP(hipDeviceGet, cuDeviceGet(device, ordinal), int* device, int ordinal)
SATEEN_HIP(hipDeviceGetName, cuDeviceGetName(name, length, device), char* name, int length, int device)
SATEEN_HIP(hipDeviceGetUuid, cuDeviceGetUuid(uuid, device), hipUUID* uuid, int device)
SATEEN_HIP(hipDeviceTotalMem, cuDeviceTotalMem(bytes, device), size_t* bytes, int device)
SATEEN_HIP(hipDeviceComputeCapability, cuDeviceComputeCapability(major, minor, device),
           int* major, int* minor, int device)
SATEEN_HIP(hipDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain(context, device), hipCtx_t* context, int device)
SATEEN_HIP(hipDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease(device), int device)
SATEEN_HIP(hipCtxCreate, cuCtxCreate(context, 0, flags, device), hipCtx_t* context, unsigned flags, int device)
SATEEN_HIP(hipCtxDestroy, cuCtxDestroy(context), hipCtx_t context)
SATEEN_HIP(hipCtxPushCurrent, cuCtxPushCurrent(context), hipCtx_t context)
SATEEN_HIP(hipCtxPopCurrent, cuCtxPopCurrent(context), hipCtx_t* context)
SATEEN_HIP(hipCtxSetCurrent, cuCtxSetCurrent(context), hipCtx_t context)
SATEEN_HIP(hipCtxGetCurrent, cuCtxGetCurrent(context), hipCtx_t* context)
SATEEN_HIP(hipCtxSynchronize, cuCtxSynchronize(), void)
SATEEN_HIP(hipHostMalloc, cudaHostAlloc(pointer, bytes, flags),
           void** pointer, size_t bytes, unsigned flags SATEEN_DEFAULT(0))
SATEEN_HIP(hipMemGetAddressRange, cuMemGetAddressRange((CUdeviceptr*)base, bytes, (CUdeviceptr)pointer),
           hipDeviceptr_t* base, size_t* bytes, hipDeviceptr_t pointer)
SATEEN_HIP(hipMemcpyHtoD, cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), void* to, const void* from, size_t bytes)
SATEEN_HIP(hipMemcpyDtoH, cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), void* to, const void* from, size_t bytes)
SATEEN_HIP(hipMemcpyDtoD, cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice),
           void* to, const void* from, size_t bytes)
SATEEN_HIP(hipMemcpyHtoDAsync, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream),
           void* to, const void* from, size_t bytes, hipStream_t stream)
SATEEN_HIP(hipMemcpyDtoHAsync, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream),
           void* to, const void* from, size_t bytes, hipStream_t stream)
SATEEN_HIP(hipMemcpyDtoDAsync, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream),
           void* to, const void* from, size_t bytes, hipStream_t stream)
SATEEN_HIP(hipMemsetD8, cuMemsetD8((CUdeviceptr)to, value, count), void* to, unsigned char value, size_t count)
SATEEN_HIP(hipMemsetD16, cuMemsetD16((CUdeviceptr)to, value, count), void* to, unsigned short value, size_t count)
SATEEN_HIP(hipMemsetD32, cuMemsetD32((CUdeviceptr)to, value, count), void* to, int value, size_t count)
SATEEN_HIP(hipMemsetD8Async, cuMemsetD8Async((CUdeviceptr)to, value, count, stream),
           void* to, unsigned char value, size_t count, hipStream_t stream SATEEN_DEFAULT(0))
SATEEN_HIP(hipMemsetD16Async, cuMemsetD16Async((CUdeviceptr)to, value, count, stream),
           void* to, unsigned short value, size_t count, hipStream_t stream SATEEN_DEFAULT(0))
SATEEN_HIP(hipMemsetD32Async, cuMemsetD32Async((CUdeviceptr)to, value, count, stream),
           void* to, int value, size_t count, hipStream_t stream SATEEN_DEFAULT(0))
SATEEN_HIP(hipModuleLoad, cuModuleLoad(module, path), hipModule_t* module, const char* path)
SATEEN_HIP(hipModuleLoadData, cuModuleLoadData(module, image), hipModule_t* module, const void* image)
SATEEN_HIP(hipModuleLoadDataEx, cuModuleLoadDataEx(module, image, count, options, values),
           hipModule_t* module, const void* image, unsigned count, hipJitOption* options, void** values)
SATEEN_HIP(hipModuleUnload, cuModuleUnload(module), hipModule_t module)
SATEEN_HIP(hipModuleGetFunction, cuModuleGetFunction(function, module, name),
           hipFunction_t* function, hipModule_t module, const char* name)
SATEEN_HIP(hipModuleGetGlobal, cuModuleGetGlobal((CUdeviceptr*)pointer, bytes, module, name),
           hipDeviceptr_t* pointer, size_t* bytes, hipModule_t module, const char* name)
SATEEN_HIP(hipModuleLaunchKernel, cuLaunchKernel(function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra),
           hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
           unsigned shared, hipStream_t stream, void** arguments, void** extra)
SATEEN_HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
           cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared),
           int* blocks, hipFunction_t function, int threads, size_t shared)
SATEEN_HIP(hipModuleOccupancyMaxPotentialBlockSize,
           cuOccupancyMaxPotentialBlockSize(grid, block, function, 0, shared, limit),
           int* grid, int* block, hipFunction_t function, size_t shared, int limit)
SATEEN_HIP(hipFuncGetAttribute, cuFuncGetAttribute(value, attribute, function),
           int* value, hipFunction_attribute attribute, hipFunction_t function)
// clang-format on
#undef SATEEN_HIP_VERSION
#undef SATEEN_HIP

static __inline__ hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                                                 hipStream_t stream) {
  const hipError_t error = cudaMemcpyAsync(to, from, bytes, kind, stream);
  return error ? error : cudaStreamSynchronize(stream);
}

#ifdef __cplusplus
template <class T>
SATEEN_OVERLOAD hipHostMalloc(T** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(pointer, bytes, flags);
}
#endif
