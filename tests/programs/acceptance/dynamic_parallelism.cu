// flags: -rdc=true -lcudadevrt
// Kernels launch kernels recursively. A child sees what its parent wrote, a tail launch sees what the
// children wrote, and the host waits for all of them.
#include "expect.h"

constexpr int kLeaf = 32, kCount = 8 * kLeaf;
__device__ int failed_launches;

__global__ void descend(int* data, int count) {
  data[threadIdx.x] = data[threadIdx.x] * 2 + threadIdx.x;
  __syncthreads();
  if (count == kLeaf || threadIdx.x >= 2) return;
  int half = count / 2;
  descend<<<1, half, 0, cudaStreamFireAndForget>>>(data + threadIdx.x * half, half);
  if (cudaGetLastError() != cudaSuccess) atomicAdd(&failed_launches, 1);
}

__global__ void add_up(const int* data, int* total) { atomicAdd(total, data[threadIdx.x]); }

__global__ void root(int* data, int* total) {
  descend<<<1, kCount>>>(data, kCount);
  add_up<<<1, kCount, 0, cudaStreamTailLaunch>>>(data, total);
}

int main() {
  int *data = to_device(std::vector<int>(kCount, 1)), *total = to_device(std::vector<int>{0});
  root<<<1, 1>>>(data, total);
  auto got = to_host(data, kCount);
  int failures = -1, sum = 0;
  CUDA_OK(cudaMemcpyFromSymbol(&failures, failed_launches, sizeof failures));
  EXPECT(failures == 0, failures);
  for (int i = 0; i < kCount; ++i) {
    int want = 1;
    for (int count = kCount; count >= kLeaf; count /= 2) want = want * 2 + i % count;
    EXPECT(got[i] == want, i, got[i], want);
    sum += want;
  }
  int got_sum = to_host(total, 1)[0];
  EXPECT(got_sum == sum, got_sum, sum);
}
