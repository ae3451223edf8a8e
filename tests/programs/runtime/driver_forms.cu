// flags: -lcuda
// The driver API's own forms of copies, fills, arrays, pointers, pools, launches and graphs.
#include <cuda.h>

#include "expect_error.h"

using Ints = std::vector<int>;

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }

Ints read(CUdeviceptr address, size_t count) { return to_host(reinterpret_cast<int*>(address), count); }

void copies(CUcontext context, CUdeviceptr data) {
  CUDA_OK(cuMemsetD32(data, 0, 8));
  CUDA_OK(cuMemsetD2D32(data, 16, 7, 1, 2));
  CUDA_OK(cuMemsetD2D8Async(data + 4, 16, 3, 1, 2, nullptr));
  CUDA_OK(cuMemcpyPeer(data + 24, context, data, context, 8));
  EXPECT(read(data, 8) == Ints({7, 3, 0, 0, 7, 3, 7, 3}));

  CUarray line, other, level;
  const CUDA_ARRAY_DESCRIPTOR shape{4, 0, CU_AD_FORMAT_SIGNED_INT32, 1};
  CUDA_OK(cuArrayCreate(&line, &shape));
  CUDA_OK(cuArrayCreate(&other, &shape));
  Ints host{1, 2, 3, 4};
  CUDA_OK(cuMemcpyHtoA(line, 0, host.data(), 16));
  CUDA_OK(cuMemcpyDtoA(other, 0, data, 16));
  CUDA_OK(cuMemcpyAtoA(other, 8, line, 4, 8));
  CUDA_OK(cuMemcpyAtoH(host.data(), other, 0, 16));
  CUDA_OK(cuMemcpyAtoD(data, line, 12, 4));
  EXPECT(host == Ints({7, 3, 2, 3}) && read(data, 2) == Ints({4, 3}));
  EXPECT_CODE(CUDA_ERROR_INVALID_VALUE, cuMemcpyAtoD(data, line, 12, 8));

  CUmipmappedArray mipmap;
  CUDA_ARRAY3D_DESCRIPTOR full{16, 8, 0, CU_AD_FORMAT_HALF, 2};
  CUDA_ARRAY_DESCRIPTOR flat{};
  CUDA_OK(cuMipmappedArrayCreate(&mipmap, &full, 3));
  CUDA_OK(cuMipmappedArrayGetLevel(&level, mipmap, 2));
  CUDA_OK(cuArray3DGetDescriptor(&full, level));
  EXPECT(full.Width == 4 && full.Height == 2 && full.Format == CU_AD_FORMAT_HALF && full.NumChannels == 2);
  CUDA_OK(cuArrayGetDescriptor(&flat, line));
  EXPECT(flat.Width == 4 && flat.Format == shape.Format && flat.NumChannels == 1);
  CUDA_OK(cuMipmappedArrayDestroy(mipmap));
}

