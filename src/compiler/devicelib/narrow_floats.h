// Conversions to half and bfloat16 in each rounding mode.
#pragma once
#include "target.h"

namespace sateen::devicelib {

enum class Rounding : unsigned char { rn, rz, ru, rd };

/// Corrects the bits of a result that was rounded to nearest, given on which side of it the exact value lies.
template <Rounding kMode, class Word>
SATEEN_HELPER Word redirect(Word nearest, bool exact_above, bool exact_below) {
  const bool negative = nearest >> (8 * sizeof(Word) - 1);
  const bool exact_larger = negative ? exact_below : exact_above;
  const bool exact_smaller = negative ? exact_above : exact_below;
  const bool outwards = kMode == (negative ? Rounding::rd : Rounding::ru);
  if constexpr (kMode == Rounding::rn) return nearest;
  return nearest + Word(outwards && exact_larger) - Word(!outwards && exact_smaller);
}

/// Truncates and marks an inexact result in its last bit, so that rounding it again gives no second error.
SATEEN_HELPER float round_to_odd(double x) {
  const auto nearest = float(x);
  const bool above = x > nearest;
  const bool below = x < nearest;
  return from_bits<float>(redirect<Rounding::rz>(bits_of(nearest), above, below) | unsigned(above || below));
}

template <Rounding kMode>
SATEEN_HELPER unsigned short to_half(float x) {
  const unsigned short nearest = nearest_half(x);
  const float value = __builtin_bit_cast(_Float16, nearest);
  return redirect<kMode>(nearest, x > value, x < value);
}

template <Rounding kMode>
SATEEN_HELPER unsigned short to_bfloat16(float x) {
  const unsigned short nearest = nearest_bfloat16(x);
  const auto value = from_bits<float>(unsigned{nearest} << 16);
  return redirect<kMode>(nearest, x > value, x < value);
}

}  // namespace sateen::devicelib
