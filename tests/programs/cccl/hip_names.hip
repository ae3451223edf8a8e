// hipCUB's and rocThrust's names lead to CUB and Thrust.
#include <thrust/sequence.h>
#include <thrust/system/hip/execution_policy.h>

#include <hipcub/block/block_reduce.hpp>

#include "expect.h"

constexpr int kThreads = 64;

__global__ void largest(const int* in, int* out) {
  using Reduce = hipcub::BlockReduce<int, kThreads, hipcub::BLOCK_REDUCE_WARP_REDUCTIONS>;
  __shared__ Reduce::TempStorage storage;
  const int result = Reduce(storage).Reduce(in[threadIdx.x] % 50, hipcub::Max());
  if (threadIdx.x == 0) *out = result;
}

struct Square {
  __host__ __device__ int operator()(int x) const { return x * x; }
};

int main() {
  int* values = to_device(std::vector<int>(kThreads));
  int* out = to_device(std::vector<int>(2));
  thrust::sequence(thrust::hip::par.on(nullptr), values, values + kThreads);
  largest<<<1, kThreads>>>(values, out);

  using Counter = hipcub::CountingInputIterator<int>;
  const hipcub::TransformInputIterator<int, Square, Counter> squares(Counter(1), Square());
  size_t bytes = 0;
  hipError_t status = hipcub::DeviceReduce::Reduce(nullptr, bytes, squares, out + 1, 100, hipcub::Sum(), 0);
  EXPECT(status == hipSuccess, status);
  char* storage = to_device(std::vector<char>(bytes));
  status = hipcub::DeviceReduce::Reduce(storage, bytes, squares, out + 1, 100, hipcub::Sum(), 0);
  EXPECT(status == hipSuccess, status);

  const std::vector<int> got = to_host(out, 2);
  EXPECT(got[0] == 49 && got[1] == 338350, got[0], got[1]);
}
