// exp and log2 from plain arithmetic, since libraries differ in their last bit from one device to another.
#pragma once
#include <cstdint>

#include "libs/common/numbers.h"

// For the rest of each file that includes this.
#pragma clang fp contract(off)

namespace sateen::analytics::boost {

/// Within 3e-13 of the truth, as a share. Beyond ±700 it stays as it is there.
SATEEN_ANYWHERE double exponential(double x) {
  constexpr double kRounder = 0x1.8p52;
  x = x < -700 ? -700 : x > 700 ? 700 : x;
  const double shifted = x * 1.4426950408889634 + kRounder, r = x - (shifted - kRounder) * 0.6931471805599453,
               s = r * r;
  const double even = 1 + s * (1. / 2 + s * (1. / 24 + s * (1. / 720 + s * (1. / 40320 + s * (1. / 3628800)))));
  const double odd = 1 + s * (1. / 6 + s * (1. / 120 + s * (1. / 5040 + s * (1. / 362880 + s * (1. / 39916800)))));
  return (even + r * odd) * __builtin_bit_cast(double, (__builtin_bit_cast(uint64_t, shifted) + 1023) << 52);
}

/// Of a positive, normal number.
SATEEN_ANYWHERE double binary_logarithm(double x) {
  const int64_t bits = __builtin_bit_cast(int64_t, x),
                power = (bits - __builtin_bit_cast(int64_t, 0.7071067811865476)) >> 52;
  const double rest = __builtin_bit_cast(double, bits - power * (int64_t{1} << 52)), z = (rest - 1) / (rest + 1),
               s = z * z;
  const double series =
      1 + s * (1. / 3 + s * (1. / 5 + s * (1. / 7 + s * (1. / 9 + s * (1. / 11 + s * (1. / 13 + s * (1. / 15)))))));
  return static_cast<double>(power) + z * series * 2.8853900817779268;
}

}  // namespace sateen::analytics::boost
