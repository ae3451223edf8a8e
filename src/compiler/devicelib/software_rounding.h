// Directed rounding for processors that only round to nearest: find the sign of the error exactly, then step.
#pragma once
#include "exact.h"
#include "narrow_floats.h"

namespace sateen::devicelib {

template <Rounding kMode, class T>
SATEEN_HELPER T corrected(T nearest, bool exact_above, bool exact_below) {
  return from_bits<T>(redirect<kMode>(bits_of(nearest), exact_above, exact_below));
}

/// Whether x y < z exactly. A difference that underflows keeps its sign, and only an exact one is +0 both ways round.
template <class T>
SATEEN_HELPER bool product_is_less(T x, T y, T z) {
  const T difference = fma(x, y, -z);
  return !is_nan(difference) && sign_bit(difference);
}

template <Rounding kMode, class T>
SATEEN_HELPER T rounded_add(T x, T y) {
  const bool swap = abs(x) < abs(y);
  const Pair<T> sum = ordered_sum(select(swap, y, x), select(swap, x, y));
  const T nearest = kMode == Rounding::rd ? -(-x - y) : sum.high;  // Opposites cancel to -0 when rounding down.
  return corrected<kMode>(nearest, sum.low > 0, sum.low < 0);
}

template <Rounding kMode, class T>
SATEEN_HELPER T rounded_mul(T x, T y) {
  const T nearest = x * y;
  return corrected<kMode>(nearest, product_is_less(-x, y, -nearest), product_is_less(x, y, nearest));
}

template <Rounding kMode, class T>
SATEEN_HELPER T rounded_div(T x, T y) {
  const T nearest = x / y;
  const T dividend = x * copysign(T(1), y);
  return corrected<kMode>(nearest, product_is_less(nearest, abs(y), dividend),
                          product_is_less(-nearest, abs(y), -dividend));
}

template <Rounding kMode, class T>
SATEEN_HELPER T rounded_sqrt(T x) {
  const T nearest = sqrt(x);
  const T result =
      corrected<kMode>(nearest, product_is_less(nearest, nearest, x), product_is_less(-nearest, nearest, -x));
  return select(x == 0, x, result);
}

/// A number with the sign of x y + z - nearest, for finite operands.
SATEEN_HELPER double fma_error(double x, double y, double z, double nearest) {
  if (x == 0 || y == 0) return 0;
  if (!is_finite(nearest)) return -nearest;
  // With the product scaled to about 1, an addend far above or below it counts only by its sign.
  const int exponent = exponent_of(x) + exponent_of(y);
  const Pair<double> product = exact_product(ldexp(x, -exponent_of(x)), ldexp(y, -exponent_of(y)));
  const int gap = z == 0 ? 0 : exponent_of(z) - exponent;
  if (gap > 200) return product.high;
  const double addends[] = {gap < -200 ? copysign(0x1p-200, z) : ldexp(z, -exponent), -ldexp(nearest, -exponent)};

  // Parts that do not overlap, smallest first. The largest that is not zero has the sign of the sum.
  double parts[4] = {product.low, product.high};
#pragma unroll
  for (int added = 0; added < 2; ++added) {
    double carry = addends[added];
#pragma unroll
    for (int i = 0; i < 2 + added; ++i) {
      const Pair<double> sum = exact_sum(carry, parts[i]);
      parts[i] = sum.low;
      carry = sum.high;
    }
    parts[2 + added] = carry;
  }
  return select(parts[3] != 0, parts[3], select(parts[2] != 0, parts[2], select(parts[1] != 0, parts[1], parts[0])));
}

template <Rounding kMode, class T>
SATEEN_HELPER T rounded_fma(T x, T y, T z) {
  const T nearest = kMode == Rounding::rd ? -fma(-x, y, -z) : fma(x, y, z);
  if (kMode == Rounding::rn || !is_finite(x) || !is_finite(y) || !is_finite(z)) return nearest;
  const double error = fma_error(x, y, z, nearest);
  return corrected<kMode>(nearest, error > 0, error < 0);
}

template <Rounding kMode>
SATEEN_HELPER float rounded_to_float(double x) {
  const auto nearest = float(x);
  return corrected<kMode>(nearest, x > nearest, x < nearest);
}

/// A 64-bit integer as a float or a double. Rounding twice in one direction is as good as once.
template <Rounding kMode, class T, class Integer>
SATEEN_HELPER T rounded_from_integer(Integer x) {
  if constexpr (kMode == Rounding::rn) return T(x);
  const double wide = rounded_add<kMode>(double(x >> 32) * 0x1p32, double(unsigned(x)));
  if constexpr (kIsFloat<T>) return rounded_to_float<kMode>(wide);
  return T(wide);
}

}  // namespace sateen::devicelib
