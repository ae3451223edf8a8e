// Atomics of each scope and ordering, which NVIDIA's back end lowers by itself.
#include "expect.h"

__global__ void count(int* numbers, float* sum, unsigned long long* wide) {
  atomicAdd_system(&numbers[0], 2);
  atomicSub_system(&numbers[1], 3);
  atomicMax_system(&numbers[2], static_cast<int>(threadIdx.x));
  atomicOr_block(&numbers[3], 1 << threadIdx.x % 8);
  __atomic_fetch_add(&numbers[4], 1, __ATOMIC_ACQ_REL);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  atomicAdd_system(sum, 0.5f);
  atomicAdd_system(wide, 1ull << 33);
}

int main() {
  int* numbers = to_device(std::vector<int>(5));
  float* sum = to_device(std::vector<float>(1));
  unsigned long long* wide = to_device(std::vector<unsigned long long>(1));
  count<<<1, 64>>>(numbers, sum, wide);
  EXPECT(to_host(numbers, 5) == (std::vector<int>{128, -192, 63, 255, 64}));
  EXPECT(to_host(sum, 1)[0] == 32 && to_host(wide, 1)[0] == 1ull << 39);

  // The same on memory that may lie across a bus.
  struct Totals {
    int numbers[5];
    float sum;
    unsigned long long wide;
  }* managed;
  CUDA_OK(cudaMallocManaged(&managed, sizeof(Totals)));
  *managed = {};
  count<<<1, 64>>>(managed->numbers, &managed->sum, &managed->wide);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(std::vector(managed->numbers, managed->numbers + 5) == to_host(numbers, 5));
  EXPECT(managed->sum == 32 && managed->wide == 1ull << 39);
}
