// The bits of floating-point numbers, polynomials, and arithmetic on pairs of numbers for twice the precision.
#pragma once
#include "coefficients.h"

#define SATEEN_HELPER static inline __attribute__((always_inline))
#define SATEEN_RARELY(condition) __builtin_expect(condition, false)

namespace sateen::devicelib {

template <class T>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  using SignedBits = int;
  static constexpr int kMantissa = 23, kBias = 127;
  static constexpr float kLeastNormal = __FLT_MIN__, kGreatest = __FLT_MAX__;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  using SignedBits = long long;
  static constexpr int kMantissa = 52, kBias = 1023;
  static constexpr double kLeastNormal = __DBL_MIN__, kGreatest = __DBL_MAX__;
};

template <class T>
using Bits = Format<T>::Bits;
template <class T>
inline constexpr bool kIsFloat = sizeof(T) == sizeof(float);
template <class T>
inline constexpr T kInfinity = __builtin_inff();
template <class T>
inline constexpr T kNan = __builtin_nanf("");
/// Adding this rounds a small number to an integer, and leaves that integer in the low bits of the sum.
template <class T>
inline constexpr T kRounder = T(Bits<T>{3} << (Format<T>::kMantissa - 1));

template <class T>
SATEEN_HELPER Bits<T> bits_of(T x) {
  return __builtin_bit_cast(Bits<T>, x);
}
template <class T>
SATEEN_HELPER T from_bits(Bits<T> bits) {
  return __builtin_bit_cast(T, bits);
}
/// For an exponent of a normal number.
template <class T>
SATEEN_HELPER T power_of_two(int exponent) {
  return from_bits<T>(Bits<T>(exponent + Format<T>::kBias) << Format<T>::kMantissa);
}

/// Unlike ?:, this has both values computed first, so it compiles to no branch.
template <class T>
SATEEN_HELPER T select(bool condition, T yes, T no) {
  return condition ? yes : no;
}
template <class T>
SATEEN_HELPER T fma(T x, T y, T z) {
  return __builtin_elementwise_fma(x, y, z);
}
template <class T>
SATEEN_HELPER T abs(T x) {
  return __builtin_elementwise_abs(x);
}
template <class T>
SATEEN_HELPER T sqrt(T x) {
  return __builtin_elementwise_sqrt(x);
}
template <class T>
SATEEN_HELPER T rint(T x) {
  return __builtin_elementwise_rint(x);
}
template <class T>
SATEEN_HELPER T trunc(T x) {
  return __builtin_elementwise_trunc(x);
}
template <class T>
SATEEN_HELPER T copysign(T x, T sign) {
  return __builtin_elementwise_copysign(x, sign);
}
template <class T>
SATEEN_HELPER bool sign_bit(T x) {
  return bits_of(x) >> (8 * sizeof(T) - 1);
}
template <class T>
SATEEN_HELPER bool is_nan(T x) {
  return __builtin_isnan(x);
}
template <class T>
SATEEN_HELPER bool is_finite(T x) {
  return abs(x) < kInfinity<T>;
}
/// These two let a NaN through.
template <class T>
SATEEN_HELPER T at_most(T x, T limit) {
  return select(limit < x, limit, x);
}
template <class T>
SATEEN_HELPER T at_least(T x, T limit) {
  return select(limit > x, limit, x);
}

template <class T>
SATEEN_HELPER bool is_positive_normal(T x) {
  const Bits<T> least = bits_of(Format<T>::kLeastNormal);
  return bits_of(x) - least < bits_of(kInfinity<T>) - least;
}

template <class T, int kCount>
SATEEN_HELPER T polynomial(const T (&coefficients)[kCount], T x) {
  T sum = coefficients[kCount - 1];
#pragma unroll
  for (int i = kCount - 2; i >= 0; --i) sum = fma(sum, x, coefficients[i]);
  return sum;
}

/// The number high + low.
template <class T>
struct Pair {
  T high, low = 0;
};

template <class T, int kCount>
SATEEN_HELPER Pair<T> pair_of(const T (&parts)[kCount]) {
  return {parts[0], parts[1]};
}

/// For a `large` whose exponent is no less than that of `small`, or which is zero.
template <class T>
SATEEN_HELPER Pair<T> ordered_sum(T large, T small) {
  const T sum = large + small;
  return {sum, (large - sum) + small};
}
template <class T>
SATEEN_HELPER Pair<T> exact_sum(T x, T y) {
  const T sum = x + y;
  const T y_part = sum - x;
  return {sum, (x - (sum - y_part)) + (y - y_part)};
}
template <class T>
SATEEN_HELPER Pair<T> exact_product(T x, T y) {
  const T product = x * y;
  return {product, fma(x, y, -product)};
}

template <class T>
SATEEN_HELPER Pair<T> operator-(Pair<T> x) {
  return {-x.high, -x.low};
}
template <class T>
SATEEN_HELPER Pair<T> operator+(Pair<T> x, Pair<T> y) {
  const Pair<T> sum = exact_sum(x.high, y.high);
  return ordered_sum(sum.high, sum.low + (x.low + y.low));
}
template <class T>
SATEEN_HELPER Pair<T> operator*(Pair<T> x, T y) {
  const Pair<T> product = exact_product(x.high, y);
  return {product.high, fma(x.low, y, product.low)};
}
template <class T>
SATEEN_HELPER Pair<T> operator*(Pair<T> x, Pair<T> y) {
  const Pair<T> product = x * y.high;
  return {product.high, fma(x.high, y.low, product.low)};
}
template <class T>
SATEEN_HELPER Pair<T> operator/(Pair<T> x, Pair<T> y) {
  const T quotient = x.high / y.high;
  return ordered_sum(quotient, (fma(-quotient, y.high, x.high) + fma(-quotient, y.low, x.low)) / y.high);
}
template <class T>
SATEEN_HELPER T rounded(Pair<T> x) {
  return x.high + x.low;
}

}  // namespace sateen::devicelib
