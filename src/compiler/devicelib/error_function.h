// The error function, its complements and inverses, and the normal distribution.
#pragma once
#include "logarithm.h"

namespace sateen::devicelib {

SATEEN_HELPER float erf(float x) {
  using C = Coefficients<float>;
  const float size = at_most(abs(x), 4.0f);
  const float small = fma(size, polynomial(C::kErfSmall, size * size), size);
  const float large = 1 - rough_exp2(size * polynomial(C::kErfLarge, size));
  return copysign(select(size >= 0.9375f, large, small), x);
}

SATEEN_HELPER double erf(double x) {
  using C = Coefficients<double>;
  const double size = at_most(abs(x), 6.0);
  if (size >= 0.9375) return copysign(1 - exp2(size * polynomial(C::kErfLarge, size)), x);
  return fma(x, polynomial(C::kErfSmall, x * x), x);
}

/// e^(x^2) erfc(x), for x from 0 to 1e30.
template <class T>
SATEEN_HELPER T positive_erfcx(T x) {
  const T bounded = at_most(x, T(1e30));
  const T q_plus_one = quotient(2 * bounded, bounded + 3);
  const Pair<T> divisor = exact_sum(bounded, T(0.5));
  const T excess = q_plus_one * polynomial(Coefficients<T>::kErfcx, q_plus_one - 1);
  const T inverse = reciprocal(divisor.high);
  const T first = (excess + T(0.5)) * inverse;
  return fma(fma(-first, divisor.low, fma(-first, divisor.high, T(0.5)) + excess), inverse, first);
}

template <class T>
SATEEN_HELPER T erfcx(T x) {
  if (SATEEN_RARELY(x > T(1e30))) return T(0.5641895835477563) / x;
  const T result = positive_erfcx(abs(x));
  return x < 0 ? fma(T(2), exp(exact_product(x, x)), -result) : result;
}

template <class T>
SATEEN_HELPER T erfc(T x) {
  const T tail = positive_erfcx(abs(x)) * exp(exact_product(-x, x));
  return select(x < 0, 2 - tail, tail);
}

template <class T>
SATEEN_HELPER T normcdf(T x) {
  const T tail = positive_erfcx(abs(x) * T(0.7071067811865476)) / 2 * exp(exact_product(-x / 2, x));
  return select(x > 0, 1 - tail, tail);
}

/// erfinv(x), given 1 - x^2 with no more than a rounding error.
template <class T>
SATEEN_HELPER T erfinv(T x, T complement) {
  const T w = -log(complement);
  T result = 0;
  if constexpr (kIsFloat<T>) {
    result = fma(x, polynomial(Coefficients<T>::kErfinv, w), x);
  } else {
    result = fma(x, polynomial(Coefficients<T>::kErfinvCentred, w - 2), x);
  }
  if (SATEEN_RARELY(w > 5)) {
    const double root = sqrt(double{w});
    const double t = 1 / sqrt(root);
    const double excess = w < 40 ? polynomial(Coefficients<double>::kErfinvTail, t - 0.53125)
                                 : polynomial(Coefficients<double>::kErfinvFarTail, t - 0.3125);
    const double size = fma(root, excess, root);
    result = select(complement == 0, kInfinity<T>, T(size));
  }
  return copysign(result, x);
}

template <class T>
SATEEN_HELPER T erfinv(T x) {
  return erfinv(x, fma(-x, x, T(1)));
}
template <class T>
SATEEN_HELPER T erfcinv(T x) {
  return erfinv(1 - x, fma(-x, x, 2 * at_most(x, T(2))));
}
template <class T>
SATEEN_HELPER T normcdfinv(T x) {
  return fma(erfcinv(x + x), T(-1.4142135623730951), T(0));
}

}  // namespace sateen::devicelib
