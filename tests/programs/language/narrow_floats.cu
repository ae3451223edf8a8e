// Half, bfloat16 and fp8 round each conversion and operation as a search among all their numbers does, on both sides.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "cases.h"

enum Mode { kNearest, kZero, kUp, kDown };

/// The numbers of a format by code, up to and including the one that would follow the largest.
struct Numbers {
  std::vector<long double> sizes;
  unsigned sign;

  Numbers(int exponent, int mantissa, unsigned past_largest) : sign(1u << (exponent + mantissa)) {
    for (unsigned code = 0; code <= past_largest; ++code) {
      const int biased = std::max(int(code >> mantissa), 1);
      sizes.push_back(ldexpl(code - ((biased - 1) << mantissa), biased - (1 << (exponent - 1)) + 1 - mantissa));
    }
  }
  long double value(unsigned code) const { return sizes[code & ~sign] * (code & sign ? -1 : 1); }

  unsigned round(long double x, Mode mode = kNearest) const {
    const unsigned up = std::lower_bound(sizes.begin(), sizes.end() - 1, fabsl(x)) - sizes.begin();
    const unsigned down = up - (sizes[up] != fabsl(x) || up == sizes.size() - 1);
    const long double middle = (sizes[up] + sizes[down]) / 2;
    const bool outwards =
        mode == kNearest ? fabsl(x) > middle || (fabsl(x) == middle && up % 2 == 0) : mode == (x < 0 ? kDown : kUp);
    return (outwards ? up : down) | (std::signbit(x) ? sign : 0);
  }
};

enum { kFromDouble = 4, kFromInteger, kAdd, kMul, kFma, kDiv, kPairSub, kMax, kE4m3, kE5m2, kResults };
struct Case {
  double x;
  long long n;
  unsigned short a, b, c;
  unsigned short result[kResults];
  float widened;
};

#define EVALUATE(H, H2, name)                                                                      \
  __host__ __device__ void evaluate(Case& k, H*) {                                                 \
    const H a = __ushort_as_##name(k.a), b = __ushort_as_##name(k.b), c = __ushort_as_##name(k.c); \
    const auto x = float(k.x);                                                                     \
    const H results[] = {__float2##name##_rn(x),                                                   \
                         __float2##name##_rz(x),                                                   \
                         __float2##name##_ru(x),                                                   \
                         __float2##name##_rd(x),                                                   \
                         __double2##name(k.x),                                                     \
                         __ll2##name##_rn(k.n),                                                    \
                         a + b,                                                                    \
                         a * b,                                                                    \
                         __hfma(a, b, c),                                                          \
                         a / b,                                                                    \
                         (H2(c, a) - H2(a, b)).y,                                                  \
                         __hmax(a, b)};                                                            \
    for (int i = 0; i < kE4m3; ++i) k.result[i] = __##name##_as_ushort(results[i]);                \
    k.result[kE4m3] = __nv_fp8_e4m3(x).__x;                                                        \
    k.result[kE5m2] = __nv_cvt_double_to_fp8(k.x, __NV_NOSAT, __NV_E5M2);                          \
    k.widened = a;                                                                                 \
  }
EVALUATE(__half, __half2, half)
EVALUATE(__nv_bfloat16, __nv_bfloat162, bfloat16)

template <class H>
__global__ void evaluate_all(Case* cases) {
  evaluate(cases[blockIdx.x * blockDim.x + threadIdx.x], static_cast<H*>(nullptr));
}

void verify(const Case& k, const Numbers& numbers) {
  static const Numbers e4m3(4, 3, 0x7f), e5m2(5, 2, 0x7c);
  const long double a = numbers.value(k.a), b = numbers.value(k.b), c = numbers.value(k.c), x = float(k.x);
  const unsigned want[] = {numbers.round(x),
                           numbers.round(x, kZero),
                           numbers.round(x, kUp),
                           numbers.round(x, kDown),
                           numbers.round(k.x),
                           numbers.round(k.n),
                           numbers.round(a + b),
                           numbers.round(a * b),
                           numbers.round(a * b + c),
                           numbers.round(a / b),
                           numbers.round(a - b),
                           a > b ? k.a : k.b,
                           e4m3.round(std::clamp(x, -448.0L, 448.0L)),
                           e5m2.round(k.x)};
  for (int i = 0; i < kResults; ++i) {
    if (i == kFma && a * b + c - a * b != c) continue;  // Even long double has rounded.
    EXPECT(k.result[i] == want[i], i, k.x, k.n, k.a, k.b, k.c, k.result[i], want[i]);
  }
  EXPECT(k.widened == a, k.a, k.widened);
}

