// flags: -rdc=true
// Work that kernels launch runs in stream order, each piece with all of its descendants, and tail launches come last.
// A refused launch is an error of the launching thread alone.
#include "expect.h"

struct Digit {
  char padding;
  double value;
};

__device__ long long number;
__device__ int errors[64];

template <class T>
static __global__ void append(bool twice, Digit digit, T) {
  for (int i = 0; i <= twice; ++i) number = number * 10 + int(digit.value);
}

__device__ void append_later(int digit, cudaStream_t stream = 0, bool twice = false) {
  append<<<1, 1, 0, stream>>>(twice, Digit{0, double(digit)}, short());
}

__global__ void middle() {
  append_later(3, cudaStreamTailLaunch);
  append_later(2, 0, true);
}

__global__ void root() {
  append_later(5, cudaStreamTailLaunch);
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  append_later(1, first);
  middle<<<1, 1, 0, first>>>();
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  append_later(4, second);
  cudaEventDestroy(event);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}

__global__ void count_down(int* count, int left) {
  ++*count;
  if (left > 1) count_down<<<1, 1, 0, cudaStreamTailLaunch>>>(count, left - 1);
}

__global__ void add_through_shared(int* count) {
  extern __shared__ int ones[];
  ones[threadIdx.y] = 1;
  __syncthreads();
  atomicAdd(count, ones[0]);
}

__global__ void fan_out(int* count) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  add_through_shared<<<2, dim3(1, t % 4 ? 3 : 2000), 3 * sizeof(int), cudaStreamFireAndForget>>>(count);
  errors[t] = cudaGetLastError() != cudaSuccess;
  errors[t] += 2 * (cudaGetLastError() != cudaSuccess);
}

// Built by nvcc 13.0, this fails: on an H100 its cudaMemsetAsync in a kernel succeeds and writes zeros for any value.
__global__ void fill_and_copy(int* data) {
  cudaMemsetAsync(data, 1, sizeof(int));
  cudaMemcpyAsync(data + 1, data, sizeof(int), cudaMemcpyDeviceToDevice);
}

int main() {
  root<<<1, 1>>>();
  long long got = 0;
  CUDA_OK(cudaMemcpyFromSymbol(&got, number, sizeof got));
  EXPECT(got == 122345, got);

  int* data = to_device(std::vector<int>(4));
  count_down<<<1, 1>>>(data, 500);
  fan_out<<<2, 32>>>(data + 1);
  fill_and_copy<<<1, 1>>>(data + 2);
  const std::vector<int> results = to_host(data, 4);
  EXPECT(results == (std::vector<int>{500, 48 * 6, 0x01010101, 0x01010101}), results[0], results[1], results[3]);
  int seen[64];
  CUDA_OK(cudaMemcpyFromSymbol(seen, errors, sizeof seen));
  for (int t = 0; t < 64; ++t) EXPECT(seen[t] == (t % 4 == 0), t, seen[t]);
}
