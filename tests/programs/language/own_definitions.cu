// Programs define functions that older CUDA lacked, and operators on vectors. Theirs are the ones that are called.
#include "cases.h"

#if __CUDA_ARCH__ < 600  // True on the host.
__device__ double atomicAdd(double* address, double value) { return *address += value; }
#endif
inline int max(int, int) { return 7; }
__device__ double __shfl_down(double value, unsigned delta) { return value + delta; }
__device__ float atomicMax(float* address, float value) { return *address = fmaxf(*address, value); }
template <class T>
__device__ T __ldg(const T* address) {
  return *address + 1;
}
__host__ __device__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ int mul24(int, int) { return 24; }
__device__ float mad(float a, float b, float c) { return a * b - c; }  // OpenCL has one too.
constexpr int mulhi = 5;

__global__ void evaluate(float one, Outcomes* out) {
  int count = 0;
  const float constant = one;
  SAME(__shfl_down(2.0 * one, 3u), 5);
  SAME(__ldg(&constant), 2);
  SAME((make_float2(one, 2) + make_float2(3, 4)).y, 6);
  SAME(atomicMax(&one, 3), 3);
  SAME(max(int(one), 2), 3);
  SAME(mad(constant, 5, 2), 3);
  // Old names of intrinsics are there only for a program that has none of its own.
  SAME(mul24(2, 3) + mulhi, 29);
  SAME(saturate(one) + int_as_float(0x40000000) + umul24(2, 3), 9);
  out->count = count;
}

int main() {
  check_kernel(evaluate);
  EXPECT(max(1, 2) == 7);
}
