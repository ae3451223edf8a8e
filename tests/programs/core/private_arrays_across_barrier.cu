// Each of 1024 threads keeps its own 12 KiB array alive across barriers: 12 MiB for one block, more
// than a usual host thread's stack.
#include "expect.h"

constexpr int kBlock = 1024, kWords = 3072, kRounds = 3, kReads = 64;

__host__ __device__ unsigned word(unsigned thread, unsigned i) { return (thread * 8191 + i) * 2654435761u >> 7; }

__global__ void __launch_bounds__(kBlock) walk(unsigned* out) {
  __shared__ unsigned posted[kBlock];
  unsigned mine[kWords];
  for (int i = 0; i < kWords; ++i) mine[i] = word(threadIdx.x, i);
  unsigned state = threadIdx.x;
  for (int round = 0; round < kRounds; ++round) {
    posted[threadIdx.x] = state;
    __syncthreads();
    state = posted[(threadIdx.x + 333) % kBlock];
    for (int i = 0; i < kReads; ++i) state += mine[state % kWords]++;
    __syncthreads();
  }
  out[threadIdx.x] = state;
}

int main() {
  unsigned* out = to_device(std::vector<unsigned>(kBlock));
  walk<<<1, kBlock>>>(out);
  auto got = to_host(out, kBlock);

  std::vector<unsigned> arrays(kBlock * kWords), want(kBlock);
  for (int t = 0; t < kBlock; ++t) {
    want[t] = t;
    for (int i = 0; i < kWords; ++i) arrays[t * kWords + i] = word(t, i);
  }
  for (int round = 0; round < kRounds; ++round) {
    auto posted = want;
    for (int t = 0; t < kBlock; ++t) {
      unsigned state = posted[(t + 333) % kBlock];
      for (int i = 0; i < kReads; ++i) state += arrays[t * kWords + state % kWords]++;
      want[t] = state;
    }
  }
  for (int t = 0; t < kBlock; ++t) EXPECT(got[t] == want[t], t, got[t], want[t]);
}
