// The abstract functions that every target takes from the shared algorithms.
#pragma once
#include "bessel.h"
#include "cube_root.h"
#include "error_function.h"
#include "exact.h"
#include "gamma.h"
#include "inverse_trigonometric.h"
#include "narrow_floats.h"
#include "norms.h"
#include "sateen/device/rounding.h"

// NOLINTBEGIN(misc-definitions-in-headers): each target is one translation unit.
namespace sateen::devicelib {

#define SATEEN_SHARED_EXPORTS(T, F)                                                                   \
  SATEEN_EXPORT T __sateen_acos##F(T x) { return acos(x); }                                           \
  SATEEN_EXPORT T __sateen_asin##F(T x) { return asin(x); }                                           \
  SATEEN_EXPORT T __sateen_atan##F(T x) { return atan(x); }                                           \
  SATEEN_EXPORT T __sateen_cbrt##F(T x) { return cbrt(x); }                                           \
  SATEEN_EXPORT T __sateen_erf##F(T x) { return erf(x); }                                             \
  SATEEN_EXPORT T __sateen_expm1##F(T x) { return expm1(x); }                                         \
  SATEEN_EXPORT T __sateen_log1p##F(T x) { return log1p(x); }                                         \
  SATEEN_EXPORT T __sateen_tanh##F(T x) { return tanh(x); }                                           \
  SATEEN_EXPORT T __sateen_atan2##F(T y, T x) { return atan2(y, x); }                                 \
  SATEEN_EXPORT T __sateen_log##F(T x) { return log(x); }                                             \
  SATEEN_EXPORT T __sateen_log2##F(T x) { return log2(x); }                                           \
  SATEEN_EXPORT T __sateen_log10##F(T x) { return log10(x); }                                         \
  SATEEN_EXPORT T __sateen_exp10##F(T x) { return exp10(x); }                                         \
  SATEEN_EXPORT T __sateen_pow##F(T x, T y) { return y == 2 ? x * x : general_pow(x, y); }            \
  SATEEN_EXPORT T __sateen_sin##F(T x) { return sin(x); }                                             \
  SATEEN_EXPORT T __sateen_cos##F(T x) { return cos(x); }                                             \
  SATEEN_EXPORT T __sateen_sinpi##F(T x) { return sincospi(x).sine; }                                 \
  SATEEN_EXPORT T __sateen_cospi##F(T x) { return sincospi(x).cosine; }                               \
  SATEEN_EXPORT void __sateen_sincos##F(T x, T* sine, T* cosine) {                                    \
    const SineCosine<T> result = sincos(x);                                                           \
    *sine = result.sine, *cosine = result.cosine;                                                     \
  }                                                                                                   \
  SATEEN_EXPORT void __sateen_sincospi##F(T x, T* sine, T* cosine) {                                  \
    const SineCosine<T> result = sincospi(x);                                                         \
    *sine = result.sine, *cosine = result.cosine;                                                     \
  }                                                                                                   \
  SATEEN_EXPORT_LONG T __sateen_cosh##F(T x) { return cosh(x); }                                      \
  SATEEN_EXPORT_LONG T __sateen_sinh##F(T x) { return sinh(x); }                                      \
  SATEEN_EXPORT_LONG T __sateen_erfc##F(T x) { return erfc(x); }                                      \
  SATEEN_EXPORT_LONG T __sateen_erfcx##F(T x) { return erfcx(x); }                                    \
  SATEEN_EXPORT_LONG T __sateen_erfinv##F(T x) { return erfinv(x); }                                  \
  SATEEN_EXPORT_LONG T __sateen_erfcinv##F(T x) { return erfcinv(x); }                                \
  SATEEN_EXPORT_LONG T __sateen_normcdf##F(T x) { return normcdf(x); }                                \
  SATEEN_EXPORT_LONG T __sateen_normcdfinv##F(T x) { return normcdfinv(x); }                          \
  SATEEN_EXPORT_LONG T __sateen_tgamma##F(T x) { return T(tgamma(x)); }                               \
  SATEEN_EXPORT_LONG T __sateen_j0##F(T x) { return T(bessel_j(0, x)); }                              \
  SATEEN_EXPORT_LONG T __sateen_j1##F(T x) { return T(bessel_j(1, x)); }                              \
  SATEEN_EXPORT_LONG T __sateen_y0##F(T x) { return T(bessel_y(0, x)); }                              \
  SATEEN_EXPORT_LONG T __sateen_y1##F(T x) { return T(bessel_y(1, x)); }                              \
  SATEEN_EXPORT_LONG T __sateen_jn##F(int order, T x) { return T(jn(order, x)); }                     \
  SATEEN_EXPORT_LONG T __sateen_yn##F(int order, T x) { return T(yn(order, x)); }                     \
  SATEEN_EXPORT_LONG T __sateen_cyl_bessel_i0##F(T x) { return T(bessel_i(0, x)); }                   \
  SATEEN_EXPORT_LONG T __sateen_cyl_bessel_i1##F(T x) { return T(bessel_i(1, x)); }                   \
  SATEEN_EXPORT_LONG T __sateen_rcbrt##F(T x) { return rcbrt(x); }                                    \
  SATEEN_EXPORT T __sateen_hypot##F(T x, T y) { return norm_of<false>(x, y); }                        \
  SATEEN_EXPORT T __sateen_rhypot##F(T x, T y) { return norm_of<true>(x, y); }                        \
  SATEEN_EXPORT T __sateen_norm3d##F(T x, T y, T z) { return norm_of<false>(x, y, z); }               \
  SATEEN_EXPORT T __sateen_rnorm3d##F(T x, T y, T z) { return norm_of<true>(x, y, z); }               \
  SATEEN_EXPORT T __sateen_norm4d##F(T x, T y, T z, T w) { return norm_of<false>(x, y, z, w); }       \
  SATEEN_EXPORT T __sateen_rnorm4d##F(T x, T y, T z, T w) { return norm_of<true>(x, y, z, w); }       \
  SATEEN_EXPORT T __sateen_norm##F(int count, const T* values) { return norm<false>(count, values); } \
  SATEEN_EXPORT T __sateen_rnorm##F(int count, const T* values) { return norm<true>(count, values); } \
  SATEEN_EXPORT T __sateen_ldexp##F(T x, int exponent) { return ldexp(x, exponent); }                 \
  SATEEN_EXPORT T __sateen_frexp##F(T x, int* exponent) { return frexp(x, exponent); }                \
  SATEEN_EXPORT int __sateen_ilogb##F(T x) { return ilogb(x); }                                       \
  SATEEN_EXPORT T __sateen_logb##F(T x) { return logb(x); }                                           \
  SATEEN_EXPORT T __sateen_modf##F(T x, T* whole) { return modf(x, whole); }                          \
  SATEEN_EXPORT T __sateen_fdim##F(T x, T y) { return fdim(x, y); }                                   \
  SATEEN_EXPORT T __sateen_nextafter##F(T x, T y) { return nextafter(x, y); }                         \
  SATEEN_EXPORT_LONG T __sateen_fmod##F(T x, T y) { return fmod(x, y); }                              \
  SATEEN_EXPORT T __sateen_remquo##F(T x, T y, int* quotient) { return remquo(x, y, quotient); }      \
  SATEEN_EXPORT_LONG T __sateen_remainder##F(T x, T y) {                                              \
    int quotient = 0;                                                                                 \
    return remquo(x, y, &quotient);                                                                   \
  }
