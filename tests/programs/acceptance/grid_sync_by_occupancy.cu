// The largest grid that the occupancy API allows can synchronise as a whole, and a cooperative launch
// with one block more is refused.
#include <cooperative_groups.h>
#include "expect.h"

constexpr int kBlock = 64, kRounds = 6;

__global__ void exchange(unsigned* from, unsigned* to) {
  auto grid = cooperative_groups::this_grid();
  unsigned n = grid.size(), i = grid.thread_rank();
  for (int round = 0; round < kRounds; ++round) {
    to[i] = 3 * from[n - 1 - i] + from[(i + kBlock + round) % n];
    grid.sync();
    unsigned* written = to;
    to = from;
    from = written;
  }
}

int main() {
  int supported = 0, processors = 0, per_processor = 0;
  CUDA_OK(cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0));
  CUDA_OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, exchange, kBlock, 0));
  EXPECT(supported && processors > 0 && per_processor > 0, supported, processors, per_processor);

  const int blocks = processors * per_processor, n = blocks * kBlock;
  std::vector<unsigned> want(n);
  for (int i = 0; i < n; ++i) want[i] = i * 2654435761u >> 5;
  unsigned *from = to_device(want), *to = to_device(std::vector<unsigned>(n));
  void* arguments[] = {&from, &to};
  CUDA_OK(cudaLaunchCooperativeKernel(exchange, blocks, kBlock, arguments));
  auto got = to_host(from, n);  // An even number of rounds ends where it began.
  for (int round = 0; round < kRounds; ++round) {
    auto old = want;
    for (int i = 0; i < n; ++i) want[i] = 3 * old[n - 1 - i] + old[(i + kBlock + round) % n];
  }
  for (int i = 0; i < n; ++i) EXPECT(got[i] == want[i], i, got[i], want[i]);

  cudaError_t error = cudaLaunchCooperativeKernel(exchange, blocks + 1, kBlock, arguments);
  EXPECT(error == cudaErrorCooperativeLaunchTooLarge, error);
}
