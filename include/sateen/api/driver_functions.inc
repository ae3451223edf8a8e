// The functions of the CUDA driver API, in the form of runtime_functions.inc.
// clang-format off

// Errors and versions
SATEEN_API(cuInit, unsigned flags)
SATEEN_API(cuDriverGetVersion, int* version)
SATEEN_API(cuGetErrorName, CUresult error, const char** name)
SATEEN_API(cuGetErrorString, CUresult error, const char** text)
SATEEN_API(cuProfilerStart, void)
SATEEN_API(cuProfilerStop, void)
SATEEN_STREAM_API(cuGetProcAddress, const char* name, void** function, int version, cuuint64_t flags,
                  CUdriverProcAddressQueryResult* found)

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
SATEEN_API(cuDeviceGetP2PAttribute, int* value, CUdevice_P2PAttribute attribute, CUdevice device, CUdevice peer)

// Contexts
SATEEN_API(cuDevicePrimaryCtxRetain, CUcontext* context, CUdevice device)
SATEEN_API(cuDevicePrimaryCtxRelease, CUdevice device)
SATEEN_API(cuDevicePrimaryCtxReset, CUdevice device)
SATEEN_API(cuDevicePrimaryCtxSetFlags, CUdevice device, unsigned flags)
SATEEN_API(cuDevicePrimaryCtxGetState, CUdevice device, unsigned* flags, int* active)
SATEEN_API(cuCtxCreate, CUcontext* context, CUctxCreateParams* parameters, unsigned flags, CUdevice device)
SATEEN_API(cuCtxDestroy, CUcontext context)
SATEEN_API(cuCtxDetach, CUcontext context)
SATEEN_API(cuCtxPushCurrent, CUcontext context)
SATEEN_API(cuCtxPopCurrent, CUcontext* context)
SATEEN_API(cuCtxSetCurrent, CUcontext context)
SATEEN_API(cuCtxGetCurrent, CUcontext* context)
SATEEN_API(cuCtxGetDevice, CUdevice* device)
SATEEN_API(cuCtxSynchronize, void)
SATEEN_API(cuCtxGetDevice_v2, CUdevice* device, CUcontext context)
SATEEN_API(cuCtxSynchronize_v2, CUcontext context)
SATEEN_API(cuCtxGetFlags, unsigned* flags)
SATEEN_API(cuCtxGetApiVersion, CUcontext context, unsigned* version)
SATEEN_API(cuCtxSetLimit, CUlimit limit, size_t value)
SATEEN_API(cuCtxGetLimit, size_t* value, CUlimit limit)
SATEEN_API(cuCtxSetCacheConfig, CUfunc_cache config)
SATEEN_API(cuCtxGetCacheConfig, CUfunc_cache* config)
SATEEN_API(cuCtxSetSharedMemConfig, CUsharedconfig config)
SATEEN_API(cuCtxGetSharedMemConfig, CUsharedconfig* config)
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
SATEEN_API(cuLibraryLoadData, CUlibrary* library, const void* image, CUjit_option* options, void** values,
           unsigned count, CUlibraryOption* library_options, void** library_values, unsigned library_count)
SATEEN_API(cuLibraryLoadFromFile, CUlibrary* library, const char* path, CUjit_option* options, void** values,
           unsigned count, CUlibraryOption* library_options, void** library_values, unsigned library_count)
SATEEN_API(cuLibraryUnload, CUlibrary library)
SATEEN_API(cuLibraryGetModule, CUmodule* module, CUlibrary library)
SATEEN_API(cuLibraryGetKernel, CUkernel* kernel, CUlibrary library, const char* name)
SATEEN_API(cuLibraryGetGlobal, CUdeviceptr* pointer, size_t* bytes, CUlibrary library, const char* name)
SATEEN_API(cuKernelGetFunction, CUfunction* function, CUkernel kernel)
SATEEN_API(cuKernelGetName, const char** name, CUkernel kernel)
SATEEN_API(cuKernelGetAttribute, int* value, CUfunction_attribute attribute, CUkernel kernel, CUdevice device)
SATEEN_API(cuKernelSetAttribute, CUfunction_attribute attribute, int value, CUkernel kernel, CUdevice device)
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
SATEEN_API(cuFuncSetSharedMemConfig, CUfunction function, CUsharedconfig config)
SATEEN_API(cuFuncGetName, const char** name, CUfunction function)
SATEEN_API(cuOccupancyAvailableDynamicSMemPerBlock, size_t* shared, CUfunction function, int blocks, int threads)
SATEEN_API(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, CUfunction function, int threads,
           size_t shared, unsigned flags)
