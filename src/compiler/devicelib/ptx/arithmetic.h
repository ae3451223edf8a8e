// Defines sateen/device/ptx_arithmetic.h.
#pragma once
#include "architecture.h"
#include "sateen/device/ptx_arithmetic.h"
#include "sateen/device/rounding.h"

// NOLINTBEGIN(misc-definitions-in-headers): library.cpp includes this once.
namespace sateen::devicelib {

SATEEN_HELPER float flushed(float x) { return select(abs(x) < Format<float>::kLeastNormal, copysign(0.0F, x), x); }

#define SATEEN_FLUSHING(name, instruction, portable)                       \
  SATEEN_PURE_ABSTRACT float portable(float);                              \
  SATEEN_EXPORT float __sateen_flushing_##name##f(float x) {               \
    if (!SATEEN_HAS_ARCHITECTURE(0)) return flushed(portable(flushed(x))); \
    float y = 0;                                                           \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));         \
    return y;                                                              \
  }
SATEEN_FLUSHING(exp2, "ex2", __sateen_fast_exp2f)
SATEEN_FLUSHING(log2, "lg2", __sateen_fast_log2f)
SATEEN_FLUSHING(rcp, "rcp", __sateen_fast_rcpf)
SATEEN_FLUSHING(rsqrt, "rsqrt", __sateen_rsqrtf)
SATEEN_FLUSHING(sqrt, "sqrt", __sateen_fast_sqrtf)

#ifdef SATEEN_TARGET_NVIDIA
SATEEN_PURE_ABSTRACT float __sateen_tanhf(float x);
SATEEN_EXPORT float __sateen_fast_tanhf(float x) {
  if (!SATEEN_HAS_ARCHITECTURE(750)) return __sateen_tanhf(x);
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}
#endif

/// The arguments have their bfloats in the upper half.
SATEEN_HELPER unsigned bfloat_fma(unsigned a, unsigned b, unsigned c) {
  const auto widen = [](unsigned bits) { return static_cast<double>(from_bits<float>(bits & 0xffff0000)); };
  // The product is exact. An inexact sum is made odd, so that rounding it again gives no second error.
  const Pair<double> sum = exact_sum(widen(a) * widen(b), widen(c));
  const bool inexact = abs(sum.low) > 0, beyond = inexact && sign_bit(sum.low) != sign_bit(sum.high);
  return __sateen_cvt_rn_bf16_f64(from_bits<double>((bits_of(sum.high) - beyond) | inexact));
}

SATEEN_EXPORT unsigned __sateen_fma_bf16x2(unsigned a, unsigned b, unsigned c) {
  if (!SATEEN_HAS_ARCHITECTURE(800)) return bfloat_fma(a, b, c) << 16 | bfloat_fma(a << 16, b << 16, c << 16);
  asm("fma.rn.bf16x2 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
  return c;
}

}  // namespace sateen::devicelib
// NOLINTEND(misc-definitions-in-headers)
