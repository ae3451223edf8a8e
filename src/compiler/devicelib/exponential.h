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
    result = select(x < (kBias + 2) / base_log2, select(vanishes, T(0), partial) * step, x + kInfinity<T>);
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

template <class T>
SATEEN_HELPER T cosh(T x) {
  return SATEEN_RARELY(!(abs(x) < kHyperbolicLimit)) ? exp<-1>(abs(x)) : library_cosh(x);
}

template <class T>
SATEEN_HELPER T sinh(T x) {
  return SATEEN_RARELY(!(abs(x) < kHyperbolicLimit)) ? copysign(exp<-1>(abs(x)), x) : library_sinh(x);
}

SATEEN_HELPER float tanh(float x) {
  const float size = abs(x);
  const float square = x * x;
  const float small = fma(size * square, polynomial(Coefficients<float>::kTanh, square), size);
  const float growth = rough_exp2(at_most(size, 10.0f) * (2 * Coefficients<float>::kLog2E[0]));
  return copysign(select(size >= 0.625f, fma(reciprocal(growth + 1), -2.0f, 1.0f), small), x);
}

}  // namespace sateen::devicelib
