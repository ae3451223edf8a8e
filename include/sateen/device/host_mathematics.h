// Host versions of the maths functions that CUDA adds to the C library. They give way to a C library that has them.
#pragma once
#include <math.h>

#include "attributes.h"

SATEEN_REPLACEABLE inline double rsqrt(double x) { return 1 / sqrtl(x); }
SATEEN_REPLACEABLE inline double rcbrt(double x) { return 1 / cbrtl(x); }
SATEEN_REPLACEABLE inline double normcdf(double x) { return erfcl(x * -0.707106781186547524401L) / 2; }

SATEEN_REPLACEABLE inline double sinpi(double x) {
  const double whole = rint(x);
  if (x == whole) return x * 0;
  return sinl(3.14159265358979323846L * (x - whole)) * (fmod(whole, 2) == 0 ? 1 : -1);
}
SATEEN_REPLACEABLE inline double cospi(double x) {
  const double turn = fabs(remainder(x, 2));
  return sinl(3.14159265358979323846L * (0.5L - turn));
}
SATEEN_REPLACEABLE inline void sincospi(double x, double* s, double* c) { *s = sinpi(x), *c = cospi(x); }

SATEEN_REPLACEABLE inline double erfcx(double x) {
  if (x < -30) return HUGE_VAL;
  if (x < 50) {  // The square is split, since exp would magnify its rounding error.
    const long double square = (long double)x * x;
    return erfcl(x) * expl(square) * (1 + fmal(x, x, -square));
  }
  long double sum = 1;
  for (int k = 15; k > 0; k -= 2) sum = 1 - sum * k / (2.0L * x * x);
  return 0.564189583547756286948L * sum / x;
}

namespace __sateen {

/// The x at which erf is `y` and erfc is `rest`, both positive, by Newton's method.
inline long double inverse_error_function(long double y, long double rest) {
  const long double kSlope = 1.1283791670955125739L;
  long double x = y < 0.5L ? y / kSlope : sqrtl(-logl(rest));
  for (int step = 0; step < 8; ++step) {
    const long double slope = kSlope * expl(-x * x);
    x += (y < 0.5L ? y - erfl(x) : erfcl(x) * logl(erfcl(x) / rest)) / slope;
  }
  return x;
}

}  // namespace __sateen

SATEEN_REPLACEABLE inline double erfinv(double x) {
  if (!(fabs(x) < 1)) return fabs(x) == 1 ? x * HUGE_VAL : NAN;
  return copysign(double(__sateen::inverse_error_function(fabs(x), 1.0L - fabs(x))), x);
}
SATEEN_REPLACEABLE inline double erfcinv(double x) {
  if (!(x > 0 && x < 0.5)) return erfinv(x < 0 ? NAN : 1 - x);
  return __sateen::inverse_error_function(1.0L - x, x);
}
SATEEN_REPLACEABLE inline double normcdfinv(double x) { return 0 - 1.4142135623730950488L * erfcinv(2 * x); }

#define SATEEN_THROUGH_DOUBLE(name) \
  SATEEN_REPLACEABLE inline float name##f(float x) { return float(name(double(x))); }
SATEEN_THROUGH_DOUBLE(rcbrt)
SATEEN_THROUGH_DOUBLE(normcdf)
SATEEN_THROUGH_DOUBLE(sinpi)
SATEEN_THROUGH_DOUBLE(cospi)
SATEEN_THROUGH_DOUBLE(erfcx)
SATEEN_THROUGH_DOUBLE(erfinv)
SATEEN_THROUGH_DOUBLE(erfcinv)
SATEEN_THROUGH_DOUBLE(normcdfinv)
#undef SATEEN_THROUGH_DOUBLE
SATEEN_REPLACEABLE inline float rsqrtf(float x) { return float(1 / sqrt(double(x))); }
SATEEN_REPLACEABLE inline void sincospif(float x, float* s, float* c) { *s = sinpif(x), *c = cospif(x); }
