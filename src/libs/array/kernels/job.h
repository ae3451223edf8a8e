// One launch of an element-wise kernel: where each operand's elements lie.
#pragma once
#include <bit>
#include <cstdint>

#include "libs/common/numbers.h"

namespace sateen::libs::array::kernels {

inline constexpr int kMostRank = 5, kMostSlots = 4;
/// The elements of a row that one warp takes.
inline constexpr int kTile = 128;

/// Divides numbers below 2^31 with one product.
struct Divisor {
  uint32_t value, factor, shift;

  static Divisor of(uint32_t value) {
    const uint32_t shift = std::bit_width(value - 1);
    return {value, static_cast<uint32_t>((((uint64_t{1} << shift) - value) << 32) / value + 1), shift};
  }
  SATEEN_ANYWHERE uint32_t divide(uint32_t number) const {
    return (static_cast<uint32_t>(uint64_t{number} * factor >> 32) + number) >> shift;
  }
};

struct alignas(16) Bits128 {
  uint64_t low, high;
};

struct Slot {
  /// If it is null, every element is the constant.
  char* data;
  int64_t strides[kMostRank];
  Bits128 constant;
};

/// Dimension 0 varies fastest, and slot 0 is the result. A job is *by rows* if each slot is consecutive or constant
/// along that dimension. It then counts tiles, and a warp finds a tile's address once for all of its elements.
struct Job {
  uint32_t count;
  /// The length of the rows, or 0 if the job is not by rows.
  uint32_t row;
  int rank;
  Divisor extents[kMostRank];
  Slot slots[kMostSlots];
};

}  // namespace sateen::libs::array::kernels
