// The NVIDIA driver against a stand-in for its library. The argument names the scenario.
#include <string>

#include "expect.h"

int main(int /*count*/, char** words) {
  void* memory = nullptr;
  CUDA_OK(cudaMallocManaged(&memory, 8192));
  if (words[1] == std::string("prefetch")) {
    CUDA_OK(cudaMemPrefetchAsync(memory, 8192, {cudaMemLocationTypeDevice, 0}, 0, nullptr));
  } else if (words[1] == std::string("properties")) {
    cudaDeviceProp properties;
    CUDA_OK(cudaGetDeviceProperties(&properties, 0));
    std::printf("%d\n", properties.concurrentManagedAccess);
  } else {
    EXPECT(cudaDeviceReset() != cudaSuccess);
  }
}
