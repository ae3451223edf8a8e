// What C++ leaves undefined has the value that NVIDIA's GPUs give it.
#include <climits>

#include "expect.h"

template <int kBits>
__device__ unsigned low_bits() {
#pragma clang diagnostic ignored "-Wshift-count-overflow"
  return (1u << kBits) - 1;
}

__global__ void shift(const unsigned* counts, long long* out) {
  const unsigned count = counts[threadIdx.x];
  out += 6 * threadIdx.x;
  out[0] = 5u << count;
  out[1] = 0x80000000u >> count;
  out[2] = -64 >> count;
  out[3] = 5ll << count;
  out[4] = LLONG_MIN >> count;
  out[5] = low_bits<32>() - low_bits<31>();
}

__global__ void convert(const float* in, long long* out) {
  const float value = in[threadIdx.x];
  out[2 * threadIdx.x] = static_cast<int>(value);
  out[2 * threadIdx.x + 1] = static_cast<unsigned>(value);
}

__global__ void divide(const int* in, int* out) {
  out[0] = in[0] / in[1] + in[0] % in[1] + in[0] / in[2];
  out[1] = 7;
}

__global__ void alias(float* number, int* out) {
  *number = 1.0f;
  *reinterpret_cast<int*>(number) += 1 << 23;
  *out = static_cast<int>(*number);
}

// Only lane 0 sets the variable, and the function falls off its end.
__device__ int broadcast(int* out) {
  int value;
  if (threadIdx.x == 0) value = 9;
  out[threadIdx.x] = __shfl_sync(0xffffffff, value, 0);
#pragma clang diagnostic ignored "-Wreturn-type"
}
__global__ void sloppy(int* out) { broadcast(out); }

__global__ void fuse(const float* in, float* out) {
  out[0] = in[0] * in[0] - in[1];
  out[1] = in[1] - in[0] * in[0];
  out[2] = __fmul_rn(in[0], in[0]) - in[1];
}

// The low bits of a floating-point result are stored as bits, not converted.
__global__ void low_bits_of(const float* in, int* word, unsigned char* byte) {
  *word = __double2loint(in[0] + 0x1.00005p-32);
  *byte = __float_as_uint(in[0] + 0x1p-20f);
}

// A conversion to 8 or 16 bits saturates to 32, and keeps the low ones.
__global__ void narrow(const float* in, long long* out) {
  const float x = in[threadIdx.x];
  out += 4 * threadIdx.x;
  out[0] = (unsigned char)x, out[1] = (long long)(signed char)x;
  out[2] = (unsigned short)double(x), out[3] = (short)x;
}

int main() {
  long long* wide = to_device(std::vector<long long>(64));
  const std::vector<unsigned> counts = {1, 31, 32, 33, 63, 64, 300};
  shift<<<1, 7>>>(to_device(counts), wide);
  auto got = to_host(wide, 64);
  for (size_t i = 0; i < counts.size(); ++i) {
    const unsigned n = counts[i];
    const long long want[6] = {n < 32 ? 5u << n : 0,          n < 32 ? 0x80000000u >> n : 0,
                               -64 >> std::min(n, 31u),       n < 64 ? static_cast<long long>(5ull << n) : 0,
                               LLONG_MIN >> std::min(n, 63u), 1ll << 31};
    for (int k = 0; k < 6; ++k) EXPECT(got[6 * i + k] == want[k], n, k, got[6 * i + k]);
  }

  convert<<<1, 4>>>(to_device(std::vector<float>{1e20f, -1e20f, NAN, -2.7f}), wide);
  EXPECT(to_host(wide, 8) == (std::vector<long long>{INT_MAX, UINT_MAX, INT_MIN, 0, 0, 0, -2, 0}));

  narrow<<<1, 4>>>(to_device(std::vector<float>{259.5f, 98304.0f + 200, -3, 1e20f}), wide);
  EXPECT(to_host(wide, 16) ==
         (std::vector<long long>{3, 3, 259, 259, 200, -56, 32968, -32568, 0, -3, 0, -3, 255, -1, 65535, -1}));

  int* out = to_device(std::vector<int>(32));
  divide<<<1, 1>>>(to_device(std::vector<int>{INT_MIN, 0, -1}), out);
  EXPECT(to_host(out, 2)[1] == 7);

  float* floats = to_device(std::vector<float>(3));
  alias<<<1, 1>>>(floats, out);
  EXPECT(to_host(out, 1)[0] == 2);

  sloppy<<<1, 32>>>(out);
  EXPECT(to_host(out, 32) == std::vector<int>(32, 9));

  unsigned char* byte = to_device(std::vector<unsigned char>(1));
  low_bits_of<<<1, 1>>>(to_device(std::vector<float>{1}), out, byte);
  EXPECT(to_host(out, 1)[0] == 0x100005 && to_host(byte, 1)[0] == 8);

  fuse<<<1, 1>>>(to_device(std::vector<float>{1 + 0x1p-12f, 1 + 0x1p-11f}), floats);
  EXPECT(to_host(floats, 3) == (std::vector<float>{0x1p-24f, -0x1p-24f, 0}));
}
