// The functions of the CUDA runtime API that return cudaError_t: name, then parameters. The includer defines
// SATEEN_API, and SATEEN_STREAM_API for those that also have a form for per-thread default streams.
// clang-format off

// Errors and versions
SATEEN_API(cudaGetLastError, void)
SATEEN_API(cudaPeekAtLastError, void)
SATEEN_API(cudaDriverGetVersion, int* version)
SATEEN_API(cudaRuntimeGetVersion, int* version)
SATEEN_API(cudaProfilerStart, void)
SATEEN_API(cudaProfilerStop, void)
SATEEN_STREAM_API(cudaGetDriverEntryPointByVersion, const char* name, void** function, unsigned version,
                  unsigned long long flags, enum cudaDriverEntryPointQueryResult* found SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaGetDriverEntryPoint, const char* name, void** function, unsigned long long flags,
                  enum cudaDriverEntryPointQueryResult* found SATEEN_DEFAULT(0))

// Devices
SATEEN_API(cudaGetDeviceCount, int* count)
SATEEN_API(cudaGetDevice, int* device)
SATEEN_API(cudaSetDevice, int device)
SATEEN_API(cudaInitDevice, int device, unsigned device_flags, unsigned flags)
SATEEN_API(cudaChooseDevice, int* device, const struct cudaDeviceProp* wanted)
SATEEN_API(cudaGetDeviceProperties, struct cudaDeviceProp* properties, int device)
SATEEN_API(cudaDeviceGetAttribute, int* value, enum cudaDeviceAttr attribute, int device)
SATEEN_API(cudaDeviceGetPCIBusId, char* text, int length, int device)
SATEEN_API(cudaDeviceGetByPCIBusId, int* device, const char* text)
SATEEN_API(cudaSetDeviceFlags, unsigned flags)
SATEEN_API(cudaGetDeviceFlags, unsigned* flags)
SATEEN_API(cudaDeviceSetLimit, enum cudaLimit limit, size_t value)
SATEEN_API(cudaDeviceGetLimit, size_t* value, enum cudaLimit limit)
SATEEN_API(cudaDeviceSetCacheConfig, enum cudaFuncCache config)
SATEEN_API(cudaDeviceGetCacheConfig, enum cudaFuncCache* config)
SATEEN_API(cudaDeviceSetSharedMemConfig, enum cudaSharedMemConfig config)
SATEEN_API(cudaDeviceGetSharedMemConfig, enum cudaSharedMemConfig* config)
SATEEN_API(cudaDeviceGetStreamPriorityRange, int* least, int* greatest)
SATEEN_API(cudaDeviceCanAccessPeer, int* can, int device, int peer)
SATEEN_API(cudaDeviceEnablePeerAccess, int peer, unsigned flags)
SATEEN_API(cudaDeviceDisablePeerAccess, int peer)
SATEEN_API(cudaDeviceGetP2PAttribute, int* value, enum cudaDeviceP2PAttr attribute, int device, int peer)
SATEEN_API(cudaCtxResetPersistingL2Cache, void)
SATEEN_API(cudaDeviceSynchronize, void)
SATEEN_API(cudaDeviceReset, void)
SATEEN_API(cudaThreadSynchronize, void)
SATEEN_API(cudaThreadExit, void)
SATEEN_API(cudaThreadSetLimit, enum cudaLimit limit, size_t value)
SATEEN_API(cudaThreadGetLimit, size_t* value, enum cudaLimit limit)
SATEEN_API(cudaThreadSetCacheConfig, enum cudaFuncCache config)

