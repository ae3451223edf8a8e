// Each kind of bad call gets CUDA's code, has no effect, and lets the program go on.
#include "expect_error.h"

__device__ int table[4];
int not_on_the_device[4];

__global__ void count(int* total) { atomicAdd(total, 1); }
__global__ void __launch_bounds__(64) bounded(int* total) { atomicAdd(total, 1); }
void not_a_kernel() {}

void devices() {
  cudaDeviceProp properties;
  int value = 0;
  size_t size = 0;
  EXPECT_ERROR(cudaErrorInvalidDevice, cudaSetDevice(-1));
  EXPECT_ERROR(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, 99));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGetDeviceProperties(nullptr, 0));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGetDeviceCount(nullptr));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(250), 0));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaDeviceGetLimit(&size, static_cast<cudaLimit>(99)));
  EXPECT_ERROR(cudaErrorPeerAccessUnsupported, cudaDeviceEnablePeerAccess(0, 0));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaSetDeviceFlags(0x4000));
}

void memory() {
  char *device = nullptr, *pinned = nullptr, host[64] = {};
  void* nothing = host;
  CUDA_OK(cudaMalloc(&device, 1 << 22));
  CUDA_OK(cudaMallocHost(&pinned, 64));
  EXPECT_CODE(cudaSuccess, cudaMalloc(&nothing, 0));
  EXPECT(nothing == nullptr);
  EXPECT_CODE(cudaSuccess, cudaMallocManaged(&nothing, 0));
  EXPECT_CODE(cudaSuccess, cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  EXPECT_CODE(cudaSuccess, cudaMemset(nullptr, 0, 0));
  EXPECT_CODE(cudaSuccess, cudaFreeHost(nullptr));
  EXPECT_ERROR(cudaErrorMemoryAllocation, cudaMalloc(&nothing, ~size_t{0}));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMalloc(static_cast<void**>(nullptr), 4));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMallocManaged(&nothing, 4, 0));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaFree(host));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaFree(device + 512));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaFree(pinned));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaFreeHost(device));
  EXPECT_ERROR(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(host));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaHostGetDevicePointer(&nothing, host, 0));

  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemcpy(device + (1 << 22) - 8, host, 64, cudaMemcpyHostToDevice));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemcpy(host, device + (1 << 22) - 8, 64, cudaMemcpyDeviceToHost));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemcpy(host, device, 8, cudaMemcpyHostToDevice));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemcpy(device, host, 8, cudaMemcpyDeviceToHost));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemcpy(nullptr, host, 8, cudaMemcpyHostToDevice));
  EXPECT_CODE(cudaSuccess, cudaMemcpy(device, device + 64, 8, cudaMemcpyHostToDevice));
  EXPECT_CODE(cudaSuccess, cudaMemcpy(device, device + 64, 8, cudaMemcpyDeviceToHost));
  EXPECT_ERROR(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, host, 8, static_cast<cudaMemcpyKind>(7)));
  EXPECT_ERROR(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemset(device + 8, 0, 1 << 22));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemset(host, 0, 8));

  EXPECT_ERROR(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(not_on_the_device, host, 4));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaMemcpyFromSymbol(host, table, 20));
  EXPECT_ERROR(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));

  CUDA_OK(cudaFree(device));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaFree(device));

  std::vector<char> own(1 << 16);
  CUDA_OK(cudaHostRegister(own.data(), own.size(), 0));
  EXPECT_ERROR(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(own.data() + 8192, 4096, 0));
  CUDA_OK(cudaHostUnregister(own.data()));
}

void streams_and_events() {
  cudaStream_t stream;
  cudaEvent_t start, end, untimed;
  float time = 0;
  EXPECT_ERROR(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&stream, 8));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaEventCreateWithFlags(&start, 64));
  EXPECT_ERROR(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
  EXPECT_ERROR(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cudaEventCreate(&start));
  CUDA_OK(cudaEventCreate(&end));
  CUDA_OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  EXPECT_CODE(cudaSuccess, cudaEventQuery(start));
  EXPECT_CODE(cudaSuccess, cudaStreamWaitEvent(stream, start));
  EXPECT_ERROR(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, end));
  CUDA_OK(cudaEventRecord(start, stream));
  CUDA_OK(cudaEventRecord(untimed, stream));
  CUDA_OK(cudaStreamSynchronize(stream));
  EXPECT_ERROR(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, start, untimed));

  const Gate gate(stream);
  CUDA_OK(cudaEventRecord(end, stream));
  EXPECT_CODE(cudaErrorNotReady, cudaStreamQuery(stream));
  EXPECT_CODE(cudaErrorNotReady, cudaStreamQuery(cudaStreamLegacy));
  EXPECT_CODE(cudaErrorNotReady, cudaEventQuery(end));
  EXPECT_CODE(cudaErrorNotReady, cudaEventElapsedTime(&time, start, end));
  EXPECT_CODE(cudaSuccess, cudaGetLastError());
}

void launches() {
  int* total = to_device(std::vector<int>{0});
  void* arguments[] = {&total};
  // CUDA releases differ in which of two codes a bad shape gets.
  for (const dim3 block : {dim3(0), dim3(1025), dim3(1, 1, 65), dim3(33, 32)}) {
    const cudaError_t error = cudaLaunchKernel(count, 1, block, arguments);
    EXPECT(error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue, error);
  }
  for (const dim3 grid : {dim3(1, 0), dim3(1, 65536), dim3(0x80000000U)}) {
    const cudaError_t error = cudaLaunchKernel(count, grid, 1, arguments);
    EXPECT(error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue, error);
  }
  EXPECT_ERROR(cudaErrorInvalidValue, cudaLaunchKernel(bounded, 1, 65, arguments));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaLaunchKernel(count, 1, 1, arguments, 49 * 1024));
  EXPECT_ERROR(cudaErrorInvalidValue,
               cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  const cudaError_t error = cudaLaunchKernel(not_a_kernel, 1, 1, arguments);
  EXPECT(error == cudaErrorInvalidDeviceFunction || error == cudaErrorInvalidResourceHandle, error);
  cudaGetLastError();

  CUDA_OK(cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024));
  count<<<1, 3, 64 * 1024>>>(total);
  bounded<<<1, 64>>>(total);
  EXPECT(to_host(total, 1)[0] == 67);
}

int main() {
  devices();
  memory();
  streams_and_events();
  launches();
  return wrong_codes;
}
