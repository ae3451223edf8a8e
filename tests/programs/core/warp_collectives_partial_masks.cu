// Shuffles, votes, matches and reductions honour masks and widths, also under divergence and in the
// short last warp of a three-dimensional block, whose threads form warps in x, y, z order.
#include <algorithm>
#include "expect.h"

constexpr int kThreads = 8 * 3 * 3;  // Two warps and eight threads.
enum { kIndexed, kUp, kDown, kXor, kBallot, kVotes, kMatch, kSum, kMin, kDivergent, kResults };

__host__ __device__ int value_of(int t) { return (t * 37 + 11) % 101 - 50; }

__global__ void collectives(int* out) {
  int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  int lane = t % warpSize, v = value_of(t), *r = out + t * kResults;
  unsigned all = t < 64 ? 0xffffffffu : 0xffu;
  r[kIndexed] = __shfl_sync(all, v, 13, 8);  // The source lane is taken modulo the width.
  r[kUp] = __shfl_up_sync(all, v, 3, 8);
  r[kDown] = int(2 * __shfl_down_sync(all, v + 0.5, 1, 4));
  r[kXor] = __shfl_xor_sync(all, v * (1ll << 33), 5) / (1ll << 33);
  r[kBallot] = __ballot_sync(all, v > 0);
  r[kVotes] = 2 * !!__any_sync(all, t == 40) + !!__all_sync(all, t != 70);
  r[kMatch] = __match_any_sync(all, v & 3);
  unsigned thirds = __ballot_sync(all, lane % 3 == 0);
  if (lane % 3 == 0) {
    r[kDivergent] = __shfl_sync(thirds, v, 6);
    r[kSum] = __reduce_add_sync(thirds, v);
    r[kMin] = __reduce_min_sync(thirds, v);
  } else {
    r[kDivergent] = __shfl_sync(all & ~thirds, -v, 1);
    r[kSum] = __reduce_add_sync(all & ~thirds, v);
    r[kMin] = __reduce_min_sync(all & ~thirds, v);
  }
}

int main() {
  int* out = to_device(std::vector<int>(kThreads * kResults, -999));
  collectives<<<1, dim3(8, 3, 3)>>>(out);
  auto got = to_host(out, kThreads * kResults);
  for (int t = 0; t < kThreads; ++t) {
    int lane = t % 32, first = t - lane, want[kResults] = {};
    want[kIndexed] = value_of(t / 8 * 8 + 5);
    want[kUp] = value_of(t % 8 >= 3 ? t - 3 : t);
    want[kDown] = 2 * value_of(t % 4 < 3 ? t + 1 : t) + 1;
    want[kXor] = value_of(t ^ 5);
    want[kVotes] = 2 * (first == 32) + (first != 64);
    want[kDivergent] = lane % 3 == 0 ? value_of(first + 6) : -value_of(first + 1);
    want[kMin] = value_of(t);
    for (int l = 0; l < std::min(32, kThreads - first); ++l) {
      int v = value_of(first + l);
      if (v > 0) want[kBallot] |= 1u << l;
      if ((v & 3) == (value_of(t) & 3)) want[kMatch] |= 1u << l;
      if ((l % 3 == 0) != (lane % 3 == 0)) continue;
      want[kSum] += v;
      want[kMin] = std::min(want[kMin], v);
    }
    for (int k = 0; k < kResults; ++k) EXPECT(got[t * kResults + k] == want[k], t, k, got[t * kResults + k], want[k]);
  }
}
