// A single-pass prefix sum: each block waits for totals that earlier blocks publish with __threadfence.
// Tiles are taken from a counter, so a block only ever waits for one that has started.
#include "expect.h"

constexpr int kBlock = 64, kTiles = 300;
enum Status { kNothing, kOwnTotal, kRunningTotal };
struct Tile {
  int status, own_total, running_total;
};

__device__ void publish(Tile* tile, volatile int* field, int value, Status status) {
  *field = value;
  __threadfence();
  atomicExch(&tile->status, status);
}

__device__ int look_back(Tile* tiles, int tile) {
  int sum = 0;
  for (int i = tile - 1; i >= 0; --i) {
    int status;
    while ((status = atomicAdd(&tiles[i].status, 0)) == kNothing) {
    }
    __threadfence();
    volatile Tile& earlier = tiles[i];
    if (status == kRunningTotal) return sum + earlier.running_total;
    sum += earlier.own_total;
  }
  return sum;
}

__global__ void inclusive_scan(int* data, Tile* tiles, int* next_tile) {
  __shared__ int values[kBlock], tile, before;
  int t = threadIdx.x;
  if (t == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();
  int sum = data[tile * kBlock + t];
  for (int step = 1; step < kBlock; step *= 2) {
    values[t] = sum;
    __syncthreads();
    if (t >= step) sum += values[t - step];
    __syncthreads();
  }
  if (t == kBlock - 1) {
    Tile* mine = tiles + tile;
    publish(mine, &mine->own_total, sum, kOwnTotal);
    before = look_back(tiles, tile);
    publish(mine, &mine->running_total, before + sum, kRunningTotal);
  }
  __syncthreads();
  data[tile * kBlock + t] = before + sum;
}

int main() {
  const int n = kBlock * kTiles;
  std::vector<int> in(n);
  for (int i = 0; i < n; ++i) in[i] = i * 7919 % 113 - 40;
  int* data = to_device(in);
  inclusive_scan<<<kTiles, kBlock>>>(data, to_device(std::vector<Tile>(kTiles)), to_device(std::vector<int>{0}));
  auto got = to_host(data, n);
  for (int i = 0, want = 0; i < n; ++i) {
    want += in[i];
    EXPECT(got[i] == want, i, got[i], want);
  }
}
