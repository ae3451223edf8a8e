// The functions of the CUDA driver API, in the form of runtime_functions.inc.
// clang-format off

// Errors and versions
SATEEN_API(cuInit, unsigned flags)
SATEEN_API(cuDriverGetVersion, int* version)
SATEEN_API(cuGetErrorName, CUresult error, const char** name)
SATEEN_API(cuGetErrorString, CUresult error, const char** text)
SATEEN_API(cuProfilerStart, void)
SATEEN_API(cuProfilerStop, void)

// Devices
SATEEN_API(cuDeviceGet, CUdevice* device, int ordinal)
SATEEN_API(cuDeviceGetCount, int* count)
SATEEN_API(cuDeviceGetName, char* name, int length, CUdevice device)
SATEEN_API(cuDeviceGetUuid, CUuuid* uuid, CUdevice device)
SATEEN_API(cuDeviceTotalMem, size_t* bytes, CUdevice device)
SATEEN_API(cuDeviceGetAttribute, int* value, CUdevice_attribute attribute, CUdevice device)
SATEEN_API(cuDeviceComputeCapability, int* major, int* minor, CUdevice device)
SATEEN_API(cuDeviceGetPCIBusId, char* text, int length, CUdevice device)
SATEEN_API(cuDeviceGetByPCIBusId, CUdevice* device, const char* text)
SATEEN_API(cuDeviceCanAccessPeer, int* can, CUdevice device, CUdevice peer)

// Contexts
SATEEN_API(cuDevicePrimaryCtxRetain, CUcontext* context, CUdevice device)
SATEEN_API(cuDevicePrimaryCtxRelease, CUdevice device)
SATEEN_API(cuDevicePrimaryCtxReset, CUdevice device)
SATEEN_API(cuDevicePrimaryCtxSetFlags, CUdevice device, unsigned flags)
SATEEN_API(cuCtxCreate, CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device)
SATEEN_API(cuCtxDestroy, CUcontext context)
SATEEN_API(cuCtxDetach, CUcontext context)
SATEEN_API(cuCtxPushCurrent, CUcontext context)
SATEEN_API(cuCtxPopCurrent, CUcontext* context)
SATEEN_API(cuCtxSetCurrent, CUcontext context)
SATEEN_API(cuCtxGetCurrent, CUcontext* context)
SATEEN_API(cuCtxGetDevice, CUdevice* device)
SATEEN_API(cuCtxSynchronize, void)
SATEEN_API(cuCtxSetLimit, CUlimit limit, size_t value)
SATEEN_API(cuCtxGetLimit, size_t* value, CUlimit limit)
SATEEN_API(cuCtxSetCacheConfig, CUfunc_cache config)
SATEEN_API(cuCtxGetStreamPriorityRange, int* least, int* greatest)
SATEEN_API(cuCtxEnablePeerAccess, CUcontext peer, unsigned flags)
SATEEN_API(cuCtxDisablePeerAccess, CUcontext peer)

// Modules and kernels
SATEEN_API(cuModuleLoad, CUmodule* module, const char* path)
SATEEN_API(cuModuleLoadData, CUmodule* module, const void* image)
SATEEN_API(cuModuleLoadDataEx, CUmodule* module, const void* image, unsigned count, CUjit_option* options,
           void** values)
SATEEN_API(cuModuleLoadFatBinary, CUmodule* module, const void* image)
SATEEN_API(cuModuleUnload, CUmodule module)
SATEEN_API(cuModuleGetFunction, CUfunction* function, CUmodule module, const char* name)
SATEEN_API(cuModuleGetGlobal, CUdeviceptr* pointer, size_t* bytes, CUmodule module, const char* name)
SATEEN_API(cuLinkCreate, unsigned count, CUjit_option* options, void** values, CUlinkState* link)
SATEEN_API(cuLinkAddData, CUlinkState link, CUjitInputType type, void* data, size_t bytes, const char* name,
           unsigned count, CUjit_option* options, void** values)
SATEEN_API(cuLinkAddFile, CUlinkState link, CUjitInputType type, const char* path, unsigned count,
           CUjit_option* options, void** values)
SATEEN_API(cuLinkComplete, CUlinkState link, void** image, size_t* bytes)
SATEEN_API(cuLinkDestroy, CUlinkState link)
SATEEN_API(cuFuncGetAttribute, int* value, CUfunction_attribute attribute, CUfunction function)
SATEEN_API(cuFuncSetAttribute, CUfunction function, CUfunction_attribute attribute, int value)
SATEEN_API(cuFuncSetCacheConfig, CUfunction function, CUfunc_cache config)
SATEEN_API(cuOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, CUfunction function, int threads, size_t shared)
SATEEN_API(cuOccupancyMaxPotentialBlockSize, int* grid, int* block, CUfunction function,
           CUoccupancyB2DSize shared_for_threads, size_t shared, int limit)
SATEEN_STREAM_API(cuLaunchKernel, CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, CUstream stream,
                  void** arguments, void** extra)
SATEEN_STREAM_API(cuLaunchCooperativeKernel, CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, CUstream stream,
                  void** arguments)

