// Logarithms and powers.
#pragma once
#include "exponential.h"

namespace sateen::devicelib {

/// (1 + offset) * 2^exponent, with 1 + offset between sqrt(1/2) and sqrt(2).
template <class T>
struct NearOne {
  T offset, exponent;
};

/// Splits a positive normal number.
template <class T>
SATEEN_HELPER NearOne<T> split_normal(T x) {
  constexpr int kMantissa = Format<T>::kMantissa;
  if constexpr (kIsFloat<T>) {
    const int exponent = int(bits_of(x) - bits_of(0.70710678f)) >> kMantissa;
    return {from_bits<T>(bits_of(x) - (unsigned(exponent) << kMantissa)) - 1, T(exponent)};
  } else {  // Few vector units shift or convert signed 64-bit integers.
    const Bits<T> biased = (bits_of(x) + (bits_of(1.0) - bits_of(0.7071067811865476))) >> kMantissa;
    const T exponent = from_bits<T>(bits_of(kRounder<T>) | biased) - (kRounder<T> + Format<T>::kBias);
    return {from_bits<T>(bits_of(x) - (biased << kMantissa) + bits_of(1.0)) - 1, exponent};
  }
}

/// Splits any positive finite number.
template <class T>
SATEEN_HELPER NearOne<T> split(T x) {
  const bool subnormal = x < Format<T>::kLeastNormal;
  const NearOne<T> parts = split_normal(x * select(subnormal, T(0x1p60), T(1)));
  return {parts.offset, parts.exponent - select(subnormal, T(60), T(0))};
}

/// Applies a logarithm that knows nothing of subnormals or special values.
template <class T, class Logarithm>
SATEEN_HELPER T logarithm_of(T x, Logarithm logarithm) {
  T result = logarithm(split_normal(x));
  if (SATEEN_RARELY(!is_positive_normal(x))) {
    const T special = select(x == 0, -kInfinity<T>, select(x > 0, x, kNan<T>));
    result = select(x > 0 && is_finite(x), logarithm(split(x)), special);
  }
  return result;
}

/// The natural logarithm, with enough extra bits that multiplying it by any exponent loses none of pow's.
template <class T>
SATEEN_HELPER Pair<T> wide_log(NearOne<T> x) {
  using C = Coefficients<T>;
  // log(1 + f) = 2 atanh(s), where s = f / (2 + f).
  const T f = x.offset;
  const T inverse = reciprocal(f + 2);
  const T s = f * inverse;
  const T s_low = inverse * fma(-s, f, fma(T(-2), s, f));
  const Pair<T> square = exact_product(s, s);
  const T tail = fma(square.high, polynomial(C::kAtanhTail, square.high), C::kTwoThirds[1]);
  // A float's exponents are small enough to do without the cubic term's low part.
  const Pair<T> cubic = kIsFloat<T> ? Pair<T>{s * fma(square.high, C::kTwoThirds[0], square.high * tail), T(-0.0)}
                                    : square * s * ordered_sum(C::kTwoThirds[0], tail);
  const Pair<T> series = ordered_sum(s + s, cubic.high);
  const Pair<T> octaves = pair_of(C::kLn2) * x.exponent;
  const Pair<T> sum = ordered_sum(octaves.high, series.high);
  return {sum.high, fma(s_low, fma(T(2), square.high, T(2)), cubic.low) + series.low + octaves.low + sum.low};
}

/// The logarithm plus a tiny `extra`, where -0 costs nothing.
SATEEN_HELPER float log_plus(NearOne<float> x, float extra) {
  const float f = x.offset;
  const float near_one = fma(polynomial(Coefficients<float>::kLog, f) * f, f, extra) + f;
  return fma(x.exponent, Coefficients<float>::kLn2[0], near_one);
}

SATEEN_HELPER double log_plus(NearOne<double> x, double extra) {
  using C = Coefficients<double>;
  // With s = f / (2 + f), 2s is f - f s. That leaves the rounding of s to a small term.
  const double f = x.offset;
  const double s = f * reciprocal(f + 2);
  const double half_square = 0.5 * f * f;
  const double small = fma(s, fma(s * s, polynomial(C::kAtanh, s * s), half_square), extra);
  return fma(x.exponent, C::kLn2[0], f - (half_square - fma(x.exponent, C::kLn2[1], small)));
}

SATEEN_HELPER float log_near_one(float f) { return fma(polynomial(Coefficients<float>::kLog, f) * f, f, f); }

SATEEN_HELPER float log(float x) {
  return logarithm_of(x, [](NearOne<float> parts) {
    return fma(parts.exponent, Coefficients<float>::kLn2[0], log_near_one(parts.offset));
  });
}

SATEEN_HELPER double log(double x) {
  return logarithm_of(x, [](NearOne<double> parts) { return log_plus(parts, -0.0); });
}

template <class T>
SATEEN_HELPER T log1p(T x) {
  const Pair<T> sum = exact_sum(T(1), x);
  const T lost = sum.low * reciprocal(at_most(sum.high, T(1e30)));
  return copysign(logarithm_of(sum.high, [lost](NearOne<T> parts) { return log_plus(parts, lost); }), x);
}

SATEEN_HELPER float log2(float x) {
  return logarithm_of(x, [](NearOne<float> parts) {
    using C = Coefficients<float>;
    const float f = parts.offset;
    const float small = f * fma(polynomial(C::kLog, f) * f, C::kLog2E[0], C::kLog2E[1]);
    return fma(f, C::kLog2E[0], small) + parts.exponent;
  });
}

SATEEN_HELPER double log2(double x) {
  return logarithm_of(
      x, [](NearOne<double> parts) { return rounded(wide_log(parts) * pair_of(Coefficients<double>::kLog2E)); });
}

/// Both are exact at the powers of ten, which programs truncate to count digits.
SATEEN_HELPER float log10(float x) {
  return logarithm_of(x, [](NearOne<float> parts) {
    using C = Coefficients<float>;
    const float small = fma(log_near_one(parts.offset), C::kLog10E[0], parts.exponent * C::kLog10Two[1]);
    return fma(parts.exponent, C::kLog10Two[0], small);
  });
}

SATEEN_HELPER double log10(double x) {
  return logarithm_of(
      x, [](NearOne<double> parts) { return rounded(wide_log(parts) * pair_of(Coefficients<double>::kLog10E)); });
}

template <class T>
SATEEN_HELPER T general_pow(T x, T y) {
  const T size = abs(x);
  T result = exp(wide_log(split(size)) * y);
  if (SATEEN_RARELY(!(x > 0 && x < kInfinity<T> && is_finite(y)))) {
    const bool integer = trunc(y) == y;
    const bool odd = integer && trunc(y / 2) != y / 2;
    const bool extreme = size == 0 || !is_finite(size) || !is_finite(y);
    result = select(extreme, select((size > 1) == (y > 0), kInfinity<T>, T(0)), result);
    result = select(size == 1 || y == 0, T(1), result);
    result = select(odd, copysign(result, x), result);
    const bool undefined = is_nan(x) || is_nan(y) || (x < 0 && is_finite(x) && !integer);
    result = select(undefined && x != 1 && y != 0, kNan<T>, result);
  }
  return result;
}

}  // namespace sateen::devicelib
