// A table of shared arrays, a variadic function, and grid-stride loops with and without a barrier after them.
#include <cstdarg>

#include "expect.h"

constexpr int kThreads = 64, kCount = 1000;

__global__ void double_buffer(int* out, int steps) {
  __shared__ int even[kThreads], odd[kThreads];
  int* buffers[2] = {even, odd};
  even[threadIdx.x] = threadIdx.x;
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    buffers[(step + 1) % 2][threadIdx.x] = buffers[step % 2][kThreads - 1 - threadIdx.x] + 1;
    __syncthreads();
  }
  out[threadIdx.x] = buffers[steps % 2][threadIdx.x];
}

__device__ int scaled_sum(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += va_arg(arguments, int);
  const double scale = va_arg(arguments, double);
  va_end(arguments);
  return static_cast<int>(sum * scale);
}

__global__ void variadic(int* out) { out[threadIdx.x] = scaled_sum(3, 1, 20, static_cast<int>(threadIdx.x), 2.0); }

__global__ void running_sums(int* data, int count) {
  int sum = 0;
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < count; i += gridDim.x * blockDim.x) data[i] = sum += i;
  data[first] = -sum;
}

__global__ void total(const int* data, int count, int* out) {
  int sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += data[i];
  __syncthreads();
  atomicAdd(out, sum);
}

int main() {
  int* out = to_device(std::vector<int>(kCount));
  double_buffer<<<1, kThreads>>>(out, 3);
  auto got = to_host(out, kThreads);
  for (int t = 0; t < kThreads; ++t) EXPECT(got[t] == kThreads - 1 - t + 3, t, got[t]);
  variadic<<<1, kThreads>>>(out);
  got = to_host(out, kThreads);
  for (int t = 0; t < kThreads; ++t) EXPECT(got[t] == 2 * (21 + t), t, got[t]);

  constexpr int kGrid = 3 * kThreads;
  std::vector<int> want(kCount), sums(kGrid);
  for (int i = 0; i < kCount; ++i) want[i] = sums[i % kGrid] += i;
  for (int i = 0; i < kGrid; ++i) want[i] = -sums[i];
  running_sums<<<3, kThreads>>>(out, kCount);
  EXPECT(to_host(out, kCount) == want);
  int* sum = to_device(std::vector<int>{0});
  total<<<3, kThreads>>>(out, kCount, sum);
  int expected = 0;
  for (const int value : want) expected += value;
  EXPECT(to_host(sum, 1)[0] == expected);
}
