// A loop that waits for another thread lets it run, however the awaited value reaches the loop's condition.
#include "expect.h"

constexpr int kThreads = 64, kBlocks = 5;

__global__ void through_a_barrier(int* arrived) {
  if (threadIdx.x == 0) atomicAdd(arrived, 1);
  while (__syncthreads_or(*static_cast<volatile int*>(arrived) < kBlocks)) {
  }
}

__global__ void through_memory(int* flag) {
  __shared__ int seen[32];
  if (threadIdx.x == kThreads - 1) atomicExch(flag, 1);
  if (threadIdx.x >= 32) return;
  do {
    __syncwarp();
    seen[threadIdx.x] = atomicAdd(flag, 0);
    __syncwarp();
  } while (!seen[0]);
}

__global__ void behind_a_fence(int* flag) {
  if (threadIdx.x == kThreads - 1) atomicExch(flag, 1);
  if (threadIdx.x == 0)
    while (*flag == 0) __threadfence();
}

int main() {
  int* flags = to_device(std::vector<int>(3));
  through_a_barrier<<<kBlocks, kThreads>>>(flags);
  through_memory<<<1, kThreads>>>(flags + 1);
  behind_a_fence<<<1, kThreads>>>(flags + 2);
  EXPECT(to_host(flags, 3) == (std::vector<int>{kBlocks, 1, 1}));
}
