// The host and the device share one copy of a __managed__ variable.
#include <cstdint>

#include "expect.h"

struct alignas(64) Totals {
  double sum;
  int counts[4];
};

__managed__ int seed = 7;
__device__ __managed__ Totals totals;
static __managed__ float weights[3] = {0.5f, 1.5f, 2.5f};

__host__ __device__ int& chosen(bool first) { return first ? seed : totals.counts[3]; }

__global__ void tally(const int* same_as_seed) {
  atomicAdd(&totals.sum, weights[threadIdx.x % 3] * seed);
  atomicAdd(&totals.counts[threadIdx.x % 2], same_as_seed == &seed);
  if (threadIdx.x == 0) chosen(false) = 42;
}

int main() {
  EXPECT(seed == 7 && weights[2] == 2.5f && totals.sum == 0);
  EXPECT(reinterpret_cast<std::uintptr_t>(&totals) % 64 == 0);
  chosen(true) = 2;
  weights[0] = 1;
  tally<<<1, 6>>>(&seed);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(totals.sum == 20, totals.sum);
  EXPECT(totals.counts[0] == 3 && totals.counts[1] == 3 && totals.counts[3] == 42);

  const int five = 5;
  CUDA_OK(cudaMemcpyToSymbol(seed, &five, sizeof five));
  EXPECT(seed == 5, seed);
}
