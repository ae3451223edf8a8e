// Loops as kernels or, for a C++ compiler, as OpenMP loops: one of arithmetic alone, and short sweeps over data that
// stays in the caches, which show what handing out blocks costs.
#include <cmath>
#include <string>
#include <utility>

#include "timing.h"

#ifdef __CUDACC__
#define BODY __device__ inline
template <auto kBody>
__global__ void each(const float* in, float* out) {
  kBody(in, out, blockIdx.x * blockDim.x + threadIdx.x);
}
template <auto kBody>
void run(const float* in, float* out, int count) {
  each<kBody><<<count / 256, 256>>>(in, out);
  if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess) std::exit(1);
}
#else
#define BODY inline
template <auto kBody>
void run(const float* in, float* out, int count) {
#pragma omp parallel for simd schedule(static)
  for (int i = 0; i < count; ++i) kBody(in, out, i);
}
#endif

template <int kSteps>
BODY float iterate(float x, float y) {
  if constexpr (kSteps == 1)
    return std::fma(x, y, 0.25F);
  else
    return iterate<kSteps / 2>(iterate<kSteps / 2>(x, y), y);
}
BODY void arithmetic(const float* in, float* out, int i) { out[i] = iterate<256>(in[i], 0.5F); }
BODY void smooth(const float* in, float* out, int i) { out[i] = (in[i - 1] + in[i] + in[i + 1]) * (1.0F / 3); }

int main() {
  constexpr int kMost = 1 << 22, kMargin = 1024;
  std::vector<float> storage(2 * (kMost + 2 * kMargin), 1.0F);
  float* in = storage.data() + kMargin - reinterpret_cast<size_t>(storage.data()) / sizeof(float) % 16;
  float* out = in + kMost + kMargin + 512;
  report("arithmetic", 9, 2, [&] { run<arithmetic>(in, out, kMost); });
  for (int count = 1 << 14; count <= kMost; count *= 4) {
    report(("sweep_" + std::to_string(count >> 10) + "k").c_str(), 15, 20, [&] {
      run<smooth>(in, out, count);
      std::swap(in, out);
    });
  }
}
