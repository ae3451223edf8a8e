// A kernel that would like more registers than a block of 1,024 threads leaves it still runs with such a block.
#include "expect.h"

constexpr int kLive = 96;
__device__ unsigned launches;  // Other kernels of the source may have variables.

__host__ __device__ unsigned churn(unsigned seed, int rounds) {
  unsigned live[kLive];
#pragma unroll
  for (int i = 0; i < kLive; ++i) live[i] = seed + i;
  for (int round = 0; round < rounds; ++round)
#pragma unroll
    for (int i = 0; i < kLive; ++i) live[i] += live[(i + 1) % kLive] * live[(i + 37) % kLive];
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < kLive; ++i) sum = 31 * sum + live[i];
  return sum;
}

__global__ void hungry(int rounds, unsigned* out) {
  extern __shared__ unsigned staged[];
  staged[15000 + threadIdx.x] = churn(threadIdx.x, rounds);
  __syncthreads();
  out[threadIdx.x] = staged[15000 + (threadIdx.x ^ 1)];
}

__global__ void counting(int rounds, unsigned* out) { out[threadIdx.x] = churn(atomicAdd(&launches, 1), rounds); }

int main() {
  CUDA_OK(cudaFuncSetAttribute(hungry, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  for (const int threads : {1024, 64, 800}) {
    unsigned* out = to_device(std::vector<unsigned>(threads));
    hungry<<<1, threads, 65536>>>(3, out);
    const auto got = to_host(out, threads);
    for (int i = 0; i < threads; ++i) EXPECT(got[i] == churn(i ^ 1, 3), threads, i);
  }

  // A kernel with a variable may be refused, and never counts in a copy of it.
  counting<<<1, 1024>>>(3, to_device(std::vector<unsigned>(1024)));
  const cudaError_t status = cudaGetLastError();
  unsigned counted = 1;
  CUDA_OK(cudaMemcpyFromSymbol(&counted, launches, sizeof counted));
  EXPECT(status == cudaSuccess ? counted == 1024 : status == cudaErrorLaunchOutOfResources && counted == 0, status,
         counted);
}
