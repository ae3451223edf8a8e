// Abstract arithmetic and conversions with a rounding mode of their own: rn (nearest even), rz (towards zero), ru (up)
// or rd (down). They keep subnormals, and no such addition or multiplication is ever fused with another.
//
//   __sateen_{add,mul,div,sqrt,fma}_MODE_{f32,f64}
//   __sateen_cvt_MODE_TO_FROM, where f16 and bf16 results are bits.
#pragma once
#include "attributes.h"

#define SATEEN_ROUNDED_ARITHMETIC(mode, type, T)             \
  SATEEN_PURE_ABSTRACT T __sateen_add_##mode##_##type(T, T); \
  SATEEN_PURE_ABSTRACT T __sateen_mul_##mode##_##type(T, T); \
  SATEEN_PURE_ABSTRACT T __sateen_div_##mode##_##type(T, T); \
  SATEEN_PURE_ABSTRACT T __sateen_sqrt_##mode##_##type(T);   \
  SATEEN_PURE_ABSTRACT T __sateen_fma_##mode##_##type(T, T, T);
#define SATEEN_ROUNDED(mode)                                                     \
  SATEEN_ROUNDED_ARITHMETIC(mode, f32, float)                                    \
  SATEEN_ROUNDED_ARITHMETIC(mode, f64, double)                                   \
  SATEEN_PURE_ABSTRACT float __sateen_cvt_##mode##_f32_f64(double);              \
  SATEEN_PURE_ABSTRACT float __sateen_cvt_##mode##_f32_s32(int);                 \
  SATEEN_PURE_ABSTRACT float __sateen_cvt_##mode##_f32_u32(unsigned);            \
  SATEEN_PURE_ABSTRACT float __sateen_cvt_##mode##_f32_s64(long long);           \
  SATEEN_PURE_ABSTRACT float __sateen_cvt_##mode##_f32_u64(unsigned long long);  \
  SATEEN_PURE_ABSTRACT double __sateen_cvt_##mode##_f64_s64(long long);          \
  SATEEN_PURE_ABSTRACT double __sateen_cvt_##mode##_f64_u64(unsigned long long); \
  SATEEN_PURE_ABSTRACT unsigned short __sateen_cvt_##mode##_f16_f32(float);      \
  SATEEN_PURE_ABSTRACT unsigned short __sateen_cvt_##mode##_f16_f64(double);     \
  SATEEN_PURE_ABSTRACT unsigned short __sateen_cvt_##mode##_bf16_f32(float);     \
  SATEEN_PURE_ABSTRACT unsigned short __sateen_cvt_##mode##_bf16_f64(double);

#define SATEEN_ROUNDING_MODES(X) X(rn) X(rz) X(ru) X(rd)
SATEEN_ROUNDING_MODES(SATEEN_ROUNDED)
#undef SATEEN_ROUNDED
#undef SATEEN_ROUNDED_ARITHMETIC
