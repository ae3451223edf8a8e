// The maths library of device code.
//
// This header declares device overloads of the C functions, before <cmath> takes them into std. The C++ overloads are
// the standard library's own: they are constexpr, so device code may call them, and the compiler turns the built-ins
// inside them into abstract calls.
#pragma once
#include "attributes.h"
#include "math_list.h"

// A CUDA name that is the abstract function itself.
#define SATEEN_MATH(purity, Result, name, parameters) \
  __attribute__((device, nothrow, purity)) Result name parameters __asm__("__sateen_" #name);
#define SATEEN_UNARY(name) SATEEN_MATH(const, float, name##f, (float)) SATEEN_MATH(const, double, name, (double))
#define SATEEN_BINARY(name) \
  SATEEN_MATH(const, float, name##f, (float, float)) SATEEN_MATH(const, double, name, (double, double))
SATEEN_STANDARD_UNARY_MATH(SATEEN_UNARY)
SATEEN_EXTRA_UNARY_MATH(SATEEN_UNARY)
SATEEN_STANDARD_BINARY_MATH(SATEEN_BINARY)
SATEEN_OTHER_MATH(SATEEN_MATH, float, f)
SATEEN_OTHER_MATH(SATEEN_MATH, double, )
#undef SATEEN_BINARY
#undef SATEEN_UNARY
#undef SATEEN_MATH

// Functions that LLVM computes exactly on every target.
#define SATEEN_EXACT_MATH(T, F)                                                                                        \
  static SATEEN_DEVICE T ceil##F(T x) { return __builtin_ceil##F(x); }                                                 \
  static SATEEN_DEVICE T floor##F(T x) { return __builtin_floor##F(x); }                                               \
  static SATEEN_DEVICE T trunc##F(T x) { return __builtin_trunc##F(x); }                                               \
  static SATEEN_DEVICE T round##F(T x) { return __builtin_round##F(x); }                                               \
  static SATEEN_DEVICE T rint##F(T x) { return __builtin_rint##F(x); }                                                 \
  static SATEEN_DEVICE T nearbyint##F(T x) { return __builtin_rint##F(x); }                                            \
  static SATEEN_DEVICE long lrint##F(T x) { return __builtin_rint##F(x); }                                             \
  static SATEEN_DEVICE long long llrint##F(T x) { return __builtin_rint##F(x); }                                       \
  static SATEEN_DEVICE long lround##F(T x) { return __builtin_round##F(x); }                                           \
  static SATEEN_DEVICE long long llround##F(T x) { return __builtin_round##F(x); }                                     \
  static SATEEN_DEVICE T fabs##F(T x) { return __builtin_fabs##F(x); }                                                 \
  static SATEEN_DEVICE T sqrt##F(T x) { return __builtin_elementwise_sqrt(x); }                                        \
  static SATEEN_DEVICE T copysign##F(T x, T y) { return __builtin_copysign##F(x, y); }                                 \
  static SATEEN_DEVICE T fmin##F(T x, T y) { return __builtin_fmin##F(x, y); }                                         \
  static SATEEN_DEVICE T fmax##F(T x, T y) { return __builtin_fmax##F(x, y); }                                         \
  static SATEEN_DEVICE T fma##F(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }                          \
  static SATEEN_DEVICE T nan##F(const char*) { return __builtin_nan##F(""); }                                          \
  static SATEEN_DEVICE T scalbn##F(T x, int n) { return ldexp##F(x, n); }                                              \
  static SATEEN_DEVICE T scalbln##F(T x, long n) { return ldexp##F(x, n < -9999 ? -9999 : n > 9999 ? 9999 : int(n)); } \
  static SATEEN_DEVICE int __isnan##F(T x) { return __builtin_isnan(x); }                                              \
  static SATEEN_DEVICE int __isinf##F(T x) { return __builtin_isinf(x); }                                              \
  static SATEEN_DEVICE int __finite##F(T x) { return __builtin_isfinite(x); }                                          \
  static SATEEN_DEVICE int __signbit##F(T x) { return __builtin_signbit(x); }
SATEEN_EXACT_MATH(float, f)
SATEEN_EXACT_MATH(double, )
#undef SATEEN_EXACT_MATH

static SATEEN_DEVICE float fdividef(float x, float y) { return x / y; }
static SATEEN_DEVICE double fdivide(double x, double y) { return x / y; }

// The float overloads that the standard library lacks, or has only for the host.
static SATEEN_DEVICE float frexp(float x, int* exponent) { return frexpf(x, exponent); }
static SATEEN_DEVICE float modf(float x, float* whole) { return modff(x, whole); }
static SATEEN_DEVICE float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }

#include <math.h>

#include "host_mathematics.h"

// Templates, so that an integer argument picks the function on doubles.
#define SATEEN_IF_FLOAT(Result)                    \
  template <class T, class = __sateen::IfFloat<T>> \
  SATEEN_HOST_DEVICE Result
namespace __sateen {
template <class T>
using IfFloat = char[__is_same(T, float) ? 1 : -1];
}
#define SATEEN_FLOAT_OVERLOAD(name) \
  SATEEN_IF_FLOAT(float) name(T x) { return name##f(x); }
SATEEN_EXTRA_UNARY_MATH(SATEEN_FLOAT_OVERLOAD)
SATEEN_IF_FLOAT(float) jn(int n, T x) { return jnf(n, x); }
SATEEN_IF_FLOAT(float) yn(int n, T x) { return ynf(n, x); }
#undef SATEEN_FLOAT_OVERLOAD
#undef SATEEN_IF_FLOAT
SATEEN_REPLACEABLE SATEEN_HOST_DEVICE void sincos(float x, float* s, float* c) { sincosf(x, s, c); }
SATEEN_REPLACEABLE SATEEN_HOST_DEVICE void sincospi(float x, float* s, float* c) { sincospif(x, s, c); }
