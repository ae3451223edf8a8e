// Functions whose results are exact: exponents, neighbours and remainders.
#pragma once
#include "numeric.h"

namespace sateen::devicelib {

/// For a finite number other than zero.
template <class T>
SATEEN_HELPER int exponent_of(T x) {
  const bool subnormal = abs(x) < Format<T>::kLeastNormal;
  const T normal = abs(x) * select(subnormal, T(0x1p60), T(1));
  return int(bits_of(normal) >> Format<T>::kMantissa) - Format<T>::kBias - select(subnormal, 60, 0);
}

template <class T>
SATEEN_HELPER T ldexp(T x, int exponent) {
  // Each step down stops short of the subnormals unless the result vanishes, so that only the last one rounds.
  constexpr int kUp = Format<T>::kBias;
  constexpr int kDown = 1 - kUp + Format<T>::kMantissa + 1;
  if (SATEEN_RARELY(exponent > kUp || exponent < 1 - kUp)) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const int step = select(exponent > kUp, kUp, select(exponent < 1 - kUp, kDown, 0));
      x *= power_of_two<T>(step);
      exponent -= step;
    }
    exponent = at_least(at_most(exponent, kUp), 1 - kUp);
  }
  return x * power_of_two<T>(exponent);
}

template <class T>
SATEEN_HELPER T frexp(T x, int* exponent) {
  *exponent = select(x != 0 && is_finite(x), exponent_of(x) + 1, 0);
  return ldexp(x, -*exponent);
}

template <class T>
SATEEN_HELPER int ilogb(T x) {
  return select(x == 0 || is_nan(x), -__INT_MAX__ - 1, select(is_finite(x), exponent_of(x), __INT_MAX__));
}

template <class T>
SATEEN_HELPER T logb(T x) {
  return select(x == 0, -kInfinity<T>, select(is_finite(x), T(exponent_of(x)), abs(x)));
}

template <class T>
SATEEN_HELPER T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(select(x == *whole, T(0), x - *whole), x);
}

template <class T>
SATEEN_HELPER T fdim(T x, T y) {
  return select(x <= y, T(0), x - y);
}

template <class T>
SATEEN_HELPER T nextafter(T x, T y) {
  const T away = from_bits<T>(bits_of(x) + select((x < y) == (x > 0), Bits<T>{1}, ~Bits<T>{0}));
  const T next = select(x == 0, copysign(from_bits<T>(1), y), away);
  return select(is_nan(x) || is_nan(y), kNan<T>, select(x == y, y, next));
}

template <class T>
struct Division {
  T rest;
  unsigned quotient;  ///< Its low bits.
};

/// Divides sizes, by as many bits in a step as a quotient holds exactly.
template <class T>
SATEEN_HELPER Division<T> divide_sizes(T x, T y) {
  constexpr int kStep = Format<T>::kMantissa - 3;
  if (!is_finite(x) || !(y > 0)) return {kNan<T>, 0};
  unsigned quotient = 0;
  while (x >= y) {
    const int shift = x < y * power_of_two<T>(kStep) ? 0 : at_least(exponent_of(x) - exponent_of(y) - kStep, 0);
    const T divisor = ldexp(y, shift);
    const T digits = trunc(x / divisor);  // Perhaps one too many.
    const T rest = fma(-digits, divisor, x);
    x = select(rest < 0, rest + divisor, rest);
    quotient += select(shift < 3, (unsigned(bits_of(digits + kRounder<T>)) - (rest < 0)) << (shift & 3), 0U);
  }
  return {x, quotient};
}

template <class T>
SATEEN_HELPER T fmod(T x, T y) {
  return copysign(divide_sizes(abs(x), abs(y)).rest, x);
}

template <class T>
SATEEN_HELPER T remquo(T x, T y, int* quotient) {
  const Division<T> division = divide_sizes(abs(x), abs(y));
  const T short_by = abs(y) - division.rest;
  const bool up = short_by < division.rest || (short_by == division.rest && (division.quotient & 1));
  const int size = int((division.quotient + up) & 7);
  *quotient = select(sign_bit(x) != sign_bit(y), -size, size);
  return select(up, -short_by, division.rest) * copysign(T(1), x);
}

}  // namespace sateen::devicelib
