// The gamma function, on doubles: Stirling's series, reached from below by the recurrence and by reflection.
#pragma once
#include "exact.h"
#include "logarithm.h"
#include "trigonometric.h"

namespace sateen::devicelib {

static double tgamma(double x) {
  using Wide = Pair<double>;
  constexpr double kStirling[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                  1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  constexpr Wide kHalfLogTwoPi{0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
  if (abs(x) < 0x1p-60) return 1 / x;
  if (is_nan(x) || (x < 0 && trunc(x) == x)) return kNan<double>;

  // Factorials that a double holds come out exactly.
  const bool factorial = trunc(x) == x && x < 24;
  Wide z{at_most(abs(x), 200.0)};
  Wide product{1};
  if (factorial) {
    for (int k = 2; k < x; ++k) product.high *= k;
    return product.high;
  }
  for (; z.high < 14; z = z + Wide{1}) product = product * z;

  const Wide log_z = wide_log(split_normal(z.high)) + Wide{z.low / z.high};
  const Wide series{polynomial(kStirling, 1 / (z.high * z.high)) / z.high};
  const Wide logarithm = (z + Wide{-0.5}) * log_z + -z + kHalfLogTwoPi + series;
  if (x > 0) return exp(logarithm) / rounded(product);
  const Wide lifted = -logarithm + pair_of(Coefficients<double>::kLn2) * 256.0;
  return exp(lifted) * rounded(product) * (3.141592653589793 / (-x * sincospi(x).sine)) * 0x1p-256;
}

}  // namespace sateen::devicelib
