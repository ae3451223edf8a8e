// The abstract maths functions. Each row stands for two: __sateen_NAME on doubles and __sateen_NAMEf on floats.
#pragma once

// clang-format off
/// T NAME(T), also in <cmath>.
#define SATEEN_STANDARD_UNARY_MATH(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2) X(expm1) \
  X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(sin) X(sinh) X(tan) X(tanh) X(tgamma)
/// T NAME(T), not in <cmath>.
#define SATEEN_EXTRA_UNARY_MATH(X) \
  X(cospi) X(cyl_bessel_i0) X(cyl_bessel_i1) X(erfcinv) X(erfcx) X(erfinv) X(exp10) X(j0) X(j1) X(normcdf) \
  X(normcdfinv) X(rcbrt) X(rsqrt) X(sinpi) X(y0) X(y1)
/// T NAME(T, T), also in <cmath>.
#define SATEEN_STANDARD_BINARY_MATH(X) X(atan2) X(fdim) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)

/// X(attributes, result, name, parameters) for the rest, with T for the type and F for the suffix.
#define SATEEN_OTHER_MATH(X, T, F) \
  X(const, T, rhypot##F, (T, T)) \
  X(const, T, norm3d##F, (T, T, T)) \
  X(const, T, rnorm3d##F, (T, T, T)) \
  X(const, T, norm4d##F, (T, T, T, T)) \
  X(const, T, rnorm4d##F, (T, T, T, T)) \
  X(pure, T, norm##F, (int, const T*)) \
  X(pure, T, rnorm##F, (int, const T*)) \
  X(const, T, jn##F, (int, T)) \
  X(const, T, yn##F, (int, T)) \
  X(const, T, ldexp##F, (T, int)) \
  X(const, int, ilogb##F, (T)) \
  X(, T, frexp##F, (T, int*)) \
  X(, T, modf##F, (T, T*)) \
  X(, T, remquo##F, (T, T, int*)) \
  X(, void, sincos##F, (T, T*, T*)) \
  X(, void, sincospi##F, (T, T*, T*))

/// float __sateen_fast_NAMEf(float): the fast intrinsics, and PTX's .approx instructions.
#define SATEEN_FAST_UNARY_MATH(X) \
  X(cos) X(exp) X(exp10) X(exp2) X(log) X(log10) X(log2) X(rcp) X(sin) X(sqrt) X(tan) X(tanh)
/// float __sateen_fast_NAMEf(float, float).
#define SATEEN_FAST_BINARY_MATH(X) X(divide) X(pow)
// clang-format on
