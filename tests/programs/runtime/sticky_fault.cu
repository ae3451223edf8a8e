// After a kernel's fault every call that needs the device fails alike, until the device is reset.
#include "expect_error.h"

__device__ int runs = 5;
__global__ void store(int* address) { *address = ++runs; }

int main() {
  int* good = to_device(std::vector<int>{0});
  cudaStream_t stream;
  CUDA_OK(cudaStreamCreate(&stream));
  store<<<1, 1>>>(good);
  store<<<1, 1>>>(reinterpret_cast<int*>(16));
  EXPECT_ERROR(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  EXPECT_CODE(cudaSuccess, cudaGetLastError());

  int value = 0;
  void* more = nullptr;
  EXPECT_ERROR(cudaErrorIllegalAddress, cudaMalloc(&more, 4));
  EXPECT_ERROR(cudaErrorIllegalAddress, cudaMemcpy(&value, good, 4, cudaMemcpyDeviceToHost));
  EXPECT_ERROR(cudaErrorIllegalAddress, cudaStreamQuery(stream));
  EXPECT_ERROR(cudaErrorIllegalAddress, cudaFree(good));
  store<<<1, 1, 0, stream>>>(good);
  EXPECT_CODE(cudaErrorIllegalAddress, cudaGetLastError());
  std::thread([&] { EXPECT_ERROR(cudaErrorIllegalAddress, cudaDeviceSynchronize()); }).join();
  EXPECT_CODE(cudaSuccess, cudaGetDeviceCount(&value));
  EXPECT_CODE(cudaSuccess, cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));

  EXPECT_CODE(cudaSuccess, cudaDeviceReset());
  // NVIDIA's driver may refuse the process a new context after a fault.
  const cudaError_t restarted = cudaMalloc(&good, sizeof(int));
  if (restarted == cudaErrorDevicesUnavailable) return wrong_codes;
  CUDA_OK(restarted);
  store<<<1, 1>>>(good);
  EXPECT(to_host(good, 1)[0] == 6);
  return wrong_codes;
}
