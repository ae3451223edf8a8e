/* Complex numbers as pairs of floats or doubles, for C and C++, on the host and the device. */
#pragma once
#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define SATEEN_COMPLEX_INLINE static __inline__ __host__ __device__
#define SATEEN_COMPLEX(C, T, F)                                                                                  \
  SATEEN_COMPLEX_INLINE C make_##C(T real, T imaginary) {                                                        \
    C z;                                                                                                         \
    z.x = real, z.y = imaginary;                                                                                 \
    return z;                                                                                                    \
  }                                                                                                              \
  SATEEN_COMPLEX_INLINE T cuCreal##F(C z) { return z.x; }                                                        \
  SATEEN_COMPLEX_INLINE T cuCimag##F(C z) { return z.y; }                                                        \
  SATEEN_COMPLEX_INLINE T cuCabs##F(C z) { return hypot##F(z.x, z.y); }                                          \
  SATEEN_COMPLEX_INLINE C cuConj##F(C z) { return make_##C(z.x, -z.y); }                                         \
  SATEEN_COMPLEX_INLINE C cuCadd##F(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                         \
  SATEEN_COMPLEX_INLINE C cuCsub##F(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                         \
  SATEEN_COMPLEX_INLINE C cuCmul##F(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
  SATEEN_COMPLEX_INLINE C cuCfma##F(C a, C b, C c) {                                                             \
    return make_##C(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                                   \
  }                                                                                                              \
  /* Both numbers are scaled first, so that the divisor's square neither overflows nor vanishes. */              \
  SATEEN_COMPLEX_INLINE C cuCdiv##F(C a, C b) {                                                                  \
    const T scale = 1 / (fabs##F(b.x) + fabs##F(b.y));                                                           \
    const C divisor = make_##C(b.x * scale, b.y * scale);                                                        \
    const C product = cuCmul##F(make_##C(a.x * scale, a.y * scale), cuConj##F(divisor));                         \
    const T square = divisor.x * divisor.x + divisor.y * divisor.y;                                              \
    return make_##C(product.x / square, product.y / square);                                                     \
  }
SATEEN_COMPLEX(cuFloatComplex, float, f)
SATEEN_COMPLEX(cuDoubleComplex, double, )

SATEEN_COMPLEX_INLINE cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
SATEEN_COMPLEX_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}
SATEEN_COMPLEX_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}
#undef SATEEN_COMPLEX
#undef SATEEN_COMPLEX_INLINE
