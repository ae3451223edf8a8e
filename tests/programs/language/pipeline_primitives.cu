// Asynchronous copies are there after a wait for their group, or for a barrier that they arrive at.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <numeric>

#include "expect.h"

constexpr int kThreads = 64;

__global__ void stage(const int4* in, int* out) {
  __shared__ int4 quads[kThreads];
  __shared__ int singles[kThreads];
  __shared__ __mbarrier_t barrier;
  const int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, kThreads);
  __syncthreads();
  __pipeline_memcpy_async(&quads[t], &in[t], sizeof(int4), sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __pipeline_memcpy_async(&singles[t], &in[t].y, sizeof(int));
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {
  }
  out[t] = quads[t].z + quads[t].w + 1000 * singles[kThreads - 1 - t];
}

int main() {
  std::vector<int> numbers(4 * kThreads);
  std::iota(numbers.begin(), numbers.end(), 0);
  int* out = to_device(numbers);
  stage<<<1, kThreads>>>(reinterpret_cast<int4*>(to_device(numbers)), out);
  const auto got = to_host(out, kThreads);
  for (int t = 0; t < kThreads; ++t) EXPECT(got[t] == 4 * t + 2 + 1000 * (4 * (kThreads - 1 - t) + 1), t, got[t]);
}
