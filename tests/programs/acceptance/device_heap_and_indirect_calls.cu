// Objects made with new and malloc in one kernel are used and freed by other threads in the next,
// through virtual functions, function pointers and recursion that differ from thread to thread.
#include "expect.h"

constexpr int kThreads = 48;

__host__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int doubled(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*transforms[2])(int) = {doubled, negated};
__device__ int destroyed;

struct Source {
  __device__ virtual ~Source() { atomicAdd(&destroyed, 1); }
  __device__ virtual int value() const = 0;
};

struct Recursive : Source {
  int depth;
  __device__ explicit Recursive(int depth) : depth(depth) {}
  __device__ int value() const override { return fibonacci(depth); }
};

struct Stored : Source {
  int count, *items;
  __device__ explicit Stored(int count) : count(count), items(static_cast<int*>(malloc(count * sizeof(int)))) {
    for (int i = 0; i < count; ++i) items[i] = 2 * i + 1;
  }
  __device__ ~Stored() override {
    free(items);
    atomicAdd(&destroyed, 1000);
  }
  __device__ int value() const override {
    int sum = 0;
    for (int i = 0; i < count; ++i) sum += items[i];
    return sum;
  }
};

__global__ void create(Source** sources) {
  int t = threadIdx.x;
  if (t % 3)
    sources[t] = new Recursive(t % 11);
  else
    sources[t] = new Stored(t + 1);
}

__global__ void consume(Source** sources, int* out) {
  int i = kThreads - 1 - threadIdx.x;
  out[i] = transforms[i % 2](sources[i]->value());
  delete sources[i];
}

int main() {
  CUDA_OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  Source** sources = to_device(std::vector<Source*>(kThreads));
  int* out = to_device(std::vector<int>(kThreads, -999));
  create<<<1, kThreads>>>(sources);
  consume<<<1, kThreads>>>(sources, out);
  auto got = to_host(out, kThreads);
  for (int t = 0; t < kThreads; ++t) {
    int want = (t % 3 ? fibonacci(t % 11) : (t + 1) * (t + 1)) * (t % 2 ? -1 : 2);
    EXPECT(got[t] == want, t, got[t], want);
  }
  int count = 0;
  CUDA_OK(cudaMemcpyFromSymbol(&count, destroyed, sizeof count));
  EXPECT(count == kThreads + 1000 * (kThreads / 3), count);
}
