// Every kind of group ranks, shuffles, votes, reduces and scans over exactly its own threads.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <algorithm>

#include "expect.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 256;
enum { kTile8, kWarp, kTile128, kLabelled, kRuns, kGroups };

struct Results {
  int rank, size, last, any, sum, greatest, inclusive, exclusive;
  int up, down;
  unsigned ballot;
};

__host__ __device__ int value_of(int t) { return t * 41 % 67 - 30; }

template <class Group>
__device__ void collectives(const Group& group, int v, Results& r) {
  r.rank = group.thread_rank(), r.size = group.size();
  r.last = group.shfl(v, group.size() - 1);
  r.any = group.any(v == 36) != 0;
  r.sum = cg::reduce(group, v, cg::plus<int>());
  r.greatest = int(cg::reduce(group, double(v), cg::greater<double>()));
  r.inclusive = cg::inclusive_scan(group, v);
  r.exclusive = cg::exclusive_scan(group, v);
}

template <class Group>
__device__ void lane_collectives(const Group& group, int v, Results& r) {
  collectives(group, v, r);
  r.up = group.shfl_up(make_int3(0, 0, v), 2).z, r.down = group.shfl_down(v, 3), r.ballot = group.ballot(v > 0);
}

__device__ int mirrored(cg::thread_group group, int* staging, int v) {
  staging[group.thread_rank()] = v;
  group.sync();
  v = staging[group.size() - 1 - group.thread_rank()];
  cg::sync(group);
  return v;
}

template <int kKind>
__global__ void exercise(Results* out) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const int t = block.thread_rank(), v = value_of(t);
  Results& r = out[t * kGroups + kKind];
  if constexpr (kKind == kTile8) lane_collectives(cg::tiled_partition<8>(warp), v, r);
  if constexpr (kKind == kWarp) lane_collectives(warp, v, r);
  if constexpr (kKind == kTile128) collectives(cg::tiled_partition<128>(block), v, r);
  if constexpr (kKind == kLabelled) lane_collectives(cg::labeled_partition(warp, t % 3), v, r);
  if constexpr (kKind == kRuns) lane_collectives(cg::tiled_partition(cg::binary_partition(warp, t % 2), 4), v, r);
}

__global__ void mirror(int* values) {
  __shared__ int staged[kThreads];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, values, sizeof staged);
  cg::wait(block);
  const int t = block.thread_rank();
  int value = staged[t ^ 1];
  block.sync();
  value = mirrored(block, staged, value);
  value = mirrored(cg::tiled_partition(block, 16), staged + t / 16 * 16, value);
  const auto warp = cg::tiled_partition<32>(block);
  values[t] = value + 1000 * (warp.meta_group_rank() + 10 * cg::tiled_partition<16>(warp).meta_group_size());
}

int main() {
  std::vector<int> values(kThreads);
  for (int t = 0; t < kThreads; ++t) values[t] = value_of(t);
  Results* out = to_device(std::vector<Results>(kThreads * kGroups));
  int* mirrors = to_device(values);
  const dim3 shape(16, 4, 4);
  for (const auto kernel :
       {exercise<kTile8>, exercise<kWarp>, exercise<kTile128>, exercise<kLabelled>, exercise<kRuns>})
    kernel<<<1, shape>>>(out);
  mirror<<<1, shape>>>(mirrors);
  const auto got = to_host(out, kThreads * kGroups);
  const auto got_mirrors = to_host(mirrors, kThreads);

  for (int t = 0; t < kThreads; ++t) {
    EXPECT(got_mirrors[t] == value_of(t ^ 0xf1) + 1000 * (t / 32 + 20), t, got_mirrors[t]);
    for (int kind = 0; kind < kGroups; ++kind) {
      const auto group_of = [&](int u) {
        const int names[] = {u / 8, u / 32, u / 128, u / 32 * 3 + u % 3, u / 8 * 2 + u % 2};
        return names[kind];
      };
      std::vector<int> members;
      Results want{};
      want.greatest = value_of(t);
      for (int u = 0; u < kThreads; ++u) {
        if (group_of(u) != group_of(t)) continue;
        const int v = value_of(u);
        want.rank += u < t, want.last = v, want.any |= v == 36, want.sum += v,
                            want.greatest = std::max(want.greatest, v);
        want.inclusive += u <= t ? v : 0, want.exclusive += u < t ? v : 0;
        if (kind != kTile128) want.ballot |= unsigned(v > 0) << members.size();
        members.push_back(v);
      }
      want.size = int(members.size());
      if (kind != kTile128) {
        want.up = members[want.rank - (want.rank >= 2 ? 2 : 0)];
        want.down = members[want.rank + (want.rank + 3 < want.size ? 3 : 0)];
      }
      const int *have = &got[t * kGroups + kind].rank, *need = &want.rank;
      for (size_t i = 0; i < sizeof want / sizeof(int); ++i) EXPECT(have[i] == need[i], t, kind, i, have[i], need[i]);
    }
  }
}