// Memory
SATEEN_API(cudaMalloc, void** pointer, size_t bytes)
SATEEN_API(cudaMallocPitch, void** pointer, size_t* pitch, size_t width, size_t height)
SATEEN_API(cudaMalloc3D, struct cudaPitchedPtr* pointer, struct cudaExtent extent)
SATEEN_API(cudaMallocManaged, void** pointer, size_t bytes, unsigned flags SATEEN_DEFAULT(cudaMemAttachGlobal))
SATEEN_API(cudaFree, void* pointer)
SATEEN_API(cudaMallocHost, void** pointer, size_t bytes)
SATEEN_API(cudaHostAlloc, void** pointer, size_t bytes, unsigned flags)
SATEEN_API(cudaFreeHost, void* pointer)
SATEEN_API(cudaHostRegister, void* pointer, size_t bytes, unsigned flags)
SATEEN_API(cudaHostUnregister, void* pointer)
SATEEN_API(cudaHostGetDevicePointer, void** pointer, void* host, unsigned flags)
SATEEN_API(cudaHostGetFlags, unsigned* flags, void* host)
SATEEN_API(cudaMemGetInfo, size_t* available, size_t* total)
SATEEN_API(cudaPointerGetAttributes, struct cudaPointerAttributes* attributes, const void* pointer)
SATEEN_API(cudaMemAdvise, const void* pointer, size_t bytes, enum cudaMemoryAdvise advice,
           struct cudaMemLocation location)
SATEEN_STREAM_API(cudaMemPrefetchAsync, const void* pointer, size_t bytes, struct cudaMemLocation location,
                  unsigned flags, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_API(cudaMemRangeGetAttribute, void* value, size_t value_bytes, enum cudaMemRangeAttribute attribute,
           const void* pointer, size_t bytes)
SATEEN_API(cudaMemRangeGetAttributes, void** values, size_t* value_bytes, enum cudaMemRangeAttribute* attributes,
           size_t count, const void* pointer, size_t bytes)
SATEEN_STREAM_API(cudaStreamAttachMemAsync, cudaStream_t stream, void* pointer, size_t bytes SATEEN_DEFAULT(0),
                  unsigned flags SATEEN_DEFAULT(cudaMemAttachSingle))

// Copies and fills
SATEEN_STREAM_API(cudaMemcpy, void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind)
SATEEN_STREAM_API(cudaMemcpyAsync, void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                  cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpy2D, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                  size_t height, enum cudaMemcpyKind kind)
SATEEN_STREAM_API(cudaMemcpy2DAsync, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                  size_t height, enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpy3D, const struct cudaMemcpy3DParms* copy)
SATEEN_STREAM_API(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms* copy, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpyPeer, void* to, int to_device, const void* from, int from_device, size_t bytes)
SATEEN_STREAM_API(cudaMemcpyPeerAsync, void* to, int to_device, const void* from, int from_device, size_t bytes,
                  cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms* copy)
SATEEN_STREAM_API(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms* copy,
                  cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemset, void* to, int value, size_t bytes)
SATEEN_STREAM_API(cudaMemsetAsync, void* to, int value, size_t bytes, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemset2D, void* to, size_t pitch, int value, size_t width, size_t height)
SATEEN_STREAM_API(cudaMemset2DAsync, void* to, size_t pitch, int value, size_t width, size_t height,
                  cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent)
SATEEN_STREAM_API(cudaMemset3DAsync, struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                  cudaStream_t stream SATEEN_DEFAULT(0))

// Symbols
SATEEN_API(cudaGetSymbolAddress, void** pointer, const void* symbol)
SATEEN_API(cudaGetSymbolSize, size_t* bytes, const void* symbol)
SATEEN_STREAM_API(cudaMemcpyToSymbol, const void* symbol, const void* from, size_t bytes,
                  size_t offset SATEEN_DEFAULT(0), enum cudaMemcpyKind kind SATEEN_DEFAULT(cudaMemcpyHostToDevice))
SATEEN_STREAM_API(cudaMemcpyFromSymbol, void* to, const void* symbol, size_t bytes, size_t offset SATEEN_DEFAULT(0),
                  enum cudaMemcpyKind kind SATEEN_DEFAULT(cudaMemcpyDeviceToHost))
SATEEN_STREAM_API(cudaMemcpyToSymbolAsync, const void* symbol, const void* from, size_t bytes, size_t offset,
                  enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpyFromSymbolAsync, void* to, const void* symbol, size_t bytes, size_t offset,
                  enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))

