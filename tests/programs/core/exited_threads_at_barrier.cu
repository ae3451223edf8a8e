// Threads that have returned count as arrived at a barrier, and each survivor keeps its own index.
#include <algorithm>
#include "expect.h"

constexpr int kBlock = 128;

// The last block loses a whole warp and part of another before the barrier.
__global__ void reverse_tiles(const int* in, int* out, int n) {
  __shared__ int tile[kBlock];
  int base = blockIdx.x * kBlock, t = threadIdx.x;
  if (base + t >= n) return;
  tile[t] = in[base + t];
  __syncthreads();
  out[base + t] = tile[min(kBlock, n - base) - 1 - t];
}

// Half of the threads leave in every round, lowest first, so thread 0 is the first to go.
__global__ void retiring_sum(const int* in, int* out) {
  __shared__ int part[kBlock];
  int rank = kBlock - 1 - threadIdx.x;
  part[rank] = in[blockIdx.x * kBlock + threadIdx.x];
  __syncthreads();
  for (int live = kBlock / 2; live > 0; live /= 2) {
    if (rank >= live) return;
    part[rank] += part[rank + live];
    __syncthreads();
  }
  out[2 * blockIdx.x] = part[0];
  out[2 * blockIdx.x + 1] = threadIdx.x;
}

int main() {
  const int n = 2 * kBlock + 75;
  std::vector<int> in(n);
  for (int i = 0; i < n; ++i) in[i] = i * i + 1;
  int *d_in = to_device(in), *d_out = to_device(std::vector<int>(3 * kBlock, -1));

  reverse_tiles<<<3, kBlock>>>(d_in, d_out, n);
  auto got = to_host(d_out, 3 * kBlock);
  for (int i = 0; i < 3 * kBlock; ++i) {
    int base = i / kBlock * kBlock, end = std::min(base + kBlock, n);
    int want = i < n ? in[end - 1 - (i - base)] : -1;
    EXPECT(got[i] == want, i, got[i], want);
  }

  retiring_sum<<<2, kBlock>>>(d_in, d_out);
  got = to_host(d_out, 4);
  for (int b = 0; b < 2; ++b) {
    int want = 0;
    for (int t = 0; t < kBlock; ++t) want += in[b * kBlock + t];
    EXPECT(got[2 * b] == want, b, got[2 * b], want);
    EXPECT(got[2 * b + 1] == kBlock - 1, b, got[2 * b + 1]);
  }
}
