// __device__ and __constant__ variables have their initial values, persist between launches, and can be
// reached from the host by symbol, with offsets, or by address.
#include "expect.h"

struct Line {
  short slope;
  double offset;
};

__constant__ int weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ Line line;
__device__ int launches = 40;
__device__ double totals[32];  // Starts as zeros.
__device__ int* launches_pointer = &launches;
namespace other {
static __device__ int launches = 7;
}

__global__ void accumulate() {
  int t = threadIdx.x;
  totals[t] += line.slope * weights[t % 8] + line.offset;
  if (t == 0) *launches_pointer += other::launches;
}

int main() {
  Line host_line{-3, 0.5};
  CUDA_OK(cudaMemcpyToSymbol(line, &host_line, sizeof host_line));
  accumulate<<<1, 32>>>();
  const int patch[2] = {100, 200};
  CUDA_OK(cudaMemcpyToSymbol(weights, patch, sizeof patch, 3 * sizeof(int)));
  CUDA_OK(
      cudaMemcpyToSymbol(other::launches, to_device(std::vector<int>{1000}), sizeof(int), 0, cudaMemcpyDeviceToDevice));
  accumulate<<<1, 32>>>();

  int count = 0;
  CUDA_OK(cudaMemcpyFromSymbol(&count, launches, sizeof count));
  EXPECT(count == 1047, count);
  size_t size = 0;
  CUDA_OK(cudaGetSymbolSize(&size, totals));
  EXPECT(size == 32 * sizeof(double), size);

  void* address = nullptr;
  CUDA_OK(cudaGetSymbolAddress(&address, totals));
  auto got = to_host(static_cast<double*>(address), 32);
  for (int t = 0; t < 32; ++t) {
    int first = t % 8 + 1, second = t % 8 == 3 ? 100 : t % 8 == 4 ? 200 : first;
    EXPECT(got[t] == 1 - 3 * (first + second), t, got[t]);
  }

  double pair[2];
  CUDA_OK(cudaMemset(address, 0, 31 * sizeof(double)));
  CUDA_OK(cudaMemcpyFromSymbol(pair, totals, sizeof pair, 30 * sizeof(double)));
  EXPECT(pair[0] == 0 && pair[1] == -47, pair[0], pair[1]);
  cudaError_t past_end = cudaMemcpyToSymbol(weights, patch, sizeof patch, 7 * sizeof(int));
  EXPECT(past_end == cudaErrorInvalidValue, past_end);
}
