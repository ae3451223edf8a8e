// Floating-point intrinsics: the fast approximations, and arithmetic with a rounding mode.
#pragma once
#include "attributes.h"
#include "math_list.h"
#include "rounding.h"

#define SATEEN_FAST_UNARY(name) SATEEN_PURE_ABSTRACT float __sateen_fast_##name##f(float);
#define SATEEN_FAST_BINARY(name) SATEEN_PURE_ABSTRACT float __sateen_fast_##name##f(float, float);
SATEEN_FAST_UNARY_MATH(SATEEN_FAST_UNARY)
SATEEN_FAST_BINARY_MATH(SATEEN_FAST_BINARY)
SATEEN_ABSTRACT void __sateen_fast_sincosf(float, float*, float*);
#undef SATEEN_FAST_BINARY
#undef SATEEN_FAST_UNARY

static SATEEN_DEVICE float __cosf(float x) { return __sateen_fast_cosf(x); }
static SATEEN_DEVICE float __sinf(float x) { return __sateen_fast_sinf(x); }
static SATEEN_DEVICE float __tanf(float x) { return __sateen_fast_tanf(x); }
static SATEEN_DEVICE float __tanhf(float x) { return __sateen_fast_tanhf(x); }
static SATEEN_DEVICE float __expf(float x) { return __sateen_fast_expf(x); }
static SATEEN_DEVICE float __exp10f(float x) { return __sateen_fast_exp10f(x); }
static SATEEN_DEVICE float __logf(float x) { return __sateen_fast_logf(x); }
static SATEEN_DEVICE float __log2f(float x) { return __sateen_fast_log2f(x); }
static SATEEN_DEVICE float __log10f(float x) { return __sateen_fast_log10f(x); }
static SATEEN_DEVICE float __powf(float x, float y) { return __sateen_fast_powf(x, y); }
static SATEEN_DEVICE void __sincosf(float x, float* s, float* c) { __sateen_fast_sincosf(x, s, c); }
SATEEN_DEVICE float __fdividef(float x, float y) { return __sateen_fast_dividef(x, y); }
SATEEN_DEVICE float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

// A double's reciprocal square root is never close enough to a tie between floats to round the wrong way.
SATEEN_DEVICE float __frsqrt_rn(float x) { return __sateen_div_rn_f64(1, __sateen_sqrt_rn_f64(x)); }

#define SATEEN_ROUNDED_ARITHMETIC(mode, letter, type, T)                                           \
  SATEEN_DEVICE T __##letter##add_##mode(T x, T y) { return __sateen_add_##mode##_##type(x, y); }  \
  SATEEN_DEVICE T __##letter##sub_##mode(T x, T y) { return __sateen_add_##mode##_##type(x, -y); } \
  SATEEN_DEVICE T __##letter##mul_##mode(T x, T y) { return __sateen_mul_##mode##_##type(x, y); }  \
  SATEEN_DEVICE T __##letter##div_##mode(T x, T y) { return __sateen_div_##mode##_##type(x, y); }  \
  SATEEN_DEVICE T __##letter##rcp_##mode(T x) { return __sateen_div_##mode##_##type(1, x); }       \
  SATEEN_DEVICE T __##letter##sqrt_##mode(T x) { return __sateen_sqrt_##mode##_##type(x); }
#define SATEEN_ROUNDED(mode)                                                                                       \
  SATEEN_ROUNDED_ARITHMETIC(mode, f, f32, float)                                                                   \
  SATEEN_ROUNDED_ARITHMETIC(mode, d, f64, double)                                                                  \
  SATEEN_DEVICE float __fmaf_##mode(float x, float y, float z) { return __sateen_fma_##mode##_f32(x, y, z); }      \
  SATEEN_DEVICE float __fmaf_ieee_##mode(float x, float y, float z) { return __sateen_fma_##mode##_f32(x, y, z); } \
  SATEEN_DEVICE double __fma_##mode(double x, double y, double z) { return __sateen_fma_##mode##_f64(x, y, z); }
SATEEN_ROUNDING_MODES(SATEEN_ROUNDED)
#undef SATEEN_ROUNDED
#undef SATEEN_ROUNDED_ARITHMETIC
