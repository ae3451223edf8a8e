// Kernels and variables with no name outside their file are found from the host, and odd arguments reach them whole.
#include "expect.h"

static __device__ int counter = 3;
static __constant__ int table[2];
namespace {
__device__ int hidden = 4;
struct Tag {
  int value;
};
__global__ void unnamed(int* out) { out[0] = hidden + table[1]; }
}  // namespace

static __global__ void file_local(int* out, Tag tag) { out[1] = ++counter + tag.value; }

template <class F>
__global__ void apply(int* out, F f) {
  *out = f();
}

__global__ void odd(int* out, char c, long double x, __int128 big, bool flag) {
  out[4] = c + static_cast<int>(2 * x) + static_cast<int>(big >> 64) + flag;
}

// A launch from a static constructor finds its kernel registered.
static int* const early = [] {
  int* out = to_device(std::vector<int>(5));
  file_local<<<1, 1>>>(out, {10});
  return out;
}();

int main() {
  const int values[2] = {0, 20};
  CUDA_OK(cudaMemcpyToSymbol(table, values, sizeof values));
  unnamed<<<1, 1>>>(early);
  apply<<<1, 1>>>(early + 2, [] __device__ { return 5; });
  apply<<<1, 1>>>(early + 3, [] __device__ { return 6; });
  odd<<<1, 1>>>(early, 1, 10.5L, static_cast<__int128>(100) << 64, true);
  EXPECT(to_host(early, 5) == (std::vector<int>{24, 14, 5, 6, 123}));
  int count = 0;
  CUDA_OK(cudaMemcpyFromSymbol(&count, counter, sizeof count));
  EXPECT(count == 4, count);
}
