// The last error survives successful calls until it is read and belongs to one host thread. Refused
// launches and allocations have no effect, and the program carries on.
#include <cstring>
#include <thread>
#include "expect.h"

__global__ void count_threads(int* count) { atomicAdd(count, 1); }

// CUDA releases differ in which of these two codes a bad launch gets.
void expect_refused_launch(int which) {
  cudaError_t error = cudaGetLastError();
  EXPECT(error == cudaErrorInvalidConfiguration || error == cudaErrorInvalidValue, which, error);
  CUDA_OK(cudaGetLastError());
}

int main() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  int* count = to_device(std::vector<int>{0});

  void* huge = nullptr;
  cudaError_t error = cudaMalloc(&huge, size_t(1) << 60);
  EXPECT(error == cudaErrorMemoryAllocation, error);
  EXPECT(std::strcmp(cudaGetErrorName(error), "cudaErrorMemoryAllocation") == 0);
  count_threads<<<1, 5>>>(count);
  CUDA_OK(cudaDeviceSynchronize());
  CUDA_OK(cudaFree(nullptr));
  std::thread([&] { error = cudaGetLastError(); }).join();
  EXPECT(error == cudaSuccess, error);
  EXPECT(cudaPeekAtLastError() == cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError() == cudaSuccess);

  count_threads<<<1, device.maxThreadsPerBlock + 1>>>(count);
  expect_refused_launch(1);
  count_threads<<<1, dim3(device.maxThreadsPerBlock / 2, 3)>>>(count);
  expect_refused_launch(2);
  count_threads<<<0, 32>>>(count);
  expect_refused_launch(3);
  count_threads<<<1, 32, device.sharedMemPerBlockOptin + 1024>>>(count);
  expect_refused_launch(4);

  int devices = 0;
  CUDA_OK(cudaGetDeviceCount(&devices));
  EXPECT(cudaSetDevice(devices) == cudaErrorInvalidDevice);
  EXPECT(cudaGetLastError() == cudaErrorInvalidDevice);

  count_threads<<<2, 16>>>(count);
  int got = to_host(count, 1)[0];
  EXPECT(got == 5 + 32, got);
}