SATEEN_SHARED_EXPORTS(float, f)
SATEEN_SHARED_EXPORTS(double, )

SATEEN_EXPORT double __sateen_exp(double x) { return exp(x); }
SATEEN_EXPORT double __sateen_exp2(double x) { return exp2(x); }
SATEEN_EXPORT float __sateen_tanf(float x) {
  const SineCosine<float> point = sincos(x);
  return quotient(point.sine, point.cosine);
}

#define SATEEN_NARROWING_EXPORTS(mode)                                                                            \
  SATEEN_EXPORT unsigned short __sateen_cvt_##mode##_f16_f32(float x) { return to_half<Rounding::mode>(x); }      \
  SATEEN_EXPORT unsigned short __sateen_cvt_##mode##_bf16_f32(float x) { return to_bfloat16<Rounding::mode>(x); } \
  SATEEN_EXPORT unsigned short __sateen_cvt_##mode##_f16_f64(double x) {                                          \
    return to_half<Rounding::mode>(round_to_odd(x));                                                              \
  }                                                                                                               \
  SATEEN_EXPORT unsigned short __sateen_cvt_##mode##_bf16_f64(double x) {                                         \
    return to_bfloat16<Rounding::mode>(round_to_odd(x));                                                          \
  }
SATEEN_ROUNDING_MODES(SATEEN_NARROWING_EXPORTS)

}  // namespace sateen::devicelib
// NOLINTEND(misc-definitions-in-headers)
