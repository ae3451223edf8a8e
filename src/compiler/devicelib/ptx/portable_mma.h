// mma.sync as shuffles and plain arithmetic.
#pragma once
#include "sateen/device/mma_forms.h"
#include "warp.h"

namespace sateen::devicelib {

SATEEN_HELPER float half_at(unsigned word, unsigned index) {
  return __builtin_bit_cast(_Float16, static_cast<unsigned short>(word >> 16 * index));
}

// An element type reads element i of a word as a number, with `other` from __sateen_MmaOption, and says how many
// elements a word has. An accumulator type reads and writes element i of a fragment.
namespace element {

struct f16 {
  static constexpr unsigned kCount = 2;
  static float at(unsigned word, unsigned i, bool /*other*/) { return half_at(word, i); }
  static float get(const unsigned* words, unsigned i) { return half_at(words[i / 2], i % 2); }
  static void set(unsigned* words, unsigned i, float x) {
    const unsigned bits = __builtin_bit_cast(unsigned short, static_cast<_Float16>(x));
    words[i / 2] = i % 2 ? words[i / 2] | bits << 16 : bits;
  }
};
struct bf16 {
  static constexpr unsigned kCount = 2;
  static float at(unsigned word, unsigned i, bool /*other*/) { return from_bits<float>(word >> 16 * i << 16); }
};
struct tf32 {
  static constexpr unsigned kCount = 1;
  static float at(unsigned word, unsigned /*i*/, bool /*other*/) { return from_bits<float>(word & ~0x1fffU); }
};
struct f8 {
  static constexpr unsigned kCount = 4;
  static float at(unsigned word, unsigned i, bool is_e5m2) {
    const unsigned byte = word >> 8 * i, magnitude = byte & 0x7f;
    const float e4m3 = select(magnitude == 0x7f, kNan<float>, half_at(magnitude << 7 | (byte & 0x80) << 8, 0) * 256);
    return select(is_e5m2, half_at(byte << 8, 0), e4m3);
  }
};
template <unsigned kBits>
struct Integer {
  static constexpr unsigned kCount = 32 / kBits;
  static int at(unsigned word, unsigned i, bool is_signed) {
    const unsigned top = word << (32 - kBits * (i + 1));
    return select(is_signed, static_cast<int>(top) >> (32 - kBits), static_cast<int>(top >> (32 - kBits)));
  }
};
using i8 = Integer<8>;
using i4 = Integer<4>;
struct b1 {};
struct f64 {};
struct f32 {
  static float get(const unsigned* words, unsigned i) { return from_bits<float>(words[i]); }
  static void set(unsigned* words, unsigned i, float x) { words[i] = bits_of(x); }
};
struct s32 {};

}  // namespace element

template <class Input, class Sum>
SATEEN_HELPER Sum add_products(Sum sum, unsigned a, unsigned b, unsigned options) {
  if constexpr (__is_same(Input, element::b1)) {
    return sum + __builtin_popcount(select((options & __sateen_mma_and) != 0, a & b, a ^ b));
  } else {
#pragma unroll
    for (unsigned i = 0; i < Input::kCount; ++i) {
      const Sum x = Input::at(a, i, options & __sateen_mma_other_a),
                y = Input::at(b, i, options & __sateen_mma_other_b);
      if constexpr (__is_same(Sum, float))
        sum = fma(x, y, sum);
      else
        sum += x * y;
    }
    return sum;
  }
}

/// A lane has two neighbouring columns of its group's row, and of the row eight below if there are 16. Word s of B, and
/// word s of each row of A, together with those of the group's other lanes, cover one stretch of the inner dimension.
template <class Input, unsigned kRows, unsigned kStretches, class Sum>
SATEEN_HELPER void multiply_by_groups(Sum* sums, const unsigned* a, const unsigned* b, unsigned options) {
#pragma unroll
  for (unsigned s = 0; s < kStretches; ++s) {
#pragma nounroll
    for (unsigned place = 0; place < 4; ++place) {
      const unsigned left = from_lane(b[s], 8 * place_in_group() + place);
      const unsigned right = from_lane(b[s], 8 * place_in_group() + 4 + place);
#pragma unroll
      for (unsigned row = 0; row < kRows; ++row) {
        const unsigned word = from_lane(a[s * kRows + row], 4 * own_group() + place);
        sums[2 * row] = add_products<Input>(sums[2 * row], word, left, options);
        sums[2 * row + 1] = add_products<Input>(sums[2 * row + 1], word, right, options);
      }
    }
  }
}

SATEEN_HELPER void multiply_doubles(unsigned* d, const unsigned* a, const unsigned* b, const unsigned* c) {
  using Bits64 = Bits<double>;
  const auto join = [](unsigned low, unsigned high) { return from_bits<double>(Bits64{high} << 32 | low); };
#pragma unroll
  for (unsigned column = 0; column < 2; ++column) {
    double sum = join(c[2 * column], c[2 * column + 1]);
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {
      const unsigned a_lane = 4 * own_group() + k, b_lane = 8 * place_in_group() + 4 * column + k;
      sum = fma(join(from_lane(a[0], a_lane), from_lane(a[1], a_lane)),
                join(from_lane(b[0], b_lane), from_lane(b[1], b_lane)), sum);
    }
    d[2 * column] = bits_of(sum);
    d[2 * column + 1] = bits_of(sum) >> 32;
  }
}

/// m8n8k4 on halves is four products, each by a group of four lanes and the group 16 lanes above it.
template <class D, class C>
SATEEN_HELPER void multiply_by_quad_pairs(unsigned* d, const unsigned* a, const unsigned* b, const unsigned* c,
                                          unsigned options) {
  const unsigned lane = __sateen_lane_id(), upper = lane / 16 * 4;
  const auto lane_of = [&](unsigned line) { return (lane & 12) + line % 4 + line / 4 * 16; };
  // Element k of a row of A or a column of B. In the other layout, a lane has one k of four such lines.
  const auto fetch = [&](const unsigned* words, unsigned line, unsigned k, bool other) {
    const unsigned source = lane_of(select(other, (line & 4) + k, line)), i = select(other, line % 4, k);
    return half_at(select(i < 2, from_lane(words[0], source), from_lane(words[1], source)), i % 2);
  };
#pragma unroll
  for (unsigned i = 0; i < 8; ++i) {
    constexpr bool kHalves = __is_same(D, element::f16);
    const unsigned row = upper + (kHalves ? lane % 4 : (lane & 1) + (i & 2));
    const unsigned column = kHalves ? i : (i & 5) + (lane & 2);
    float sum = 0;
    if constexpr (__is_same(C, D)) {
      sum = C::get(c, i);
    } else {
      const unsigned source = lane_of(row), word = i / 4 * 2;
      sum = half_at(select((lane & 2) != 0, from_lane(c[word + 1], source), from_lane(c[word], source)), i % 2);
    }
#pragma nounroll
    for (unsigned k = 0; k < 4; ++k)
      sum = fma(fetch(a, row, k, options & __sateen_mma_other_a), fetch(b, column, k, options & __sateen_mma_other_b),
                sum);
    D::set(d, i, sum);
  }
}

template <class D, class Input, class C, unsigned kDWords, unsigned kAWords, unsigned kBWords>
SATEEN_HELPER void portable_mma(unsigned* d, const unsigned* a, const unsigned* b, const unsigned* c,
                                unsigned options) {
  constexpr unsigned kRows = kAWords / kBWords;
  if constexpr (__is_same(Input, element::f64)) {
    multiply_doubles(d, a, b, c);
  } else if constexpr (__is_same(D, element::s32)) {
    int sums[kDWords] = {};
    multiply_by_groups<Input, kRows, kBWords>(sums, a, b, options);
#pragma unroll
    for (unsigned i = 0; i < kDWords; ++i) {
      const unsigned saturated = __builtin_elementwise_add_sat(sums[i], static_cast<int>(c[i]));
      d[i] = select((options & __sateen_mma_saturate) != 0, saturated, sums[i] + c[i]);
    }
  } else if constexpr (kRows == 1) {
    multiply_by_quad_pairs<D, C>(d, a, b, c, options);
  } else {
    float sums[4] = {C::get(c, 0), C::get(c, 1), C::get(c, 2), C::get(c, 3)};
    multiply_by_groups<Input, kRows, kBWords>(sums, a, b, options);
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) D::set(d, i, sums[i]);
  }
}

}  // namespace sateen::devicelib