SATEEN_API(cuOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, CUfunction function, int threads, size_t shared)
SATEEN_API(cuOccupancyMaxPotentialBlockSize, int* grid, int* block, CUfunction function,
           CUoccupancyB2DSize shared_for_threads, size_t shared, int limit)
SATEEN_STREAM_API(cuLaunchKernel, CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared, CUstream stream,
                  void** arguments, void** extra)
SATEEN_STREAM_API(cuLaunchKernelEx, const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra)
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
SATEEN_API(cuPointerGetAttributes, unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr pointer)
SATEEN_API(cuMemHostGetFlags, unsigned* flags, void* host)
SATEEN_API(cuMemAdvise, CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUmemLocation location)
SATEEN_STREAM_API(cuMemPrefetchAsync, CUdeviceptr pointer, size_t bytes, CUmemLocation location, unsigned flags,
                  CUstream stream)
SATEEN_STREAM_API(cuStreamAttachMemAsync, CUstream stream, CUdeviceptr pointer, size_t bytes, unsigned flags)

// Pools
SATEEN_API(cuDeviceGetDefaultMemPool, CUmemoryPool* pool, CUdevice device)
SATEEN_API(cuDeviceGetMemPool, CUmemoryPool* pool, CUdevice device)
SATEEN_API(cuDeviceSetMemPool, CUdevice device, CUmemoryPool pool)
SATEEN_API(cuMemPoolCreate, CUmemoryPool* pool, const CUmemPoolProps* properties)
SATEEN_API(cuMemPoolDestroy, CUmemoryPool pool)
SATEEN_API(cuMemPoolTrimTo, CUmemoryPool pool, size_t keep)
SATEEN_API(cuMemPoolSetAttribute, CUmemoryPool pool, CUmemPool_attribute attribute, void* value)
SATEEN_API(cuMemPoolGetAttribute, CUmemoryPool pool, CUmemPool_attribute attribute, void* value)
SATEEN_API(cuMemPoolSetAccess, CUmemoryPool pool, const CUmemAccessDesc* list, size_t count)
SATEEN_API(cuMemPoolGetAccess, CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location)
SATEEN_STREAM_API(cuMemAllocFromPoolAsync, CUdeviceptr* pointer, size_t bytes, CUmemoryPool pool, CUstream stream)

// Sharing between processes
SATEEN_API(cuIpcGetMemHandle, CUipcMemHandle* handle, CUdeviceptr pointer)
SATEEN_API(cuIpcOpenMemHandle, CUdeviceptr* pointer, CUipcMemHandle handle, unsigned flags)
SATEEN_API(cuIpcCloseMemHandle, CUdeviceptr pointer)
SATEEN_API(cuIpcGetEventHandle, CUipcEventHandle* handle, CUevent event)
SATEEN_API(cuIpcOpenEventHandle, CUevent* event, CUipcEventHandle handle)
SATEEN_API(cuMemPoolExportToShareableHandle, void* shared, CUmemoryPool pool, CUmemAllocationHandleType type,
           unsigned long long flags)
SATEEN_API(cuMemPoolImportFromShareableHandle, CUmemoryPool* pool, void* shared, CUmemAllocationHandleType type,
           unsigned long long flags)
SATEEN_API(cuMemPoolExportPointer, CUmemPoolPtrExportData* data, CUdeviceptr pointer)
SATEEN_API(cuMemPoolImportPointer, CUdeviceptr* pointer, CUmemoryPool pool, CUmemPoolPtrExportData* data)

// Copies and fills
SATEEN_STREAM_API(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyHtoDAsync, CUdeviceptr to, const void* from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyDtoHAsync, void* to, CUdeviceptr from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyPeer, CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                  size_t bytes)
SATEEN_STREAM_API(cuMemcpyPeerAsync, CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
                  size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemsetD8, CUdeviceptr to, unsigned char value, size_t count)