// Streams
SATEEN_API(cudaStreamCreate, cudaStream_t* stream)
SATEEN_API(cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags)
SATEEN_API(cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority)
SATEEN_API(cudaStreamDestroy, cudaStream_t stream)
SATEEN_STREAM_API(cudaStreamGetFlags, cudaStream_t stream, unsigned* flags)
SATEEN_STREAM_API(cudaStreamGetPriority, cudaStream_t stream, int* priority)
SATEEN_STREAM_API(cudaStreamGetDevice, cudaStream_t stream, int* device)
SATEEN_STREAM_API(cudaStreamGetId, cudaStream_t stream, unsigned long long* id)
SATEEN_STREAM_API(cudaStreamSetAttribute, cudaStream_t stream, cudaLaunchAttributeID id,
                  const cudaLaunchAttributeValue* value)
SATEEN_STREAM_API(cudaStreamGetAttribute, cudaStream_t stream, cudaLaunchAttributeID id,
                  cudaLaunchAttributeValue* value)
SATEEN_STREAM_API(cudaStreamCopyAttributes, cudaStream_t to, cudaStream_t from)
SATEEN_STREAM_API(cudaStreamQuery, cudaStream_t stream)
SATEEN_STREAM_API(cudaStreamSynchronize, cudaStream_t stream)
SATEEN_STREAM_API(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags)
SATEEN_STREAM_API(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void* data)

// Events
SATEEN_API(cudaEventCreate, cudaEvent_t* event)
SATEEN_API(cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags)
SATEEN_API(cudaEventDestroy, cudaEvent_t event)
SATEEN_STREAM_API(cudaEventRecord, cudaEvent_t event, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream SATEEN_DEFAULT(0),
                  unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaEventQuery, cudaEvent_t event)
SATEEN_API(cudaEventSynchronize, cudaEvent_t event)
SATEEN_API(cudaEventElapsedTime, float* milliseconds, cudaEvent_t start, cudaEvent_t end)

// Kernels
SATEEN_STREAM_API(cudaLaunchKernel, const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                  cudaStream_t stream)
SATEEN_STREAM_API(cudaLaunchCooperativeKernel, const void* kernel, dim3 grid, dim3 block, void** arguments,
                  size_t shared, cudaStream_t stream)
SATEEN_STREAM_API(cudaLaunchKernelExC, const cudaLaunchConfig_t* config, const void* kernel, void** arguments)
SATEEN_API(cudaFuncGetAttributes, struct cudaFuncAttributes* attributes, const void* kernel)
SATEEN_API(cudaFuncGetName, const char** name, const void* kernel)
SATEEN_API(cudaFuncGetParamInfo, const void* kernel, size_t index, size_t* offset, size_t* bytes)
SATEEN_API(cudaFuncSetAttribute, const void* kernel, enum cudaFuncAttribute attribute, int value)
SATEEN_API(cudaFuncSetCacheConfig, const void* kernel, enum cudaFuncCache config)
SATEEN_API(cudaFuncSetSharedMemConfig, const void* kernel, enum cudaSharedMemConfig config)
SATEEN_API(cudaGetFuncBySymbol, cudaFunction_t* function, const void* kernel)
SATEEN_API(cudaGetKernel, cudaKernel_t* handle, const void* kernel)
SATEEN_API(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, const void* kernel, int threads, size_t shared)
SATEEN_API(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, const void* kernel, int threads,
           size_t shared, unsigned flags)
SATEEN_API(cudaOccupancyAvailableDynamicSMemPerBlock, size_t* shared, const void* kernel, int blocks, int threads)
SATEEN_API(cudaOccupancyMaxActiveClusters, int* clusters, const void* kernel, const cudaLaunchConfig_t* config)

// Libraries of kernels
SATEEN_API(cudaLibraryLoadData, cudaLibrary_t* library, const void* image, enum cudaJitOption* options, void** values,
           unsigned count, enum cudaLibraryOption* library_options, void** library_values, unsigned library_count)
SATEEN_API(cudaLibraryLoadFromFile, cudaLibrary_t* library, const char* path, enum cudaJitOption* options,
           void** values, unsigned count, enum cudaLibraryOption* library_options, void** library_values,
           unsigned library_count)
