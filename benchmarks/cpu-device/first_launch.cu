// How long the first launch of each kernel in the file that -DKERNELS names keeps the host waiting, in milliseconds.
#include <chrono>
#include <cstdio>
#include <vector>

struct Case {
  const char* name;
  void (*kernel)(const float*, const float*, const int*, float*, int);
  dim3 block;
  int n;
};
static std::vector<Case> cases;

#define GLOBAL
#define BENCH(name, gx, gy, bx, by, size)                                                 \
  __global__ void name(const float*, const float*, const int*, float*, int);              \
  static bool name##_listed = (cases.push_back({#name, name, dim3(bx, by), size}), true); \
  __global__ void name(const float* a, const float* b, const int* index, float* out, int n)
#define WARP_BENCH BENCH
#include KERNELS

int main() {
  float* buffers[4];
  for (float*& buffer : buffers) cudaMalloc(&buffer, size_t{64} << 20), cudaMemset(buffer, 0, size_t{64} << 20);
  for (const Case& each : cases) {
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    const auto start = std::chrono::steady_clock::now();
    each.kernel<<<1, each.block>>>(buffers[0], buffers[1], reinterpret_cast<int*>(buffers[2]), buffers[3], each.n);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    std::printf("%s %.1f\n", each.name, taken.count());
  }
  return cudaDeviceSynchronize();
}