SATEEN_STREAM_API(cuMemsetD8Async, CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
SATEEN_STREAM_API(cuMemsetD16, CUdeviceptr to, unsigned short value, size_t count)
SATEEN_STREAM_API(cuMemsetD16Async, CUdeviceptr to, unsigned short value, size_t count, CUstream stream)
SATEEN_STREAM_API(cuMemsetD32, CUdeviceptr to, unsigned value, size_t count)
SATEEN_STREAM_API(cuMemsetD32Async, CUdeviceptr to, unsigned value, size_t count, CUstream stream)
SATEEN_STREAM_API(cuMemsetD2D8, CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height)
SATEEN_STREAM_API(cuMemsetD2D8Async, CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                  CUstream stream)
SATEEN_STREAM_API(cuMemsetD2D16, CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height)
SATEEN_STREAM_API(cuMemsetD2D16Async, CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                  CUstream stream)
SATEEN_STREAM_API(cuMemsetD2D32, CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height)
SATEEN_STREAM_API(cuMemsetD2D32Async, CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                  CUstream stream)

// OpenGL
SATEEN_API(cuGLGetDevices, unsigned* count, CUdevice* devices, unsigned capacity, CUGLDeviceList list)
SATEEN_API(cuGraphicsGLRegisterBuffer, CUgraphicsResource* resource, unsigned buffer, unsigned flags)
SATEEN_API(cuGraphicsGLRegisterImage, CUgraphicsResource* resource, unsigned image, unsigned target, unsigned flags)
SATEEN_API(cuGraphicsUnregisterResource, CUgraphicsResource resource)
SATEEN_API(cuGraphicsResourceSetMapFlags, CUgraphicsResource resource, unsigned flags)
SATEEN_STREAM_API(cuGraphicsMapResources, unsigned count, CUgraphicsResource* resources, CUstream stream)
SATEEN_STREAM_API(cuGraphicsUnmapResources, unsigned count, CUgraphicsResource* resources, CUstream stream)
SATEEN_API(cuGraphicsResourceGetMappedPointer, CUdeviceptr* pointer, size_t* bytes, CUgraphicsResource resource)
SATEEN_API(cuGraphicsSubResourceGetMappedArray, CUarray* array, CUgraphicsResource resource, unsigned index,
           unsigned level)
SATEEN_API(cuGraphicsResourceGetMappedMipmappedArray, CUmipmappedArray* mipmap, CUgraphicsResource resource)

// Arrays, textures and pitched copies
SATEEN_API(cuArrayCreate, CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape)
SATEEN_API(cuArray3DCreate, CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape)
SATEEN_API(cuArrayDestroy, CUarray array)
SATEEN_API(cuArrayGetDescriptor, CUDA_ARRAY_DESCRIPTOR* shape, CUarray array)
SATEEN_API(cuArray3DGetDescriptor, CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array)
SATEEN_API(cuMipmappedArrayCreate, CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels)
SATEEN_API(cuMipmappedArrayGetLevel, CUarray* array, CUmipmappedArray mipmap, unsigned level)
SATEEN_API(cuMipmappedArrayDestroy, CUmipmappedArray mipmap)
SATEEN_STREAM_API(cuMemcpyHtoA, CUarray to, size_t offset, const void* from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyHtoAAsync, CUarray to, size_t offset, const void* from, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyAtoH, void* to, CUarray from, size_t offset, size_t bytes)
SATEEN_STREAM_API(cuMemcpyAtoHAsync, void* to, CUarray from, size_t offset, size_t bytes, CUstream stream)
SATEEN_STREAM_API(cuMemcpyDtoA, CUarray to, size_t offset, CUdeviceptr from, size_t bytes)
SATEEN_STREAM_API(cuMemcpyAtoD, CUdeviceptr to, CUarray from, size_t offset, size_t bytes)
SATEEN_STREAM_API(cuMemcpyAtoA, CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes)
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
SATEEN_STREAM_API(cuStreamGetFlags, CUstream stream, unsigned* flags)
SATEEN_STREAM_API(cuStreamGetPriority, CUstream stream, int* priority)
SATEEN_STREAM_API(cuStreamGetId, CUstream stream, unsigned long long* id)
SATEEN_STREAM_API(cuStreamGetDevice, CUstream stream, CUdevice* device)
SATEEN_STREAM_API(cuStreamGetCtx, CUstream stream, CUcontext* context)
SATEEN_STREAM_API(cuStreamAddCallback, CUstream stream, CUstreamCallback callback, void* data, unsigned flags)
SATEEN_STREAM_API(cuStreamQuery, CUstream stream)
SATEEN_STREAM_API(cuStreamSynchronize, CUstream stream)
SATEEN_STREAM_API(cuStreamWaitEvent, CUstream stream, CUevent event, unsigned flags)
SATEEN_STREAM_API(cuLaunchHostFunc, CUstream stream, CUhostFn function, void* data)
SATEEN_API(cuEventCreate, CUevent* event, unsigned flags)
SATEEN_API(cuEventDestroy, CUevent event)
SATEEN_STREAM_API(cuEventRecord, CUevent event, CUstream stream)
SATEEN_STREAM_API(cuEventRecordWithFlags, CUevent event, CUstream stream, unsigned flags)
SATEEN_API(cuEventQuery, CUevent event)
SATEEN_API(cuEventSynchronize, CUevent event)
SATEEN_API(cuEventElapsedTime, float* milliseconds, CUevent start, CUevent end)

// Capture and graphs
SATEEN_STREAM_API(cuStreamBeginCapture, CUstream stream, CUstreamCaptureMode mode)
SATEEN_STREAM_API(cuStreamEndCapture, CUstream stream, CUgraph* graph)
SATEEN_STREAM_API(cuStreamIsCapturing, CUstream stream, CUstreamCaptureStatus* status)
SATEEN_STREAM_API(cuStreamGetCaptureInfo, CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                  CUgraph* graph, const CUgraphNode** after, const CUgraphEdgeData** edges, size_t* count)
SATEEN_API(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode* mode)
SATEEN_API(cuGraphCreate, CUgraph* graph, unsigned flags)
SATEEN_API(cuGraphClone, CUgraph* clone, CUgraph graph)
SATEEN_API(cuGraphDestroy, CUgraph graph)
SATEEN_API(cuGraphDestroyNode, CUgraphNode node)
SATEEN_API(cuGraphGetNodes, CUgraph graph, CUgraphNode* nodes, size_t* count)
SATEEN_API(cuGraphGetRootNodes, CUgraph graph, CUgraphNode* nodes, size_t* count)
SATEEN_API(cuGraphNodeGetType, CUgraphNode node, CUgraphNodeType* type)
SATEEN_API(cuGraphAddDependencies, CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
           const CUgraphEdgeData* edges, size_t count)
SATEEN_API(cuGraphAddEmptyNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count)
SATEEN_API(cuGraphAddKernelNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
           const CUDA_KERNEL_NODE_PARAMS* parameters)
SATEEN_API(cuGraphAddMemcpyNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
           const CUDA_MEMCPY3D* copy, CUcontext context)
SATEEN_API(cuGraphAddMemsetNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
           const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext context)
SATEEN_API(cuGraphAddHostNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
           const CUDA_HOST_NODE_PARAMS* parameters)
SATEEN_API(cuGraphAddChildGraphNode, CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
           CUgraph child)
SATEEN_API(cuGraphKernelNodeGetParams, CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters)
SATEEN_API(cuGraphKernelNodeSetParams, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters)
SATEEN_API(cuGraphExecKernelNodeSetParams, CUgraphExec executable, CUgraphNode node,
           const CUDA_KERNEL_NODE_PARAMS* parameters)
SATEEN_API(cuGraphInstantiateWithFlags, CUgraphExec* executable, CUgraph graph, unsigned long long flags)
SATEEN_STREAM_API(cuGraphUpload, CUgraphExec executable, CUstream stream)
SATEEN_STREAM_API(cuGraphLaunch, CUgraphExec executable, CUstream stream)
SATEEN_API(cuGraphExecDestroy, CUgraphExec executable)
SATEEN_API(cuGraphDebugDotPrint, CUgraph graph, const char* path, unsigned flags)

// Virtual memory management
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
SATEEN_API(cuMemGetAccess, unsigned long long* flags, const CUmemLocation* location, CUdeviceptr pointer)
SATEEN_API(cuMemRetainAllocationHandle, CUmemGenericAllocationHandle* handle, void* pointer)
SATEEN_API(cuMemExportToShareableHandle, void* shared, CUmemGenericAllocationHandle handle,
           CUmemAllocationHandleType type, unsigned long long flags)
SATEEN_API(cuMemImportFromShareableHandle, CUmemGenericAllocationHandle* handle, void* shared,
           CUmemAllocationHandleType type)

// Tensor maps
SATEEN_API(cuTensorMapEncodeTiled, CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
           const cuuint64_t* extents, const cuuint64_t* strides, const cuuint32_t* box, const cuuint32_t* steps,
           CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
           CUtensorMapFloatOOBfill fill)
SATEEN_API(cuTensorMapReplaceAddress, CUtensorMap* map, void* address)

// clang-format on
#undef SATEEN_API
#undef SATEEN_STREAM_API