SATEEN_API(cudaLibraryUnload, cudaLibrary_t library)
SATEEN_API(cudaLibraryGetKernel, cudaKernel_t* kernel, cudaLibrary_t library, const char* name)
SATEEN_API(cudaLibraryGetGlobal, void** pointer, size_t* bytes, cudaLibrary_t library, const char* name)

// Stream-ordered allocation
SATEEN_STREAM_API(cudaMallocAsync, void** pointer, size_t bytes, cudaStream_t stream)
SATEEN_STREAM_API(cudaMallocFromPoolAsync, void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
SATEEN_STREAM_API(cudaFreeAsync, void* pointer, cudaStream_t stream)
SATEEN_API(cudaDeviceGetDefaultMemPool, cudaMemPool_t* pool, int device)
SATEEN_API(cudaDeviceGetMemPool, cudaMemPool_t* pool, int device)
SATEEN_API(cudaDeviceSetMemPool, int device, cudaMemPool_t pool)
SATEEN_API(cudaMemPoolCreate, cudaMemPool_t* pool, const struct cudaMemPoolProps* properties)
SATEEN_API(cudaMemPoolDestroy, cudaMemPool_t pool)
SATEEN_API(cudaMemPoolTrimTo, cudaMemPool_t pool, size_t keep)
SATEEN_API(cudaMemPoolSetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void* value)
SATEEN_API(cudaMemPoolGetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void* value)
SATEEN_API(cudaMemPoolSetAccess, cudaMemPool_t pool, const struct cudaMemAccessDesc* list, size_t count)
SATEEN_API(cudaMemPoolGetAccess, enum cudaMemAccessFlags* flags, cudaMemPool_t pool, struct cudaMemLocation* location)

// OpenGL
SATEEN_API(cudaGLGetDevices, unsigned* count, int* devices, unsigned capacity, enum cudaGLDeviceList list)
SATEEN_API(cudaGLSetGLDevice, int device)
SATEEN_API(cudaGraphicsGLRegisterBuffer, cudaGraphicsResource_t* resource, unsigned buffer, unsigned flags)
SATEEN_API(cudaGraphicsGLRegisterImage, cudaGraphicsResource_t* resource, unsigned image, unsigned target,
           unsigned flags)
SATEEN_API(cudaGraphicsUnregisterResource, cudaGraphicsResource_t resource)
SATEEN_API(cudaGraphicsResourceSetMapFlags, cudaGraphicsResource_t resource, unsigned flags)
SATEEN_STREAM_API(cudaGraphicsMapResources, int count, cudaGraphicsResource_t* resources,
                  cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaGraphicsUnmapResources, int count, cudaGraphicsResource_t* resources,
                  cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_API(cudaGraphicsResourceGetMappedPointer, void** pointer, size_t* bytes, cudaGraphicsResource_t resource)
SATEEN_API(cudaGraphicsSubResourceGetMappedArray, cudaArray_t* array, cudaGraphicsResource_t resource, unsigned index,
           unsigned level)
SATEEN_API(cudaGraphicsResourceGetMappedMipmappedArray, cudaMipmappedArray_t* mipmap, cudaGraphicsResource_t resource)

// Arrays
SATEEN_API(cudaMallocArray, cudaArray_t* array, const struct cudaChannelFormatDesc* format, size_t width,
           size_t height SATEEN_DEFAULT(0), unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaMalloc3DArray, cudaArray_t* array, const struct cudaChannelFormatDesc* format, struct cudaExtent extent,
           unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaFreeArray, cudaArray_t array)
SATEEN_API(cudaMallocMipmappedArray, cudaMipmappedArray_t* mipmap, const struct cudaChannelFormatDesc* format,
           struct cudaExtent extent, unsigned levels, unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaGetMipmappedArrayLevel, cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level)
SATEEN_API(cudaFreeMipmappedArray, cudaMipmappedArray_t mipmap)
SATEEN_API(cudaArrayGetInfo, struct cudaChannelFormatDesc* format, struct cudaExtent* extent, unsigned* flags,
           cudaArray_t array)
SATEEN_API(cudaGetChannelDesc, struct cudaChannelFormatDesc* format, cudaArray_const_t array)
SATEEN_STREAM_API(cudaMemcpyToArray, cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                  enum cudaMemcpyKind kind)
SATEEN_STREAM_API(cudaMemcpyToArrayAsync, cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                  enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpyFromArray, void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                  enum cudaMemcpyKind kind)
SATEEN_STREAM_API(cudaMemcpyFromArrayAsync, void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                  enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                  size_t height, enum cudaMemcpyKind kind)
SATEEN_STREAM_API(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                  size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpy2DFromArray, void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                  size_t width, size_t height, enum cudaMemcpyKind kind)
SATEEN_STREAM_API(cudaMemcpy2DFromArrayAsync, void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                  size_t width, size_t height, enum cudaMemcpyKind kind, cudaStream_t stream SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaMemcpy2DArrayToArray, cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                  size_t from_x, size_t from_y, size_t width, size_t height,
                  enum cudaMemcpyKind kind SATEEN_DEFAULT(cudaMemcpyDeviceToDevice))

// Textures and surfaces
SATEEN_API(cudaCreateTextureObject, cudaTextureObject_t* object, const struct cudaResourceDesc* resource,
           const struct cudaTextureDesc* settings, const struct cudaResourceViewDesc* view)
SATEEN_API(cudaDestroyTextureObject, cudaTextureObject_t object)
SATEEN_API(cudaGetTextureObjectResourceDesc, struct cudaResourceDesc* resource, cudaTextureObject_t object)
SATEEN_API(cudaGetTextureObjectTextureDesc, struct cudaTextureDesc* settings, cudaTextureObject_t object)
SATEEN_API(cudaCreateSurfaceObject, cudaSurfaceObject_t* object, const struct cudaResourceDesc* resource)
SATEEN_API(cudaDestroySurfaceObject, cudaSurfaceObject_t object)
SATEEN_API(cudaGetSurfaceObjectResourceDesc, struct cudaResourceDesc* resource, cudaSurfaceObject_t object)
SATEEN_API(cudaBindTexture, size_t* offset, const struct textureReference* reference, const void* pointer,
           const struct cudaChannelFormatDesc* format, size_t bytes SATEEN_DEFAULT(UINT_MAX))
SATEEN_API(cudaBindTexture2D, size_t* offset, const struct textureReference* reference, const void* pointer,
           const struct cudaChannelFormatDesc* format, size_t width, size_t height, size_t pitch)
SATEEN_API(cudaBindTextureToArray, const struct textureReference* reference, cudaArray_const_t array,
           const struct cudaChannelFormatDesc* format)
SATEEN_API(cudaUnbindTexture, const struct textureReference* reference)
SATEEN_API(cudaBindSurfaceToArray, const struct surfaceReference* reference, cudaArray_const_t array,
           const struct cudaChannelFormatDesc* format)

// Stream capture
SATEEN_STREAM_API(cudaStreamBeginCapture, cudaStream_t stream, enum cudaStreamCaptureMode mode)
SATEEN_STREAM_API(cudaStreamBeginCaptureToGraph, cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                  const cudaGraphEdgeData* edges, size_t count, enum cudaStreamCaptureMode mode)
SATEEN_STREAM_API(cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph)
SATEEN_STREAM_API(cudaStreamIsCapturing, cudaStream_t stream, enum cudaStreamCaptureStatus* status)
SATEEN_STREAM_API(cudaStreamGetCaptureInfo, cudaStream_t stream, enum cudaStreamCaptureStatus* status,
                  unsigned long long* id SATEEN_DEFAULT(0), cudaGraph_t* graph SATEEN_DEFAULT(0),
                  const cudaGraphNode_t** after SATEEN_DEFAULT(0), const cudaGraphEdgeData** edges SATEEN_DEFAULT(0),
                  size_t* count SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaStreamUpdateCaptureDependencies, cudaStream_t stream, cudaGraphNode_t* after,
                  const cudaGraphEdgeData* edges, size_t count, unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaThreadExchangeStreamCaptureMode, enum cudaStreamCaptureMode* mode)

// Graphs
SATEEN_API(cudaGraphCreate, cudaGraph_t* graph, unsigned flags)
SATEEN_API(cudaGraphClone, cudaGraph_t* clone, cudaGraph_t graph)
SATEEN_API(cudaGraphDestroy, cudaGraph_t graph)
SATEEN_API(cudaGraphDestroyNode, cudaGraphNode_t node)
SATEEN_API(cudaGraphGetNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count)
SATEEN_API(cudaGraphGetRootNodes, cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count)
SATEEN_API(cudaGraphGetEdges, cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
           size_t* count)
SATEEN_API(cudaGraphAddDependencies, cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
           const cudaGraphEdgeData* edges, size_t count)
SATEEN_API(cudaGraphRemoveDependencies, cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
           const cudaGraphEdgeData* edges, size_t count)
SATEEN_API(cudaGraphNodeGetDependencies, cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
           size_t* count)
SATEEN_API(cudaGraphNodeGetDependentNodes, cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
           size_t* count)
SATEEN_API(cudaGraphNodeGetType, cudaGraphNode_t node, enum cudaGraphNodeType* type)
SATEEN_API(cudaGraphNodeFindInClone, cudaGraphNode_t* found, cudaGraphNode_t node, cudaGraph_t clone)
SATEEN_API(cudaGraphDebugDotPrint, cudaGraph_t graph, const char* path, unsigned flags)
SATEEN_API(cudaGraphInstantiate, cudaGraphExec_t* executable, cudaGraph_t graph,
           unsigned long long flags SATEEN_DEFAULT(0))
SATEEN_API(cudaGraphInstantiateWithFlags, cudaGraphExec_t* executable, cudaGraph_t graph,
           unsigned long long flags SATEEN_DEFAULT(0))
SATEEN_STREAM_API(cudaGraphInstantiateWithParams, cudaGraphExec_t* executable, cudaGraph_t graph,
                  cudaGraphInstantiateParams* parameters)
SATEEN_API(cudaGraphExecGetFlags, cudaGraphExec_t executable, unsigned long long* flags)
SATEEN_API(cudaGraphExecUpdate, cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info)
SATEEN_API(cudaGraphExecDestroy, cudaGraphExec_t executable)
SATEEN_STREAM_API(cudaGraphUpload, cudaGraphExec_t executable, cudaStream_t stream)
SATEEN_STREAM_API(cudaGraphLaunch, cudaGraphExec_t executable, cudaStream_t stream)
SATEEN_API(cudaGraphNodeSetEnabled, cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled)
SATEEN_API(cudaGraphNodeGetEnabled, cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* enabled)
SATEEN_API(cudaDeviceGetGraphMemAttribute, int device, enum cudaGraphMemAttributeType attribute, void* value)
SATEEN_API(cudaDeviceGraphMemTrim, int device)
SATEEN_API(cudaDeviceSetGraphMemAttribute, int device, enum cudaGraphMemAttributeType attribute, void* value)
SATEEN_API(cudaGraphConditionalHandleCreate, cudaGraphConditionalHandle* handle, cudaGraph_t graph,
           unsigned initial SATEEN_DEFAULT(0), unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaUserObjectCreate, cudaUserObject_t* object, void* data, cudaHostFn_t destroy, unsigned count,
           unsigned flags)
SATEEN_API(cudaUserObjectRetain, cudaUserObject_t object, unsigned count SATEEN_DEFAULT(1))
SATEEN_API(cudaUserObjectRelease, cudaUserObject_t object, unsigned count SATEEN_DEFAULT(1))
SATEEN_API(cudaGraphRetainUserObject, cudaGraph_t graph, cudaUserObject_t object, unsigned count SATEEN_DEFAULT(1),
           unsigned flags SATEEN_DEFAULT(0))
SATEEN_API(cudaGraphReleaseUserObject, cudaGraph_t graph, cudaUserObject_t object, unsigned count SATEEN_DEFAULT(1))

// Graph nodes
#define SATEEN_NEW_NODE cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count
SATEEN_API(cudaGraphAddNode, cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
           const cudaGraphEdgeData* edges, size_t count, struct cudaGraphNodeParams* parameters)
SATEEN_API(cudaGraphAddEmptyNode, SATEEN_NEW_NODE)
SATEEN_API(cudaGraphAddKernelNode, SATEEN_NEW_NODE, const struct cudaKernelNodeParams* parameters)
SATEEN_API(cudaGraphAddMemcpyNode, SATEEN_NEW_NODE, const struct cudaMemcpy3DParms* parameters)
SATEEN_API(cudaGraphAddMemcpyNode1D, SATEEN_NEW_NODE, void* to, const void* from, size_t bytes,
           enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphAddMemcpyNodeToSymbol, SATEEN_NEW_NODE, const void* symbol, const void* from, size_t bytes,
           size_t offset, enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphAddMemcpyNodeFromSymbol, SATEEN_NEW_NODE, void* to, const void* symbol, size_t bytes, size_t offset,
           enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphAddMemsetNode, SATEEN_NEW_NODE, const struct cudaMemsetParams* parameters)
SATEEN_API(cudaGraphAddHostNode, SATEEN_NEW_NODE, const struct cudaHostNodeParams* parameters)
SATEEN_API(cudaGraphAddChildGraphNode, SATEEN_NEW_NODE, cudaGraph_t child)
SATEEN_API(cudaGraphAddEventRecordNode, SATEEN_NEW_NODE, cudaEvent_t event)
SATEEN_API(cudaGraphAddEventWaitNode, SATEEN_NEW_NODE, cudaEvent_t event)
SATEEN_API(cudaGraphAddMemAllocNode, SATEEN_NEW_NODE, struct cudaMemAllocNodeParams* parameters)
SATEEN_API(cudaGraphAddMemFreeNode, SATEEN_NEW_NODE, void* pointer)
#undef SATEEN_NEW_NODE
SATEEN_API(cudaGraphKernelNodeGetParams, cudaGraphNode_t node, struct cudaKernelNodeParams* parameters)
SATEEN_API(cudaGraphMemcpyNodeGetParams, cudaGraphNode_t node, struct cudaMemcpy3DParms* parameters)
SATEEN_API(cudaGraphMemsetNodeGetParams, cudaGraphNode_t node, struct cudaMemsetParams* parameters)
SATEEN_API(cudaGraphHostNodeGetParams, cudaGraphNode_t node, struct cudaHostNodeParams* parameters)
SATEEN_API(cudaGraphChildGraphNodeGetGraph, cudaGraphNode_t node, cudaGraph_t* child)
SATEEN_API(cudaGraphEventRecordNodeGetEvent, cudaGraphNode_t node, cudaEvent_t* event)
SATEEN_API(cudaGraphEventWaitNodeGetEvent, cudaGraphNode_t node, cudaEvent_t* event)
SATEEN_API(cudaGraphMemAllocNodeGetParams, cudaGraphNode_t node, struct cudaMemAllocNodeParams* parameters)
SATEEN_API(cudaGraphMemFreeNodeGetParams, cudaGraphNode_t node, void* pointer)
SATEEN_API(cudaGraphNodeSetParams, cudaGraphNode_t node, struct cudaGraphNodeParams* parameters)
SATEEN_API(cudaGraphExecNodeSetParams, cudaGraphExec_t executable, cudaGraphNode_t node,
           struct cudaGraphNodeParams* parameters)
SATEEN_API(cudaGraphKernelNodeGetAttribute, cudaGraphNode_t node, cudaLaunchAttributeID id,
           cudaLaunchAttributeValue* value)
SATEEN_API(cudaGraphKernelNodeCopyAttributes, cudaGraphNode_t to, cudaGraphNode_t from)
SATEEN_API(cudaGraphKernelNodeSetAttribute, cudaGraphNode_t node, cudaLaunchAttributeID id,
           const cudaLaunchAttributeValue* value)
SATEEN_API(cudaGraphKernelNodeSetParams, cudaGraphNode_t node, const struct cudaKernelNodeParams* parameters)
SATEEN_API(cudaGraphMemcpyNodeSetParams, cudaGraphNode_t node, const struct cudaMemcpy3DParms* parameters)
SATEEN_API(cudaGraphMemcpyNodeSetParams1D, cudaGraphNode_t node, void* to, const void* from, size_t bytes,
           enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphMemcpyNodeSetParamsToSymbol, cudaGraphNode_t node, const void* symbol, const void* from,
           size_t bytes, size_t offset, enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphMemcpyNodeSetParamsFromSymbol, cudaGraphNode_t node, void* to, const void* symbol, size_t bytes,
           size_t offset, enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphMemsetNodeSetParams, cudaGraphNode_t node, const struct cudaMemsetParams* parameters)
SATEEN_API(cudaGraphHostNodeSetParams, cudaGraphNode_t node, const struct cudaHostNodeParams* parameters)
SATEEN_API(cudaGraphEventRecordNodeSetEvent, cudaGraphNode_t node, cudaEvent_t event)
SATEEN_API(cudaGraphEventWaitNodeSetEvent, cudaGraphNode_t node, cudaEvent_t event)
SATEEN_API(cudaGraphExecKernelNodeSetParams, cudaGraphExec_t executable, cudaGraphNode_t node,
           const struct cudaKernelNodeParams* parameters)
SATEEN_API(cudaGraphExecMemcpyNodeSetParams, cudaGraphExec_t executable, cudaGraphNode_t node,
           const struct cudaMemcpy3DParms* parameters)
SATEEN_API(cudaGraphExecMemcpyNodeSetParams1D, cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
           const void* from, size_t bytes, enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphExecMemcpyNodeSetParamsToSymbol, cudaGraphExec_t executable, cudaGraphNode_t node,
           const void* symbol, const void* from, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphExecMemcpyNodeSetParamsFromSymbol, cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
           const void* symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
SATEEN_API(cudaGraphExecMemsetNodeSetParams, cudaGraphExec_t executable, cudaGraphNode_t node,
           const struct cudaMemsetParams* parameters)
SATEEN_API(cudaGraphExecHostNodeSetParams, cudaGraphExec_t executable, cudaGraphNode_t node,
           const struct cudaHostNodeParams* parameters)
SATEEN_API(cudaGraphExecChildGraphNodeSetParams, cudaGraphExec_t executable, cudaGraphNode_t node, cudaGraph_t child)
SATEEN_API(cudaGraphExecEventRecordNodeSetEvent, cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event)
SATEEN_API(cudaGraphExecEventWaitNodeSetEvent, cudaGraphExec_t executable, cudaGraphNode_t node, cudaEvent_t event)

// Sharing between processes
SATEEN_API(cudaIpcGetMemHandle, cudaIpcMemHandle_t* handle, void* pointer)
SATEEN_API(cudaIpcOpenMemHandle, void** pointer, cudaIpcMemHandle_t handle, unsigned flags)
SATEEN_API(cudaIpcCloseMemHandle, void* pointer)
SATEEN_API(cudaIpcGetEventHandle, cudaIpcEventHandle_t* handle, cudaEvent_t event)
SATEEN_API(cudaIpcOpenEventHandle, cudaEvent_t* event, cudaIpcEventHandle_t handle)
SATEEN_API(cudaMemPoolExportToShareableHandle, void* shared, cudaMemPool_t pool, enum cudaMemAllocationHandleType type,
           unsigned flags)
SATEEN_API(cudaMemPoolImportFromShareableHandle, cudaMemPool_t* pool, void* shared,
           enum cudaMemAllocationHandleType type, unsigned flags)
SATEEN_API(cudaMemPoolExportPointer, struct cudaMemPoolPtrExportData* data, void* pointer)
SATEEN_API(cudaMemPoolImportPointer, void** pointer, cudaMemPool_t pool, struct cudaMemPoolPtrExportData* data)

// clang-format on
#undef SATEEN_API
#undef SATEEN_STREAM_API
