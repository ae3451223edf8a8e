// Reinterpreting casts, and conversions with a rounding mode.
#pragma once
#include "attributes.h"
#include "rounding.h"

SATEEN_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
SATEEN_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
SATEEN_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
SATEEN_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
SATEEN_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
SATEEN_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
SATEEN_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
SATEEN_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
SATEEN_DEVICE double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, (unsigned long long)high << 32 | unsigned(low));
}
SATEEN_DEVICE double __int2double_rn(int x) { return x; }
SATEEN_DEVICE double __uint2double_rn(unsigned x) { return x; }

// In device code a cast to an integer saturates. NaN gives 0 from a float to 32 bits, and otherwise the top bit alone.
#define SATEEN_TO_INTEGER(name, Integer, T, round, of_nan) \
  SATEEN_DEVICE Integer name(T x) { return x != x ? (Integer)(of_nan) : (Integer)round(x); }
#define SATEEN_CONVERSIONS(mode, round)                                                                     \
  SATEEN_DEVICE int __float2int_##mode(float x) { return int(round(x)); }                                   \
  SATEEN_DEVICE unsigned __float2uint_##mode(float x) { return unsigned(round(x)); }                        \
  SATEEN_TO_INTEGER(__float2ll_##mode, long long, float, round, 1ull << 63)                                 \
  SATEEN_TO_INTEGER(__float2ull_##mode, unsigned long long, float, round, 1ull << 63)                       \
  SATEEN_TO_INTEGER(__double2int_##mode, int, double, round, 1u << 31)                                      \
  SATEEN_TO_INTEGER(__double2uint_##mode, unsigned, double, round, 1u << 31)                                \
  SATEEN_TO_INTEGER(__double2ll_##mode, long long, double, round, 1ull << 63)                               \
  SATEEN_TO_INTEGER(__double2ull_##mode, unsigned long long, double, round, 1ull << 63)                     \
  SATEEN_DEVICE float __double2float_##mode(double x) { return __sateen_cvt_##mode##_f32_f64(x); }          \
  SATEEN_DEVICE float __int2float_##mode(int x) { return __sateen_cvt_##mode##_f32_s32(x); }                \
  SATEEN_DEVICE float __uint2float_##mode(unsigned x) { return __sateen_cvt_##mode##_f32_u32(x); }          \
  SATEEN_DEVICE float __ll2float_##mode(long long x) { return __sateen_cvt_##mode##_f32_s64(x); }           \
  SATEEN_DEVICE float __ull2float_##mode(unsigned long long x) { return __sateen_cvt_##mode##_f32_u64(x); } \
  SATEEN_DEVICE double __ll2double_##mode(long long x) { return __sateen_cvt_##mode##_f64_s64(x); }         \
  SATEEN_DEVICE double __ull2double_##mode(unsigned long long x) { return __sateen_cvt_##mode##_f64_u64(x); }
SATEEN_CONVERSIONS(rn, __builtin_elementwise_roundeven)
SATEEN_CONVERSIONS(rz, )
SATEEN_CONVERSIONS(ru, __builtin_elementwise_ceil)
SATEEN_CONVERSIONS(rd, __builtin_elementwise_floor)
#undef SATEEN_CONVERSIONS
#undef SATEEN_TO_INTEGER
