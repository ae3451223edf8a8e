// Keys: unsigned integers that are in the order of the real numbers that they stand for. With them, a kernel that only
// compares is instantiated for each size, and not for each type and direction.
#pragma once
#include "libs/array/type.h"
#include "libs/common/numbers.h"

namespace sateen::libs::array::kernels {

struct Ordering {
  uint64_t sign;
  /// The bits of a float's infinity, and 0 for an integer.
  uint64_t infinity;
  uint64_t flip, nan;
  /// Both zeros get one key, so that a stable order keeps them as they come.
  bool merges_zeros;

  /// NaN is the greatest number.
  static Ordering of(Type type, bool descends, bool merges_zeros) {
    const int size = size_of(type);
    const uint64_t infinity = size == 2 ? 0x7c00 : size == 4 ? 0x7f80'0000 : uint64_t{0x7ff} << 52;
    const uint64_t flip = descends ? ~uint64_t{0} : 0;
    return {is_signed_integer(type) || is_floating(type) ? uint64_t{1} << (8 * size - 1) : 0,
            is_floating(type) ? infinity : 0, flip, ~flip, merges_zeros};
  }

  template <class U>
  SATEEN_ANYWHERE U key(U bits) const {
    if (infinity == 0) return bits ^ U(sign ^ flip);
    const U magnitude = bits & U(~sign);
    const bool is_negative = bits != magnitude && (magnitude != 0 || !merges_zeros);
    return magnitude > U(infinity) ? U(nan) : U((is_negative ? ~bits : bits | U(sign)) ^ U(flip));
  }

  template <class U>
  SATEEN_ANYWHERE U bits(U key) const {
    key ^= U(flip);
    return infinity == 0 || key & U(sign) ? U(key ^ U(sign)) : U(~key);
  }
};

}  // namespace sateen::libs::array::kernels
