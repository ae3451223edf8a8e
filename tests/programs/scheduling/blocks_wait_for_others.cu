// A small grid is resident all at once, so its blocks can wait for one another, for the host, and for another stream.
#include "expect.h"

constexpr int kBlocks = 24, kRounds = 3;

__global__ void rotate(unsigned* arrivals, volatile int* values) {
  for (int round = 0; round < kRounds; ++round) {
    if (threadIdx.x == 0) {
      values[(round + 1) * kBlocks + blockIdx.x] = values[round * kBlocks + (blockIdx.x + 1) % kBlocks] + blockIdx.x;
      __threadfence();
      atomicAdd(arrivals, 1);
      while (atomicAdd(arrivals, 0) < (round + 1) * kBlocks) {
      }
    }
    __syncthreads();
  }
}

// Waits for the flag to reach `from`, and then advances it.
__global__ void advance(volatile int* flag, int from) {
  while (*flag < from) {
  }
  __syncthreads();
  if (threadIdx.x == 0 && *flag == from) *flag = from + 1;
}

int main() {
  std::vector<int> want((kRounds + 1) * kBlocks);
  int* values = to_device(want);
  rotate<<<kBlocks, 64>>>(to_device(std::vector<unsigned>{0}), values);
  for (int i = 0; i < kRounds * kBlocks; ++i)
    want[i + kBlocks] = want[i / kBlocks * kBlocks + (i + 1) % kBlocks] + i % kBlocks;
  EXPECT(to_host(values, want.size()) == want);

  int* mapped = nullptr;
  CUDA_OK(cudaHostAlloc(&mapped, sizeof(int), cudaHostAllocMapped));
  volatile int* flag = mapped;
  *flag = 0;
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (int i = 0; i < 4; ++i) advance<<<1, 40, 0, streams[i]>>>(flag, 4 - i);
  *flag = 1;
  CUDA_OK(cudaStreamSynchronize(streams[0]));
  EXPECT(*flag == 5, *flag);
}
