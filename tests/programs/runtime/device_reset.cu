// A reset frees the device's memory, and gives variables and limits their first state again. A kernel's setting stays.
#include "expect_error.h"

__device__ int counter = 10;
__global__ void bump(int* copy) { *copy = ++counter; }

int main() {
  for (int life = 0; life < 3; ++life) {
    cudaFuncAttributes attributes;
    size_t heap = 0;
    CUDA_OK(cudaFuncGetAttributes(&attributes, bump));
    CUDA_OK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    EXPECT(attributes.maxDynamicSharedSizeBytes == (life ? 60000 : 48 << 10) && heap == 8 << 20,
           attributes.maxDynamicSharedSizeBytes, heap);
    EXPECT(attributes.ptxVersion == 80, attributes.ptxVersion);
    CUDA_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    CUDA_OK(cudaFuncSetAttribute(bump, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));

    int* copy = to_device(std::vector<int>{0});
    cudaEvent_t event;
    CUDA_OK(cudaEventCreate(&event));
    bump<<<1, 1, 0, cudaStreamPerThread>>>(copy);
    EXPECT(to_host(copy, 1)[0] == 11);
    linger(cudaStreamPerThread);
    bump<<<1, 1, 0, cudaStreamPerThread>>>(copy);
    CUDA_OK(cudaEventRecord(event));
    CUDA_OK(cudaDeviceReset());
    EXPECT_ERROR(cudaErrorInvalidValue, cudaFree(copy));
  }
  return wrong_codes;
}
