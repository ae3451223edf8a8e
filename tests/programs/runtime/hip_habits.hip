// A HIP program: its names, launch macro, vector operators, wide lane masks and atomics.
#include <hip/hip_runtime.h>

#include "expect.h"

__device__ float largest = -1;

template <class T, int kFactor>
__global__ void combine(const T* in, T* out, unsigned long long* odd) {
  HIP_DYNAMIC_SHARED(float4, staged)
  const int i = hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x;
  staged[i] = in[i] * kFactor + 1;
  __syncthreads();
  out[i] = -staged[31 - i];
  out[i] /= make_float4(1, 2, 4, 8);
  static_assert(sizeof(__ballot(1)) == 8);
  const auto mask = __ballot(i % 2);
  if (__lane_id() == 0) *odd = mask;
  atomicMax(&largest, __shfl_xor(in[i].x, 1));
}

__global__ void nothing() {}

int main() {
  hipDeviceProp_t properties;
  int processors = 0;
  CUDA_OK(hipGetDeviceProperties(&properties, 0));
  CUDA_OK(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0));
  EXPECT(processors == properties.multiProcessorCount && properties.warpSize == 32);

  float4 *host = nullptr, *in = nullptr, *out = nullptr;
  unsigned long long* odd = nullptr;
  CUDA_OK(hipHostMalloc(&host, 32 * sizeof(float4), hipHostMallocNonCoherent));
  CUDA_OK(hipMalloc(&in, 32 * sizeof(float4)));
  CUDA_OK(hipMalloc(&out, 32 * sizeof(float4)));
  CUDA_OK(hipMallocManaged(&odd, sizeof *odd));
  for (int i = 0; i < 32; ++i) host[i] = make_float4(1, 2, 3, 4) * i;
  hipStream_t stream;
  CUDA_OK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  CUDA_OK(hipMemcpyHtoDAsync(in, host, 32 * sizeof(float4), stream));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(combine<float4, 3>), dim3(1), dim3(32), 32 * sizeof(float4), stream, in, out, odd);
  hipLaunchKernelGGL(nothing, 1, 1, 0, stream);
  CUDA_OK(hipMemcpyWithStream(host, out, 32 * sizeof(float4), hipMemcpyDeviceToHost, stream));
  EXPECT(host[30] == make_float4(-4, -3.5F, -2.5F, -1.625F) && host[31] != host[30], host[30].x, host[30].w);
  EXPECT(*odd == 0xaaaaaaaaULL);
  float most = 0;
  CUDA_OK(hipMemcpyFromSymbol(&most, HIP_SYMBOL(largest), sizeof most));
  EXPECT(most == 31, most);
  EXPECT((make_int2(5, 6) << 1 | 1) == make_int2(11, 13));
  const int2 initialised_as_in_c[] = {{.y = 1}, 2, 3};
  EXPECT(initialised_as_in_c[0].y == 1 && initialised_as_in_c[1].y == 3);

  const hipError_t error = hipMalloc(&in, size_t{1} << 60);
  EXPECT(error == hipErrorOutOfMemory && hipGetLastError() == error);
  EXPECT(strcmp(hipGetErrorName(error), "hipErrorOutOfMemory") == 0);
  EXPECT(strcmp(hipGetErrorName(hipErrorInvalidValue), "hipErrorInvalidValue") == 0);
  CUDA_OK(hipHostFree(host));
}
