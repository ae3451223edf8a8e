// The inverse sine, cosine and tangent.
#pragma once
#include "target.h"

namespace sateen::devicelib {

/// quarters * pi/2 + small - large, keeping the low part of pi/2 through a cancellation.
template <class T>
SATEEN_HELPER T from_quarter_turns(T quarters, T large, T small) {
  using C = Coefficients<T>;
  return fma(quarters, C::kHalfPi[0], -large) + fma(quarters, C::kHalfPi[1], small);
}

/// asin(x) is head + tail near zero. Elsewhere that is acos(|x|).
template <class T>
struct Arc {
  bool near_zero;
  T head, tail;
};

template <class T>
SATEEN_HELPER Arc<T> arc_of(T x) {
  const bool near_zero = abs(x) < T(0.5625);
  const T half_rest = fma(abs(x), T(-0.5), T(0.5));
  const T square = select(near_zero, x * x, half_rest);
  const T head = select(near_zero, x, 2 * sqrt(half_rest));
  return {near_zero, head, head * square * polynomial(Coefficients<T>::kAsin, square)};
}

template <class T>
SATEEN_HELPER T asin(T x) {
  const Arc<T> arc = arc_of(x);
  return copysign(select(arc.near_zero, arc.head + arc.tail, from_quarter_turns(T(1), arc.head, -arc.tail)), x);
}

template <class T>
SATEEN_HELPER T acos(T x) {
  const Arc<T> arc = arc_of(x);
  const T reflected = from_quarter_turns(select(arc.near_zero, T(1), T(2)), arc.head, -arc.tail);
  return select(x >= T(0.5625), arc.head + arc.tail, reflected);
}

/// atan(x) - x, for x from 0 to 1.
template <class T>
SATEEN_HELPER T atan_tail(T x) {
  return x * (x * x * polynomial(Coefficients<T>::kAtan, x * x));
}

template <class T>
SATEEN_HELPER T atan(T x) {
  const bool steep = abs(x) > 1;
  const T slope = select(steep, reciprocal(at_most(abs(x), T(1e30))), abs(x));
  const T tail = atan_tail(slope);
  return copysign(select(steep, from_quarter_turns(T(1), slope, -tail), slope + tail), x);
}

template <class T>
SATEEN_HELPER T atan2(T y, T x) {
  const bool steep = abs(y) > abs(x);
  const T ratio = select(steep, abs(x), abs(y)) / select(steep, abs(y), abs(x));
  const T slope = select(abs(x) == abs(y), select(x == 0, T(0), T(1)), ratio);
  const T quarters = select(steep, T(1), select(sign_bit(x), T(2), T(0)));
  const T backwards = select(steep != sign_bit(x), slope, -slope);
  return copysign(from_quarter_turns(quarters, backwards, -atan_tail(backwards)), y);
}

}  // namespace sateen::devicelib
