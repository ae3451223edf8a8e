// Rounding direction and flush-to-zero belong to single operations, and the integer and SIMD-in-word
// intrinsics give their documented bits, both for run-time operands and for constants.
#include "expect.h"

struct Outcome {
  int line;
  unsigned long long got, want;
};
struct Operands {
  float one, three, tiny, least_normal, half;
  unsigned top, word;
};

__device__ unsigned bits(float x) { return __float_as_uint(x); }
__device__ unsigned long long bits(double x) { return __double_as_longlong(x); }
__device__ float multiply_ftz(float a, float b) {
  asm("mul.ftz.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
__host__ __device__ constexpr Operands operands() {
  return {1, 3, 0x1p-30f, 0x1p-126f, 0.5f, 0x80000001u, 0x12f4807fu};
}

#define CASE(expression, want) out[n++] = {__LINE__, static_cast<unsigned long long>(expression), want}

template <bool kConstant>
__global__ void evaluate(Operands given, Outcome* out, int* count) {
  const Operands x = kConstant ? operands() : given;
  int n = 0;
  CASE(bits(__fadd_ru(x.one, x.tiny)), 0x3f800001);
  CASE(bits(__fadd_rn(x.one, x.tiny)), 0x3f800000);
  CASE(bits(__fadd_rd(-x.one, -x.tiny)), 0xbf800001);
  CASE(bits(__fsub_rz(x.one, x.tiny)), 0x3f7fffff);
  CASE(bits(__fsub_rd(x.one, x.one)), 0x80000000);
  CASE(bits(__fdiv_rd(x.one, x.three)), 0x3eaaaaaa);
  CASE(bits(__fdiv_ru(x.one, x.three)), 0x3eaaaaab);
  CASE(bits(__fsqrt_ru(x.three)), 0x3fddb3d8);
  CASE(bits(__fmaf_ru(x.tiny, x.tiny, x.one)), 0x3f800001);
  CASE(bits(__ddiv_ru(x.one, x.three)), 0x3fd5555555555556);
  CASE(bits(__ddiv_rz(x.one, x.three)), 0x3fd5555555555555);
  CASE(bits(__uint2float_ru(x.top)), 0x4f000001);
  CASE(bits(__double2float_rz(double(x.one) / x.three)), 0x3eaaaaaa);
  CASE(__float2int_rn(x.three - x.half), 2);
  CASE(__float2int_rd(-x.half) + 10, 9);
  CASE(bits(multiply_ftz(-x.least_normal, x.half)), 0x80000000);
  CASE(bits(__fmul_rn(-x.least_normal, x.half)), 0x80400000);
  CASE(bits(__saturatef(x.three)), 0x3f800000);
  CASE(__usad(x.top, x.word, 5), 0x6d0b7f87);
  CASE(__umulhi(x.top, x.word), 0x097a403f);
  CASE(unsigned(__mulhi(x.top, 4)), 0xfffffffe);
  CASE(__umul24(x.top, x.word), 0xf4807f);
  CASE(__brev(x.word), 0xfe012f48);
  CASE(__popc(x.word), 15);
  CASE(__clz(x.word) + 100 * __clz(x.word & 0x100), 3203);
  CASE(__ffs(x.top - 1) + 100 * __ffs(x.word & 0x100), 32);
  CASE(__byte_perm(x.word, x.top, 0x7403), 0x80017f12);
  CASE(__funnelshift_l(x.top, x.word, 36), 0x2f4807f8);
  CASE(__uhadd(x.top, x.top + 3), 0x80000002);
  CASE(__vaddus4(x.word, x.word), 0x24fffffe);
  CASE(__vaddss4(x.word, x.word), 0x24e8807f);
  CASE(__vmaxu2(x.word, x.top), 0x8000807f);
  CASE(__vmaxs2(x.word, x.top), 0x12f40001);
  CASE(__vcmpgtu4(x.word, x.top), 0x00ffffff);
  CASE(__vsadu4(x.word, x.top), 110 + 244 + 128 + 126);
  CASE(__dp4a(int(x.word), 0x01020304, 1000), 1000 + 18 - 24 - 384 + 508);
  *count = n;
}

int main() {
  for (bool constant : {false, true}) {
    Outcome* out = to_device(std::vector<Outcome>(64));
    int* count = to_device(std::vector<int>{0});
    if (constant)
      evaluate<true><<<1, 1>>>({}, out, count);
    else
      evaluate<false><<<1, 1>>>(operands(), out, count);
    int cases = to_host(count, 1)[0];
    EXPECT(cases == 36, cases);
    for (const Outcome& o : to_host(out, cases)) EXPECT(o.got == o.want, constant, o.line, o.got, o.want);
  }
}
