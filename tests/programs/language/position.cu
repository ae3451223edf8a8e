// threadIdx and its kin have CUDA's types, so they copy, overload and bind as any uint3 or dim3 does.
#include <type_traits>

#include "expect.h"

static_assert(std::is_same_v<decltype(threadIdx), const uint3> && std::is_same_v<decltype(gridDim), const dim3>);

__device__ int kind(uint3) { return 1; }
__device__ int kind(dim3) { return 2; }
__device__ __noinline__ unsigned member(const uint3& position, int axis) { return (&position.x)[axis]; }
template <class T>
__device__ const T& smaller(const T& a, const T& b) {
  return b < a ? b : a;
}

// Host code may be compiled with such a function, so long as it does not need the value.
__host__ __device__ inline unsigned rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

__global__ void describe(unsigned* out) {
  out += 5 * (blockIdx.z * 6 + rank());
  auto moved = threadIdx;
  moved.y += 10;
  const auto [x, y, z] = blockDim;
  const uint3 chosen = threadIdx.x % 2 ? blockIdx : threadIdx;
  out[0] = moved.x + moved.y;
  out[1] = 100 * x + 10 * y + z;
  out[2] = 10 * chosen.y + chosen.z;
  out[3] = 10 * kind(blockIdx) + kind(gridDim);
  out[4] = 10 * member(threadIdx, blockIdx.z) + smaller(threadIdx.x, gridDim.y);
}

int main() {
  unsigned* out = to_device(std::vector<unsigned>(60));
  describe<<<dim3(1, 1, 2), dim3(3, 2)>>>(out);
  const auto got = to_host(out, 60);
  for (unsigned i = 0; i < 12; ++i) {
    const unsigned x = i % 3, y = i / 3 % 2, z = i / 6;
    const unsigned want[] = {x + y + 10, 321, x % 2 ? z : 10 * y, 12, 10 * (z ? y : x) + (x > 0)};
    for (unsigned k = 0; k < 5; ++k) EXPECT(got[5 * i + k] == want[k], i, k, got[5 * i + k], want[k]);
  }
}
