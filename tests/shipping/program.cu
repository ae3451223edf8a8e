// Checks kernels that are launched in each way that --ahead-of-time tells apart. The arguments are the width and the
// height of the blocks that are not constant; a third has the program hold a 2 GiB allocation.
#include <cmath>

#include "expect.h"

__device__ int base = 40;
constexpr int kWidth = 8;

__device__ int reversed_rank() {
  __shared__ int ranks[1024];
  const int threads = blockDim.x * blockDim.y, rank = threadIdx.y * blockDim.x + threadIdx.x;
  ranks[rank] = rank;
  __syncthreads();
  return ranks[threads - 1 - rank];
}

extern "C" __global__ void constant_shape(int* out) { out[reversed_rank()] = base + threadIdx.y; }
extern "C" __global__ void __launch_bounds__(96) bounded(int* out) { out[threadIdx.x] = base + threadIdx.x; }

// The CPU device takes these from SLEEF, which a shipped program must do without.
extern "C" __global__ void library_maths(double* out, double x) {
  x += threadIdx.x;
  out[threadIdx.x] = tan(x) + lgamma(x) + asinh(x) + sinf(float(x) * 0x1p60f);
}

int main(int argc, char** argv) {
  const dim3 given(std::atoi(argv[1]), std::atoi(argv[2]));
  if (void* large = nullptr; argc > 3) CUDA_OK(cudaMalloc(&large, size_t{2} << 30));
  int* out = to_device(std::vector<int>(1024));

  for (const bool is_constant : {true, false}) {
    dim3 block(kWidth, kWidth / 2);
    if (is_constant) constant_shape<<<1, block>>>(out);
    // A launch from elsewhere, which the compiler cannot see.
    void* arguments[] = {&out};
    void (*volatile hidden)(int*) = constant_shape;
    if (!is_constant) CUDA_OK(cudaLaunchKernel(reinterpret_cast<void*>(hidden), 1, block = given, arguments));
    const int threads = block.x * block.y;
    const std::vector<int> found = to_host(out, threads);
    for (int i = 0; i < threads; ++i) EXPECT(found[threads - 1 - i] == 40 + i / int(block.x), i);
  }

  bounded<<<1, given.x>>>(out);
  EXPECT(to_host(out, given.x).back() == 39 + int(given.x));

  double* results = to_device(std::vector<double>(40));
  double start = 1.5;
  void* arguments[] = {&results, &start};
  CUDA_OK(cudaLaunchKernel(reinterpret_cast<void*>(library_maths), 1, 40, arguments));
  for (const double found : to_host(results, 40)) {
    const double wanted = std::tan(start) + std::lgamma(start) + std::asinh(start) + std::sin(start * 0x1p60);
    EXPECT(std::abs(found - wanted) < 1e-6, start, found, wanted);
    ++start;
  }
}
