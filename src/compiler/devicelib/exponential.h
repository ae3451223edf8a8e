// Exponentials. Each reduces its argument to 2^n times a polynomial, and needs no table.
#pragma once
#include "target.h"

namespace sateen::devicelib {

/// fraction * 2^n, where `shifted` is n + kRounder, and `x` is the logarithm of the result to a base of 2^base_log2.
template <class T>
SATEEN_HELPER T scale_exponential(T fraction, T shifted, T x, T base_log2) {
  constexpr int kBias = Format<T>::kBias;
  T result = from_bits<T>(bits_of(fraction) + (bits_of(shifted) << Format<T>::kMantissa));
  if (SATEEN_RARELY(!(abs(x) < (kBias - 3) / base_log2))) {
    // Two steps reach the subnormals and infinity. Results that vanish skip them: subnormals are slow on many CPUs.
    const bool vanishes = x < -(kBias + Format<T>::kMantissa + 2) / base_log2;
    const T step = select(x < 0, T(0x1p-60), T(0x1p60));
    const T partial = from_bits<T>(bits_of(result) - bits_of(step) + bits_of(T(1)));
    result = select(x < (kBias + 3) / base_log2, select(vanishes, T(0), partial) * step, x + kInfinity<T>);
  }
  return result;
}

/// e^(x.high + x.low) * 2^kShift, for a shift of 0 or -1. A low part of -0 costs nothing.
template <int kShift = 0, class T>
SATEEN_HELPER T exp(Pair<T> x) {
  using C = Coefficients<T>;
  const T shifted = fma(x.high, C::kLog2E[0], kRounder<T> + kShift);
  const T n = shifted - (kRounder<T> + kShift);
  const T r = fma(n, -C::kLn2[1], fma(n, -C::kLn2[0], x.high)) + x.low;
  const T fraction = fma(fma(polynomial(C::kExp, r), r, T(1)), r, T(1));
  return scale_exponential(fraction, shifted, x.high, C::kLog2E[0]);
}

template <int kShift = 0, class T>
SATEEN_HELPER T exp(T x) {
  return exp<kShift>(Pair<T>{x, T(-0.0)});
}

template <class T>
SATEEN_HELPER T exp2(T x) {
  const T shifted = x + kRounder<T>;
  const T r = x - (shifted - kRounder<T>);
  return scale_exponential(fma(polynomial(Coefficients<T>::kExp2, r), r, T(1)), shifted, x, T(1));
}

template <class T>
SATEEN_HELPER T exp10(T x) {
  return exp(pair_of(Coefficients<T>::kLn10) * x);
}

/// Beyond this, e^-x is nothing beside 1, and 1 is nothing beside e^x.
inline constexpr int kExpLimit = 40;

/// e^x - 1, for x within twice kExpLimit of zero.
template <class T>
SATEEN_HELPER Pair<T> wide_expm1(T x) {
  using C = Coefficients<T>;
  const T shifted = fma(x, C::kLog2E[0], kRounder<T>);
  const T n = shifted - kRounder<T>;
  const T scale = from_bits<T>(bits_of(T(1)) + (bits_of(shifted) << Format<T>::kMantissa));
  const T high = fma(n, -C::kLn2[0], x);
  const T low = n * -C::kLn2[1];
  const T r = high + low;
  const Pair<T> head = ordered_sum(scale - 1, scale * high);
  return ordered_sum(head.high, fma(scale, fma(polynomial(C::kExp, r) * r, r, low), head.low));
}

template <class T>
SATEEN_HELPER T expm1(T x) {
  T result = copysign(wide_expm1(at_least(x, T(-kExpLimit))).high, x);
  if (SATEEN_RARELY(x > kExpLimit)) result = exp(x);
  return result;
}

template <class T>
SATEEN_HELPER T cosh(T x) {
  const T half = exp<-1>(abs(x));
  return fma(reciprocal(at_most(half, T(1e30))), T(0.25), half);
}

template <class T>
SATEEN_HELPER T sinh(T x) {
  const Pair<T> growth = wide_expm1(abs(x));
  T size = (growth.high + (growth.low + quotient(growth.high, growth.high + 1))) / 2;
  if (SATEEN_RARELY(abs(x) > kExpLimit)) size = exp<-1>(abs(x));
  return copysign(size, x);
}

SATEEN_HELPER float tanh(float x) {
  const float size = abs(x);
  const float square = x * x;
  const float small = fma(size * square, polynomial(Coefficients<float>::kTanh, square), size);
  const float growth = rough_exp2(at_most(size, 10.0f) * (2 * Coefficients<float>::kLog2E[0]));
  return copysign(select(size >= 0.625f, fma(reciprocal(growth + 1), -2.0f, 1.0f), small), x);
}

SATEEN_HELPER double tanh(double x) {
  const Pair<double> growth = wide_expm1(at_most(2 * abs(x), double{kExpLimit}));
  const Pair<double> divisor = exact_sum(growth.high, 2.0);
  const double inverse = reciprocal(divisor.high);
  const double first = growth.high * inverse;
  const double residual = fma(-first, divisor.high, growth.high) + fma(-first, divisor.low + growth.low, growth.low);
  return copysign(fma(residual, inverse, first), x);
}

}  // namespace sateen::devicelib