// Memory
SATEEN_API(cuMemGetInfo, size_t* available, size_t* total)
SATEEN_API(cuMemAlloc, CUdeviceptr* pointer, size_t bytes)
SATEEN_API(cuMemAllocPitch, CUdeviceptr* pointer, size_t* pitch, size_t width, size_t height, unsigned element_bytes)
SATEEN_API(cuMemAllocManaged, CUdeviceptr* pointer, size_t bytes, unsigned flags)
SATEEN_API(cuMemFree, CUdeviceptr pointer)
SATEEN_STREAM_API(cuMemAllocAsync, CUdeviceptr* pointer, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemFreeAsync, CUdeviceptr pointer, CUstream stream)
SATEEN_API(cuMemAllocHost, void** pointer, size_t bytes)
SATEEN_API(cuMemHostAlloc, void** pointer, size_t bytes, unsigned flags)
SATEEN_API(cuMemFreeHost, void* pointer)
SATEEN_API(cuMemHostRegister, void* pointer, size_t bytes, unsigned flags)
SATEEN_API(cuMemHostUnregister, void* pointer)
SATEEN_API(cuMemHostGetDevicePointer, CUdeviceptr* pointer, void* host, unsigned flags)
SATEEN_API(cuMemGetAddressRange, CUdeviceptr* base, size_t* bytes, CUdeviceptr pointer)
SATEEN_API(cuPointerGetAttribute, void* value, CUpointer_attribute attribute, CUdeviceptr pointer)

// Copies and fills
SATEEN_STREAM_API(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyHtoDAsync, CUdeviceptr to, const void* from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyDtoHAsync, void* to, CUdeviceptr from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemsetD8, CUdeviceptr to, unsigned char value, size_t count)
SATEEN_STREAM_API(cuMemsetD8Async, CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
SATEEN_STREAM_API(cuMemsetD16, CUdeviceptr to, unsigned short value, size_t count)
SATEEN_STREAM_API(cuMemsetD16Async, CUdeviceptr to, unsigned short value, size_t count, CUstream stream)
SATEEN_STREAM_API(cuMemsetD32, CUdeviceptr to, unsigned value, size_t count)
SATEEN_STREAM_API(cuMemsetD32Async, CUdeviceptr to, unsigned value, size_t count, CUstream stream)

// Arrays, textures and pitched copies
SATEEN_API(cuArrayCreate, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape)
SATEEN_API(cuArray3DCreate, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape)
SATEEN_API(cuArrayDestroy, CUarray array)
SATEEN_STREAM_API(cuMemcpy2D, const CUDA_MEMCPY2D* copy)
SATEEN_STREAM_API(cuMemcpy2DUnaligned, const CUDA_MEMCPY2D* copy)
SATEEN_STREAM_API(cuMemcpy2DAsync, const CUDA_MEMCPY2D* copy, CUstream stream)
SATEEN_STREAM_API(cuMemcpy3D, const CUDA_MEMCPY3D* copy)
SATEEN_STREAM_API(cuMemcpy3DAsync, const CUDA_MEMCPY3D* copy, CUstream stream)
SATEEN_API(cuTexObjectCreate, CUtexObject* object, const CUDA_RESOURCE_DESC* resource,
           const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view)
SATEEN_API(cuTexObjectDestroy, CUtexObject object)
SATEEN_API(cuSurfObjectCreate, CUsurfObject* object, const CUDA_RESOURCE_DESC* resource)
SATEEN_API(cuSurfObjectDestroy, CUsurfObject object)

// Streams and events
SATEEN_API(cuStreamCreate, CUstream* stream, unsigned flags)
SATEEN_API(cuStreamCreateWithPriority, CUstream* stream, unsigned flags, int priority)
SATEEN_API(cuStreamDestroy, CUstream stream)
SATEEN_STREAM_API(cuStreamQuery, CUstream stream)
SATEEN_STREAM_API(cuStreamSynchronize, CUstream stream)
SATEEN_STREAM_API(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags)
SATEEN_STREAM_API(cuLaunchHostFunc, CUstream stream, CUhostFn function, void* data)
SATEEN_API(cuEventCreate, CUevent* event, unsigned flags)
SATEEN_API(cuEventDestroy, CUevent event)
SATEEN_STREAM_API(cuEventRecord, CUevent event, CUstream stream)
SATEEN_API(cuEventQuery, CUevent event)
SATEEN_API(cuEventSynchronize, CUevent event)
SATEEN_API(cuEventElapsedTime, float* milliseconds, CUevent start, CUevent end)

// Not supported
SATEEN_API(cuMemGetAllocationGranularity, size_t* bytes, const CUmemAllocationProp* properties,
           CUmemAllocationGranularity_flags option)
SATEEN_API(cuMemAddressReserve, CUdeviceptr* pointer, size_t bytes, size_t alignment, CUdeviceptr wanted,
           unsigned long long flags)
SATEEN_API(cuMemAddressFree, CUdeviceptr pointer, size_t bytes)
SATEEN_API(cuMemCreate, CUmemGenericAllocationHandle* handle, size_t bytes, const CUmemAllocationProp* properties,
           unsigned long long flags)
SATEEN_API(cuMemRelease, CUmemGenericAllocationHandle handle)
SATEEN_API(cuMemMap, CUdeviceptr pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
           unsigned long long flags)
SATEEN_API(cuMemUnmap, CUdeviceptr pointer, size_t bytes)
SATEEN_API(cuMemSetAccess, CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc* list, size_t count)
SATEEN_API(cuMemGetAllocationPropertiesFromHandle, CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle)

// clang-format on
#undef SATEEN_API
#undef SATEEN_STREAM_API