void pointers_and_pools(CUcontext context, CUdeviceptr data) {
  CUcontext owner = nullptr;
  CUdeviceptr start = 0;
  size_t bytes = 0;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                 CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void* answers[] = {&owner, &start, &bytes};
  CUDA_OK(cuPointerGetAttributes(3, asked, answers, data + 5));
  EXPECT(owner == context && start == data && bytes == 32, bytes);
  CUDA_OK(cuPointerGetAttributes(1, asked, answers, 64));
  EXPECT(owner == nullptr);

  CUmemoryPool pool, lender = nullptr;
  CUmemPoolProps settings{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0}};
  const CUmemAccessDesc grant{{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemLocation device = grant.location;
  CUmemAccess_flags access;
  CUDA_OK(cuMemPoolCreate(&pool, &settings));
  CUDA_OK(cuMemPoolSetAccess(pool, &grant, 1));
  CUDA_OK(cuMemPoolGetAccess(&access, pool, &device));
  CUDA_OK(cuMemAllocFromPoolAsync(&start, 4, pool, nullptr));
  CUDA_OK(cuPointerGetAttribute(&lender, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, start));
  CUDA_OK(cuCtxSynchronize());
  int* const word = reinterpret_cast<int*>(start);
  *word = 1;
  add<<<1, 1>>>(word, 2);
  CUDA_OK(cuCtxSynchronize());
  EXPECT(*word == 3 && lender == pool && access == grant.flags);
  CUDA_OK(cuMemFreeAsync(start, nullptr));
  CUDA_OK(cuMemPoolDestroy(pool));
}

void launches(CUdeviceptr data) {
  CUfunction function;
  CUstream stream;
  CUDA_OK(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(add)));
  CUDA_OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  int amount = 1;
  void* arguments[] = {&data, &amount};
  CUlaunchAttribute cooperative{CU_LAUNCH_ATTRIBUTE_COOPERATIVE};
  cooperative.value.cooperative = 1;
  CUlaunchConfig config{1 << 20, 1, 1, 2, 1, 1, 0, stream, &cooperative, 1};
  EXPECT_CODE(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, cuLaunchKernelEx(&config, function, arguments, nullptr));
  config.gridDimX = 1;

  CUgraph captured, graph;
  CUstreamCaptureStatus status;
  CUDA_OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CUDA_OK(cuLaunchKernelEx(&config, function, arguments, nullptr));
  CUDA_OK(cuStreamIsCapturing(stream, &status));
  CUDA_OK(cuStreamEndCapture(stream, &captured));
  EXPECT(status == CU_STREAM_CAPTURE_STATUS_ACTIVE);

  CUcontext context;
  CUgraphNode fill, child, kernel, copy;
  CUDA_OK(cuStreamGetCtx(stream, &context));
  CUDA_OK(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS hundreds{data, 0, 100, 4, 4, 1};
  CUDA_KERNEL_NODE_PARAMS launch{function, 1, 1, 1, 1, 1, 1, 0, arguments};
  CUDA_MEMCPY3D box{};
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  box.srcDevice = data;
  box.dstDevice = data + 12;
  box.WidthInBytes = 4;
  box.Height = box.Depth = 1;
  CUDA_OK(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &hundreds, context));
  CUDA_OK(cuGraphAddChildGraphNode(&child, graph, &fill, 1, captured));
  CUDA_OK(cuGraphAddKernelNode(&kernel, graph, &child, 1, &launch));
  CUDA_OK(cuGraphAddMemcpyNode(&copy, graph, &kernel, 1, &box, context));
  CUgraphExec executable;
  CUDA_OK(cuGraphInstantiate(&executable, graph, 0));
  amount = 10;
  CUDA_OK(cuGraphExecKernelNodeSetParams(executable, kernel, &launch));
  CUDA_OK(cuGraphLaunch(executable, stream));
  int called = 0;
  CUDA_OK(cuStreamAddCallback(
      stream, [](CUstream, CUresult result, void* out) { *static_cast<int*>(out) = result + 1; }, &called, 0));
  CUDA_OK(cuStreamSynchronize(stream));
  EXPECT(read(data, 4) == Ints({111, 101, 100, 111}) && called == 1);
  CUDA_OK(cuGraphKernelNodeGetParams(kernel, &launch));
  EXPECT(launch.func == function && *static_cast<int*>(launch.kernelParams[1]) == 1);
}

void entry_points() {
  void* function = nullptr;
  cudaDriverEntryPointQueryResult found;
  CUDA_OK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", &function, 12000, cudaEnableDefault, &found));
  int count = 0;
  EXPECT(found == cudaDriverEntryPointSuccess && reinterpret_cast<CUresult (*)(int*)>(function)(&count) == 0 &&
         count > 0);
  CUdriverProcAddressQueryResult result;
  CUDA_OK(cuGetProcAddress("cuNoSuchThing", &function, 12000, CU_GET_PROC_ADDRESS_DEFAULT, &result));
  EXPECT(function == nullptr && result == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

int main() {
  CUcontext context;
  CUdeviceptr data;
  unsigned flags = 0;
  int active = -1;
  CUDA_OK(cuInit(0));
  CUDA_OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT(active == 0);
  CUDA_OK(cuDevicePrimaryCtxRetain(&context, 0));
  CUDA_OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT(active == 1);
  CUDA_OK(cuCtxSetCurrent(context));
  CUDA_OK(cuMemAlloc_v2(&data, 32));
  copies(context, data);
  pointers_and_pools(context, data);
  launches(data);
  entry_points();
  return wrong_codes;
}
