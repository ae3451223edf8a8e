// Cooperative grids synchronize, launch after launch and on two streams at once. Any other grid says that it cannot.
#include <cooperative_groups.h>

#include "expect.h"

constexpr int kBlock = 48, kRounds = 8;

__global__ void rotate(int* values) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int round = 0; round < kRounds; ++round) {
    const int taken = values[(grid.thread_rank() + kBlock + 1) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = taken + grid.is_valid();
    cooperative_groups::sync(grid);
  }
}

__global__ void ask(int* valid) { *valid = cooperative_groups::this_grid().is_valid(); }

int main() {
  int blocks = 0;
  CUDA_OK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
  const int count = blocks * kBlock, launches = 3;
  std::vector<int> start(count);
  for (int i = 0; i < count; ++i) start[i] = 100 * i;
  int* values[] = {to_device(start), to_device(start)};
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) CUDA_OK(cudaStreamCreate(&stream));
  for (int launch = 0; launch < 2 * launches; ++launch) {
    void* arguments[] = {&values[launch % 2]};
    CUDA_OK(cudaLaunchCooperativeKernel(rotate, blocks, dim3(kBlock / 2, 2), arguments, 0, streams[launch % 2]));
  }
  for (const int* device : values) {
    const auto got = to_host(device, count);
    const int steps = launches * kRounds;
    for (int i = 0; i < count; ++i) EXPECT(got[i] == start[(i + steps * (kBlock + 1)) % count] + steps, i, got[i]);
  }

  ask<<<1, 1>>>(values[0]);
  EXPECT(to_host(values[0], 1)[0] == 0);
  rotate<<<blocks, kBlock>>>(values[0]);
  EXPECT(cudaDeviceSynchronize() != cudaSuccess);
}
