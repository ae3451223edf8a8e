// Cooperative groups: nested tiles, partitions by label, coalesced groups, reductions and scans.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <algorithm>
#include "expect.h"
namespace cg = cooperative_groups;

constexpr int kThreads = 96;
enum { kRanks, kWarpSum, kTileMax, kScan, kRotated, kLabelSum, kMirrored, kResults };

__host__ __device__ int value_of(int t) { return t * 29 % 53 - 20; }

__global__ void groups(int* out, int* tickets, int* next_ticket) {
  __shared__ int staged[kThreads];
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto eight = cg::tiled_partition<8>(warp);
  int t = block.thread_rank(), v = value_of(t), *r = out + t * kResults;
  r[kRanks] = 100 * warp.meta_group_rank() + 10 * eight.meta_group_rank() + eight.thread_rank();
  r[kWarpSum] = cg::reduce(warp, v, cg::plus<int>());
  r[kTileMax] = cg::reduce(eight, float(v), cg::greater<float>());
  r[kScan] = cg::exclusive_scan(eight, v);
  r[kRotated] = eight.shfl(v, (eight.thread_rank() + 1) % 8);
  r[kLabelSum] = cg::reduce(cg::labeled_partition(warp, t % 5), v, cg::plus<int>());
  staged[t] = v;
  block.sync();
  r[kMirrored] = staged[block.size() - 1 - t];
  if (v > 0) {  // However these threads are grouped, their tickets must be distinct and dense.
    cg::coalesced_group active = cg::coalesced_threads();
    int first = active.thread_rank() == 0 ? atomicAdd(next_ticket, active.size()) : 0;
    tickets[active.shfl(first, 0) + active.thread_rank()] = t;
  }
}

int main() {
  int* out = to_device(std::vector<int>(kThreads * kResults));
  int *tickets = to_device(std::vector<int>(kThreads, -1)), *next_ticket = to_device(std::vector<int>{0});
  groups<<<1, dim3(12, 8)>>>(out, tickets, next_ticket);
  auto got = to_host(out, kThreads * kResults);
  std::vector<int> positive;
  for (int t = 0; t < kThreads; ++t) {
    int want[kResults] = {100 * (t / 32) + 10 * (t % 32 / 8) + t % 8, 0, value_of(t)};
    want[kRotated] = value_of(t / 8 * 8 + (t + 1) % 8);
    want[kMirrored] = value_of(kThreads - 1 - t);
    for (int u = t / 32 * 32; u < t / 32 * 32 + 32; ++u) {
      want[kWarpSum] += value_of(u);
      if (u % 5 == t % 5) want[kLabelSum] += value_of(u);
      if (u / 8 == t / 8) want[kTileMax] = std::max(want[kTileMax], value_of(u));
      if (u / 8 == t / 8 && u < t) want[kScan] += value_of(u);
    }
    for (int k = 0; k < kResults; ++k) EXPECT(got[t * kResults + k] == want[k], t, k, got[t * kResults + k], want[k]);
    if (value_of(t) > 0) positive.push_back(t);
  }
  int issued = to_host(next_ticket, 1)[0];
  EXPECT(issued == int(positive.size()), issued, positive.size());
  auto holders = to_host(tickets, issued);
  std::sort(holders.begin(), holders.end());
  EXPECT(holders == positive);
}
