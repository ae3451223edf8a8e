// Calls a second of common maths functions, with no memory traffic. It builds with nvcc too, for comparison.
#include <algorithm>
#include <cstdio>

constexpr int kBlock = 256, kCalls = 512;

template <class T, class Function>
__global__ void repeat(Function function, T step, T* out) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  T x = T(0.25) + (i % 1000) * step, sum = 0;
  for (int call = 0; call < kCalls; ++call, x += step) sum += function(x);
  out[i] = sum;
}

template <class T, class Function>
void measure(const char* name, Function function) {
  int processors = 0;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  const int blocks = 64 * processors;
  T* out = nullptr;
  cudaMalloc(&out, sizeof(T) * blocks * kBlock);
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float best = INFINITY;
  for (int run = 0; run < 7; ++run) {
    cudaEventRecord(start);
    repeat<<<blocks, kBlock>>>(function, T(1e-3), out);
    cudaEventRecord(stop);
    float milliseconds = 0;
    if (cudaGetLastError() || cudaEventSynchronize(stop) || cudaEventElapsedTime(&milliseconds, start, stop))
      std::exit(1);
    best = std::min(best, milliseconds);
  }
  std::printf("%-8s %9.2f G/s\n", name, 1e-6 * blocks * kBlock * kCalls / best);
  cudaFree(out);
}

#define MEASURE(T, name, ...) measure<T>(#name, [] __device__(T x) { return name(__VA_ARGS__); })

int main() {
  MEASURE(float, expf, x);
  MEASURE(float, exp2f, x);
  MEASURE(float, __expf, x);
  MEASURE(float, logf, x);
  MEASURE(float, log2f, x);
  MEASURE(float, log10f, x);
  MEASURE(float, powf, x, x);
  MEASURE(float, sinf, x);
  MEASURE(float, cosf, x);
  MEASURE(float, tanf, x);
  MEASURE(float, erff, x);
  MEASURE(float, erfcf, x);
  MEASURE(float, tanhf, x);
  MEASURE(float, rsqrtf, x);
  MEASURE(float, sqrtf, x);
  MEASURE(float, atan2f, x, 1 - x);
  MEASURE(float, acosf, x / 2);
  MEASURE(float, cbrtf, x);
  MEASURE(float, log1pf, x);
  MEASURE(float, coshf, x);
  MEASURE(float, fmodf, x, 0.3f);
  MEASURE(double, exp, x);
  MEASURE(double, log, x);
  MEASURE(double, pow, x, x);
  MEASURE(double, sin, x);
  MEASURE(double, rsqrt, x);
  MEASURE(double, atan, x);
  MEASURE(double, tanh, x);
  MEASURE(double, erf, x);
}
