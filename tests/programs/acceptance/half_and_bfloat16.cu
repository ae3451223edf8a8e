// Half and bfloat16 conversions round to even and keep subnormals, their fused multiply-add rounds once,
// and the packed types work on each half separately, atomics included.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "expect.h"

struct Conversion {
  float value;
  unsigned short half_bits, bfloat_bits;
};

__global__ void convert(Conversion* cases) {
  Conversion& c = cases[threadIdx.x];
  c.half_bits = __half_as_ushort(__float2half(c.value));
  c.bfloat_bits = __bfloat16_as_ushort(__float2bfloat16(c.value));
}

__global__ void arithmetic(float one, float* out, __half2* half_total, __nv_bfloat16* bfloat_total) {
  atomicAdd(half_total, __floats2half2_rn(one, -0.5f * (threadIdx.x % 4)));
  atomicAdd(bfloat_total, __float2bfloat16(2 * one));
  if (threadIdx.x != 0) return;
  __half h = one + 0x1p-10f;
  __nv_bfloat16 b = one + 0x1p-7f;
  out[0] = __hfma(h, h, __half(-one - 0x1p-9f));
  out[1] = __hfma(b, b, __nv_bfloat16(-one - 0x1p-6f));
  out[2] = __half(2048 * one) + __half(3 * one);
  __half2 p = __floats2half2_rn(1.5f * one, -4 * one), q = __lowhigh2highlow(p);
  float2 fused = __half22float2(__hfma2(p, p, q)), greater = __half22float2(__hgt2(p, q));
  out[3] = fused.x, out[4] = fused.y, out[5] = greater.x, out[6] = greater.y;
  __nv_bfloat162 r = __floats2bfloat162_rn(3 * one, 0.5f * one);
  out[7] = __low2float(r * r), out[8] = __high2float(r * r);
  out[9] = __hmax(__ushort_as_half(0x7fff), __half(-one));  // NaN loses to a number.
}

int main() {
  const std::vector<Conversion> want{
      {1.0f, 0x3c00, 0x3f80},         {-0.0f, 0x8000, 0x8000},       {1 + 0x1p-11f, 0x3c00, 0x3f80},
      {1 + 0x3p-11f, 0x3c02, 0x3f80}, {1 + 0x1p-8f, 0x3c04, 0x3f80}, {1 + 0x3p-8f, 0x3c0c, 0x3f82},
      {65519.0f, 0x7bff, 0x4780},     {65520.0f, 0x7c00, 0x4780},    {0x1p-24f, 0x0001, 0x3380},
      {0x1p-25f, 0x0000, 0x3300},     {-0x1p-130f, 0x8000, 0x8008}};
  auto blank = want;
  for (Conversion& c : blank) c.half_bits = c.bfloat_bits = 0xabcd;
  Conversion* cases = to_device(blank);
  convert<<<1, want.size()>>>(cases);
  auto got = to_host(cases, want.size());
  for (size_t i = 0; i < want.size(); ++i) {
    EXPECT(got[i].half_bits == want[i].half_bits, i, got[i].half_bits, want[i].half_bits);
    EXPECT(got[i].bfloat_bits == want[i].bfloat_bits, i, got[i].bfloat_bits, want[i].bfloat_bits);
  }

  const float results[10] = {0x1p-20f, 0x1p-14f, 2052, -1.75f, 17.5f, 1, 0, 9, 0.25f, -1};
  float* out = to_device(std::vector<float>(10, 99));
  __half2* half_total = to_device(std::vector<__half2>{__floats2half2_rn(0, 0)});
  __nv_bfloat16* bfloat_total = to_device(std::vector<__nv_bfloat16>(2, 0.0f));
  arithmetic<<<1, 64>>>(1, out, half_total, bfloat_total);
  auto values = to_host(out, 10);
  for (int i = 0; i < 10; ++i) EXPECT(values[i] == results[i], i, values[i], results[i]);
  float2 total = __half22float2(to_host(half_total, 1)[0]);
  EXPECT(total.x == 64 && total.y == -48, total.x, total.y);
  auto pair = to_host(bfloat_total, 2);
  EXPECT(float(pair[0]) == 128 && float(pair[1]) == 0, float(pair[0]), float(pair[1]));
}
