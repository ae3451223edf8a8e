// All six comparisons with no branch: each is the set of outcomes for which it holds.
#pragma once
#include "libs/array/operations.h"

namespace sateen::libs::array::kernels {

struct Comparison {
  static constexpr unsigned kBelow = 1, kSame = 2, kAbove = 4, kUnordered = 8;
  unsigned outcomes;

  static Comparison of(Binary operation) {
    constexpr unsigned kSets[] = {kSame, kBelow | kAbove | kUnordered, kBelow, kBelow | kSame, kAbove, kAbove | kSame};
    return {kSets[static_cast<int>(operation) - static_cast<int>(Binary::kEqual)]};
  }

  template <class T>
  __device__ bool holds(T a, T b) const {
    return (outcomes & (a < b ? kBelow : a == b ? kSame : a > b ? kAbove : kUnordered)) != 0;
  }
};

}  // namespace sateen::libs::array::kernels
