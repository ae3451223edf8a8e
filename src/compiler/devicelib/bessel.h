// Bessel functions, on doubles. Small arguments sum the power series in pairs of doubles, which keeps the relative
// error small even beside a zero. Large ones use Hankel's expansion.
#pragma once
#include "logarithm.h"
#include "trigonometric.h"

namespace sateen::devicelib {

using Wide = Pair<double>;
inline constexpr double kHankelFrom = 22;

struct BesselSeries {
  Wide plain;     ///< The sum of t(k) = (sign x^2 / 4)^k (x / 2)^order / (k! (k + order)!).
  Wide harmonic;  ///< The sum of t(k) (H(k) + H(k + order)) / 2, where H is the harmonic number.
};

SATEEN_HELPER BesselSeries bessel_series(int order, double x, double sign) {
  const Wide ratio = exact_product(x, sign * x / 4);
  Wide term{order == 0 ? 1 : x / 2};
  Wide harmonic{order / 2.0};
  BesselSeries sums{term, term * harmonic};
#pragma nounroll
  for (double k = 1; abs(term.high) > 1e-33 * abs(sums.plain.high); ++k) {
    const Wide divisor{k * (k + order)};
    term = term * ratio / divisor;
    harmonic = harmonic + Wide{k + order / 2.0} / divisor;
    sums = {sums.plain + term, sums.harmonic + term * harmonic};
  }
  return sums;
}

/// log(x) to the full precision of a pair.
SATEEN_HELPER Wide series_log(double x) {
  const NearOne<double> parts = split(x);
  const Wide s = Wide{parts.offset} / exact_sum(parts.offset, 2.0);
  Wide sum{0};
#pragma nounroll
  for (int k = 43; k > 0; k -= 2) sum = sum * (s * s) + Wide{2} / Wide{double(k)};
  return sum * s + pair_of(Coefficients<double>::kLn2) * parts.exponent;
}

/// The even and odd terms of the expansion in 1 / x. Every second one of each is multiplied by `sign`.
SATEEN_HELPER SineCosine<double> hankel_series(int order, double x, double sign) {
  double even = 1;
  double odd = 0;
  const auto ratio = [&](double k) { return (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k) / x; };
#pragma nounroll
  for (int k = 32; k > 0; k -= 2) {
    even = fma(sign * ratio(k) * ratio(k - 1), even, 1.0);
    odd = fma(sign * ratio(k) * ratio(k + 1), odd, 1.0);
  }
  return {odd * ratio(1), even};
}

/// Y as the sine and J as the cosine, for a large x.
SATEEN_HELPER SineCosine<double> large_bessel(int order, double x) {
  if (x == kInfinity<double>) return {0, 0};
  const auto [q, p] = hankel_series(order, x, -1);
  const auto [s, c] = sincos(x);
  const SineCosine<double> phase = order == 0 ? SineCosine<double>{s - c, s + c} : SineCosine<double>{-s - c, s - c};
  const double amplitude = 0.5641895835477563 / sqrt(x);
  return {amplitude * (p * phase.sine + q * phase.cosine), amplitude * (p * phase.cosine - q * phase.sine)};
}

/// J of order 0 or 1.
static double bessel_j(int order, double x) {
  const double size = abs(x);
  const double result =
      size < kHankelFrom ? rounded(bessel_series(order, size, -1).plain) : large_bessel(order, size).cosine;
  return order == 1 && sign_bit(x) ? -result : result;
}

/// Y of order 0 or 1.
static double bessel_y(int order, double x) {
  using C = Coefficients<double>;
  if (!(x > 0)) return x == 0 ? -kInfinity<double> : kNan<double>;
  if (x >= kHankelFrom) return large_bessel(order, x).sine;
  if (order == 1 && x < 1e-30) return -C::kTwoOverPi[0] / x;
  const BesselSeries sums = bessel_series(order, x, -1);
  const Wide logarithm = series_log(x) + -pair_of(C::kLn2) + pair_of(C::kEuler);
  const Wide pole = order == 0 ? Wide{0} : Wide{-1} / Wide{x};
  return rounded((logarithm * sums.plain + -sums.harmonic + pole) * pair_of(C::kTwoOverPi));
}

/// I of order 0 or 1.
static double bessel_i(int order, double x) {
  const double size = at_most(abs(x), 720.0);
  double result = 0;
  if (size < kHankelFrom) {
    result = rounded(bessel_series(order, size, 1).plain);
  } else {
    const auto [odd, even] = hankel_series(order, size, 1);
    const double root = exp(size / 2);
    result = root * ((even - odd) * 0.3989422804014327 / sqrt(size)) * root;
  }
  return order == 1 ? copysign(result, x) : result;
}

/// Climbs from orders 0 and 1 by the recurrence that J and Y share.
SATEEN_HELPER double climb_orders(int order, double x, double lower, double upper) {
  for (int k = 1; k < order && is_finite(upper); ++k) {
    const double next = fma(2.0 * k / x, upper, -lower);
    lower = upper;
    upper = next;
  }
  return order == 0 ? lower : upper;
}

SATEEN_HELPER double jn(int order, double x) {
  if (order < 0 || is_nan(x)) return kNan<double>;
  // Above the order x, climbing is unstable. There the ratios of neighbours come from a continued fraction.
  const double size = abs(x);
  const int stable = size < order ? int(size) : order;
  double result = climb_orders(stable, size, bessel_j(0, size), bessel_j(1, size));
  double ratio = 0;
  for (long k = stable < order ? order + 20L + long(sqrt(40.0 * order)) : 0; k > stable; --k) {
    ratio = size / fma(-size, ratio, 2 * double(k));
    if (k <= order) result *= ratio;
  }
  return order % 2 == 1 && sign_bit(x) ? -result : result;
}

SATEEN_HELPER double yn(int order, double x) {
  return order < 0 ? kNan<double> : climb_orders(order, x, bessel_y(0, x), bessel_y(1, x));
}

}  // namespace sateen::devicelib
