// Sines and cosines, from polynomials on an eighth of a turn to either side of zero.
#pragma once
#include "target.h"

namespace sateen::devicelib {

template <class T>
struct SineCosine {
  T sine, cosine;
};

/// Turns a point on by the number of quarter turns in the low bits of `shifted`.
template <class T>
SATEEN_HELPER SineCosine<T> turned(SineCosine<T> point, T shifted) {
  constexpr int kToSign = 8 * sizeof(T) - 2;
  const Bits<T> quarters = bits_of(shifted);
  const Bits<T> sign = bits_of(T(-0.0));
  const bool odd = quarters & 1;
  return {from_bits<T>(bits_of(select(odd, point.cosine, point.sine)) ^ (quarters << kToSign & sign)),
          from_bits<T>(bits_of(select(odd, point.sine, point.cosine)) ^ ((quarters + 1) << kToSign & sign))};
}

/// Beyond this, three parts of pi/2 are too few.
template <class T>
SATEEN_HELPER bool needs_long_reduction(T x) {
  return abs(x) > (kIsFloat<T> ? T(3e4) : T(1e9));
}

template <class T>
SATEEN_HELPER SineCosine<T> moderate_sincos(T x) {
  using C = Coefficients<T>;
  const T shifted = fma(x, C::kTwoOverPi[0], kRounder<T>);
  const T n = shifted - kRounder<T>;
  const T r = fma(n, -C::kHalfPi[2], fma(n, -C::kHalfPi[1], fma(n, -C::kHalfPi[0], x)));
  const T square = r * r;
  const T cube = fma(r, square, T(0));  // Never -0, so that the sum below keeps the sign of a zero.
  return turned<T>({fma(cube, polynomial(C::kSin, square), r), fma(square, polynomial(C::kCos, square), T(1))},
                   shifted);
}

template <class T>
SATEEN_HELPER T sin(T x) {
  T result = moderate_sincos(x).sine;
  if (SATEEN_RARELY(needs_long_reduction(x))) result = library_sin(x);
  return result;
}

template <class T>
SATEEN_HELPER T cos(T x) {
  T result = moderate_sincos(x).cosine;
  if (SATEEN_RARELY(needs_long_reduction(x))) result = library_cos(x);
  return result;
}

template <class T>
SATEEN_HELPER SineCosine<T> sincos(T x) {
  SineCosine<T> result = moderate_sincos(x);
  if (SATEEN_RARELY(needs_long_reduction(x))) result = {library_sin(x), library_cos(x)};
  return result;
}

template <class T>
SATEEN_HELPER SineCosine<T> sincospi(T x) {
  using C = Coefficients<T>;
  const T turn = fma(rint(x / 2), T(-2), x);
  const T shifted = fma(turn, T(2), kRounder<T>);
  const T r = fma(shifted - kRounder<T>, T(-0.5), turn);
  const T square = r * r;
  const T sine = fma(r, T(3.14159265f), r * polynomial(C::kSinPi, square));
  const SineCosine<T> result = turned<T>({sine, fma(square, polynomial(C::kCosPi, square), T(1))}, shifted);
  return {select(result.sine == 0, copysign(T(0), x), result.sine), result.cosine + T(0)};
}

}  // namespace sateen::devicelib
