// Barriers work inside nested loops with break and continue, under conditions that are the same for
// a whole block but differ between blocks and are known only at run time.
#include "expect.h"

constexpr int kBlock = 96, kBlocks = 4;

__device__ __noinline__ unsigned from_neighbour(unsigned value, int distance) {
  __shared__ unsigned ring[kBlock];
  ring[threadIdx.x] = value;
  __syncthreads();
  unsigned other = ring[(threadIdx.x + distance) % kBlock];
  __syncthreads();
  return other;
}

__global__ void mix(unsigned* data, const int* rounds) {
  int b = blockIdx.x;
  unsigned v = data[b * kBlock + threadIdx.x];
  for (int round = 0; round < rounds[b]; ++round) {
    if ((round + b) % 3 == 2) continue;
    for (int step = 1;; ++step) {
      if (step == 2) continue;
      v = v * 5 + from_neighbour(v, 11 * step);
      if (step > round) break;
      if (b % 2) v ^= from_neighbour(v, 1) >> 3;
    }
    int odd = __syncthreads_count(v & 16);
    v += odd;
    if (round >= 3 && odd % 4 == 0) break;
  }
  data[b * kBlock + threadIdx.x] = v;
}

std::vector<unsigned> mix_on_host(std::vector<unsigned> v, int b, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    if ((round + b) % 3 == 2) continue;
    for (int step = 1;; ++step) {
      if (step == 2) continue;
      auto old = v;
      for (int t = 0; t < kBlock; ++t) v[t] = old[t] * 5 + old[(t + 11 * step) % kBlock];
      if (step > round) break;
      old = v;
      if (b % 2)
        for (int t = 0; t < kBlock; ++t) v[t] ^= old[(t + 1) % kBlock] >> 3;
    }
    int odd = 0;
    for (unsigned x : v) odd += (x & 16) != 0;
    for (unsigned& x : v) x += odd;
    if (round >= 3 && odd % 4 == 0) break;
  }
  return v;
}

int main() {
  std::vector<int> rounds{0, 3, 12, 20};
  std::vector<unsigned> in(kBlocks * kBlock);
  for (unsigned i = 0; i < in.size(); ++i) in[i] = i * i * 2654435761u;
  unsigned* data = to_device(in);
  mix<<<kBlocks, kBlock>>>(data, to_device(rounds));
  for (int b = 0; b < kBlocks; ++b) {
    auto want = mix_on_host({in.begin() + b * kBlock, in.begin() + (b + 1) * kBlock}, b, rounds[b]);
    auto got = to_host(data + b * kBlock, kBlock);
    for (int t = 0; t < kBlock; ++t) EXPECT(got[t] == want[t], b, t, got[t], want[t]);
  }
}
