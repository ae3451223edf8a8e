// The twins of kernels.py: the twelve kernels of kernel-bench, and four of the kind that Numba's tutorials have.
#define GLOBAL
#define BENCH(name, ...) \
  extern "C" __global__ void name(const float* a, const float* b, const int* index, float* out, int n)
#define WARP_BENCH BENCH
#include "../kernel-bench/kernels.cuh"

BENCH(grid_stride) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = a[i] + 3.0f * b[i];
}

BENCH(heat) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (0 < x && x < n - 1 && 0 < y && y < n - 1)
    out[y * n + x] = 0.25f * (a[(y - 1) * n + x] + a[(y + 1) * n + x] + a[y * n + x - 1] + a[y * n + x + 1]);
}

BENCH(plain_product) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  out[row * n + column] = sum;
}

BENCH(flat_rows) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n) out[i] = a[i / n * n + i % n] * b[i % n];
}