template <class H>
void check(const Numbers& numbers) {
  std::mt19937_64 random(11);
  const unsigned finite = numbers.sizes.size() - 1;
  const auto code = [&](unsigned near, unsigned spread) {
    return 1 + (near + random() % spread) % (finite - 1) + random() % 2 * 0x8000;
  };
  std::vector<Case> cases(1 << 15);
  for (Case& k : cases) {
    k.a = code(0, finite), k.b = code(k.a & 0x7fff, random() % 2 ? 2000 : finite), k.c = code(0, finite);
    const long double nudges[] = {0, 0x1p-40L, -0x1p-40L, 0x1p-22L, ldexpl(random(), -66)};
    k.x = double((numbers.value(k.c) + numbers.value(k.c + int(random() % 3) - 1)) / 2 * (1 + nudges[random() % 5]));
    if (std::isinf(float(k.x))) k.x /= 2;
    k.n = ((long long)(random() >> 54 << 54) >> random() % 60) + random() % 2;
  }
  Case* device = to_device(cases);
  evaluate_all<H><<<cases.size() / 128, 128>>>(device);
  for (const Case& k : to_host(device, cases.size())) verify(k, numbers);
  for (Case& k : cases) evaluate(k, static_cast<H*>(nullptr)), verify(k, numbers);
}

__global__ void others(float one, Outcomes* out) {
  const __half nan = CUDART_NAN_FP16, h = 2.5f * one;
  const __nv_bfloat162 pair = __floats2bfloat162_rn(one, -3);
  int count = 0;
  SAME(__half2int_rn(h) + 10 * __half2int_ru(h) + 100 * int(-h), -168);
  SAME(__half2ushort_rz(-h) + __half2short_rz(__half(40000 * one)) + __half2int_rd(nan), 32767);
  SAME(__hne(h, nan) + 2 * (h != nan) + 4 * __hgtu(nan, h) + 8 * __hisinf(-CUDART_INF_FP16), -2);
  SAME(__half_as_ushort(hsqrt(-h)) & __half_as_ushort(-nan * h), 0x7fff);
  SAME(__hmin(nan, h), 2.5);
  SAME(__hisnan(__hmax_nan(h, nan)), 1);
  SAME(__half_as_ushort(__hmin(__half(one - 1), CUDART_NEG_ZERO_FP16)), 0x8000);
  SAME(__hadd_sat(h, h) + __hmul_sat(h, nan) + __hfma_relu(h, -h, h), 1);
  SAME(hsqrt(h * h) + hfloor(h) + hexp2(__half(3 * one)), 12.5);
  SAME(__hlt2_mask(pair, __lowhigh2highlow(pair)), 0xffff0000);
  SAME(__high2float(__hcmadd(pair, pair, pair)), -9);
  SAME(__half(pair.y) + __shfl_sync(1, __half2half2(h), 0).y, -0.5);
  SAME(float4(__nv_fp8x4_e4m3(make_float4(one, 2, 1000, -0x1p-9f))).z, 448);
  SAME(float2(__nv_fp8x2_e5m2(pair)).y, -3);
  SAME(__nv_fp4x4_e2m1(make_float4(one / 4, 2.5f * one, -1000, NAN)).__x, 0x7f40);
  SAME(float2(__nv_fp4x2_e2m1(make_float2(one, -0.75f))).y, -1);
  SAME(__nv_cvt_float2_to_fp4x2(make_float2(5.9f * one, -0.9f), __NV_E2M1, cudaRoundZero), 0x96);
  SAME(float(__nv_fp6_e2m3(100 * one)) + float(__nv_fp6_e3m2(100 * one)), 35.5);
  SAME(__nv_cvt_fp6x2_to_halfraw2(0x2101, __NV_E3M2).y, 0xac00);
  SAME(__nv_cvt_fp8_to_halfraw(0x81, __NV_E4M3).x, 0x9800);
  SAME(__nv_cvt_float_to_e8m0(5 * one, __NV_SATFINITE, cudaRoundZero) + float(__nv_fp8_e8m0(5 * one)), 137);
  out->count = count;
}

struct Totals {
  __half2 halves;
  __nv_bfloat162 bfloats;
  __half half;
  __nv_bfloat16 bfloat;
};
__global__ void add_up(Totals* totals) {
  atomicAdd(&totals->halves, __floats2half2_rn(1, -2));
  atomicAdd(&totals->bfloats, __floats2bfloat162_rn(2, -1));
  atomicAdd(&totals->half, __half(0.5));
  atomicAdd(&totals->bfloat, __nv_bfloat16(4));
}

int main() {
  check<__half>(Numbers(5, 10, 0x7c00));
  check<__nv_bfloat16>(Numbers(8, 7, 0x7f80));
  check_kernel(others);
  Totals* totals = to_device(std::vector<Totals>(1));
  add_up<<<3, 50>>>(totals);
  const Totals sums = to_host(totals, 1)[0];
  EXPECT(sums.halves == __floats2half2_rn(150, -300) && sums.bfloats == __floats2bfloat162_rn(300, -150));
  EXPECT(float(sums.half) == 75 && float(sums.bfloat) == 600);
}
