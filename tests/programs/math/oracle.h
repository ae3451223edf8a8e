// The functions that the C library lacks, in long double, by slow and plain methods.
#pragma once
#include <cmath>

namespace oracle {

using Real = long double;
constexpr Real kPi = 3.14159265358979323846264338L;

inline Real rsqrt(Real x) { return 1 / sqrtl(x); }
inline Real rcbrt(Real x) { return 1 / cbrtl(x); }
inline Real norm(Real x, Real y, int copies_of_y) { return hypotl(x, y * sqrtl(copies_of_y)); }

inline Real sinpi(Real x) {
  const Real turn = remainderl(x, 2);
  const Real folded = fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn;
  return folded == 0 ? copysignl(0, x) : sinl(kPi * folded);
}
inline Real cospi(Real x) { return sinl(kPi * (0.5L - fabsl(remainderl(x, 2)))); }

inline Real bessel_i(int order, Real x) {
  if (fabsl(x) > 800) return order == 0 ? HUGE_VALL : x * HUGE_VALL;
  Real term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; fabsl(term) > 1e-22L * fabsl(sum); ++k) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}
inline Real cyl_bessel_i0(Real x) { return bessel_i(0, x); }
inline Real cyl_bessel_i1(Real x) { return bessel_i(1, x); }

inline Real erfcx(Real x) {
  if (x < -50) return HUGE_VALL;
  if (!(x > 20)) return erfcl(x) * expl(x * x) * (1 + fmal(x, x, -(x * x)));
  Real fraction = x;  // Laplace's continued fraction.
  for (int k = 30; k > 0; --k) fraction = x + k / (2 * fraction);
  return 1 / (sqrtl(kPi) * fraction);
}

inline Real normcdf(Real x) {
  if (!(x < -1)) return erfcl(-x / sqrtl(2)) / 2;
  return x < -100 ? 0 : erfcx(-x / sqrtl(2)) * expl(-x * x / 2) * (1 - fmal(x, x, -(x * x)) / 2) / 2;
}

/// The positive number whose erf is `value` and whose erfc is `rest`, by Newton's method on the smaller of the two.
inline Real invert(Real value, Real rest) {
  if (rest == 0) return HUGE_VALL;
  Real x = value < 0.5L ? value : sqrtl(-logl(rest));
  for (int i = 0; i < 7; ++i)
    x += sqrtl(kPi) / 2 * expl(x * x) * (value < 0.5L ? value - erfl(x) : erfcl(x) * logl(erfcl(x) / rest));
  return x;
}
inline Real erfinv(Real x) { return fabsl(x) <= 1 ? copysignl(invert(fabsl(x), 1 - fabsl(x)), x) : NAN; }
inline Real erfcinv(Real x) { return x < 0 ? NAN : x < 1 ? invert(1 - x, x) : erfinv(1 - x); }
inline Real normcdfinv(Real x) { return 0 - sqrtl(2) * erfcinv(2 * x); }

}  // namespace oracle
