// The cube root and its reciprocal.
#pragma once
#include "numeric.h"

namespace sateen::devicelib {

template <class T>
SATEEN_HELPER T cbrt(T x) {
  const bool tiny = abs(x) < T(0x1p-60);
  const T size = abs(x) * select(tiny, T(0x1p90), T(1));

  // Dividing the bits gives the reciprocal to 4%, and each step of the binomial series about four times the digits.
  constexpr int kLowBits = 8 * sizeof(T) - 32;
  constexpr unsigned kFourThirdsOfOne = kIsFloat<T> ? 0x54a21d2a : 0x553ee966;
  T inverse = from_bits<T>(Bits<T>{kFourThirdsOfOne - unsigned(bits_of(size) >> kLowBits) / 3} << kLowBits);
  for (int step = 0; step < (kIsFloat<T> ? 1 : 2); ++step) {
    constexpr T kSeries[] = {T(1.0 / 3), T(2.0 / 9), T(14.0 / 81)};
    const T error = fma(-(size * inverse), inverse * inverse, T(1));
    inverse = fma(inverse * error, polynomial(kSeries, error), inverse);
  }
  const T first = size * (inverse * inverse);
  const T root = fma(fma(-(first * first), first, size), inverse * inverse * T(1.0 / 3), first);
  return select(x != 0 && is_finite(x), copysign(root * select(tiny, T(0x1p-30), T(1)), x), x);
}

template <class T>
SATEEN_HELPER T rcbrt(T x) {
  const T first = 1 / cbrt(x);
  const Pair<T> one = exact_product(x, first) * exact_product(first, first);
  return select(x != 0 && is_finite(x), fma((1 - one.high) - one.low, first * T(1.0 / 3), first), first);
}

}  // namespace sateen::devicelib
