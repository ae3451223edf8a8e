// SIMD within a word: operations on the two halves or four bytes of 32 bits, and the DPX minima and maxima.
#pragma once
#include "attributes.h"

namespace __sateen {

template <class Part>
SATEEN_HOST_DEVICE int saturate_to(int x) {
  const int high = (1 << (8 * sizeof(Part) - __is_signed(Part))) - 1, low = __is_signed(Part) ? ~high : 0;
  return x < low ? low : x > high ? high : x;
}

}  // namespace __sateen

// `result` is an expression of the parts a and b, as ints.
#define SATEEN_PACKED_AS(name, Part, parameters, second, combine)                            \
  template <class P = Part>                                                                  \
  SATEEN_DEVICE unsigned name parameters {                                                   \
    const unsigned kBits = 8 * sizeof(P), kMask __attribute__((unused)) = (1u << kBits) - 1; \
    unsigned word = 0;                                                                       \
    _Pragma("unroll") for (unsigned shift = 0; shift < 32; shift += kBits) {                 \
      const int a = P(x >> shift), b __attribute__((unused)) = P(second >> shift);           \
      word += combine;                                                                       \
    }                                                                                        \
    return word;                                                                             \
  }
#define SATEEN_PACKED(name, sign, result)                                                         \
  SATEEN_PACKED_AS(name##2, sign short, (unsigned x, unsigned y), y, ((result) & kMask) << shift) \
  SATEEN_PACKED_AS(name##4, sign char, (unsigned x, unsigned y), y, ((result) & kMask) << shift)
#define SATEEN_PACKED_UNARY(name, result)                                        \
  SATEEN_PACKED_AS(name##2, short, (unsigned x), 0, ((result) & kMask) << shift) \
  SATEEN_PACKED_AS(name##4, signed char, (unsigned x), 0, ((result) & kMask) << shift)
#define SATEEN_PACKED_SUM(name, sign, result)                                  \
  SATEEN_PACKED_AS(name##2, sign short, (unsigned x, unsigned y), y, (result)) \
  SATEEN_PACKED_AS(name##4, sign char, (unsigned x, unsigned y), y, (result))
#define SATEEN_PACKED_BOTH(name, result) SATEEN_PACKED(name##s, signed, result) SATEEN_PACKED(name##u, unsigned, result)
#define SATEEN_PACKED_ORDER(name, test) SATEEN_PACKED_BOTH(__vcmp##name, -(test)) SATEEN_PACKED_BOTH(__vset##name, test)

SATEEN_PACKED_UNARY(__vabs, a < 0 ? -a : a)
SATEEN_PACKED_UNARY(__vabsss, __sateen::saturate_to<P>(a < 0 ? -a : a))
SATEEN_PACKED_UNARY(__vneg, -a)
SATEEN_PACKED_UNARY(__vnegss, __sateen::saturate_to<P>(-a))
SATEEN_PACKED(__vadd, unsigned, a + b)
SATEEN_PACKED(__vaddss, signed, __sateen::saturate_to<P>(a + b))
SATEEN_PACKED(__vaddus, unsigned, __sateen::saturate_to<P>(a + b))
SATEEN_PACKED(__vsub, unsigned, a - b)
SATEEN_PACKED(__vsubss, signed, __sateen::saturate_to<P>(a - b))
SATEEN_PACKED(__vsubus, unsigned, __sateen::saturate_to<P>(a - b))
SATEEN_PACKED(__vhaddu, unsigned, (a + b) >> 1)
SATEEN_PACKED_BOTH(__vavg, (a + b + (a + b >= 0)) >> 1)
SATEEN_PACKED_BOTH(__vabsdiff, a > b ? a - b : b - a)
SATEEN_PACKED_BOTH(__vmax, a > b ? a : b)
SATEEN_PACKED_BOTH(__vmin, a < b ? a : b)
SATEEN_PACKED_SUM(__vsads, signed, a > b ? a - b : b - a)
SATEEN_PACKED_SUM(__vsadu, unsigned, a > b ? a - b : b - a)
SATEEN_PACKED(__vcmpeq, unsigned, -(a == b))
SATEEN_PACKED(__vcmpne, unsigned, -(a != b))
SATEEN_PACKED(__vseteq, unsigned, a == b)
SATEEN_PACKED(__vsetne, unsigned, a != b)
SATEEN_PACKED_ORDER(ge, a >= b)
SATEEN_PACKED_ORDER(gt, a > b)
SATEEN_PACKED_ORDER(le, a <= b)
SATEEN_PACKED_ORDER(lt, a < b)

#undef SATEEN_PACKED_ORDER
#undef SATEEN_PACKED_BOTH
#undef SATEEN_PACKED_SUM
#undef SATEEN_PACKED_UNARY
#undef SATEEN_PACKED
#undef SATEEN_PACKED_AS

#define SATEEN_DPX_WORD(op, wins, type, T)                                                               \
  SATEEN_HOST_DEVICE T __vib##op##_##type(T a, T b, bool* first) { return (*first = a wins b) ? a : b; } \
  SATEEN_HOST_DEVICE T __vi##op##3_##type(T a, T b, T c) {                                               \
    return __builtin_elementwise_##op(__builtin_elementwise_##op(a, b), c);                              \
  }                                                                                                      \
  SATEEN_HOST_DEVICE T __viadd##op##_##type(T a, T b, T c) { return __builtin_elementwise_##op(T(unsigned(a) + b), c); }
#define SATEEN_DPX_HALVES(op, wins, type, Part)                                                               \
  SATEEN_HOST_DEVICE unsigned __vib##op##_##type(unsigned a, unsigned b, bool* first_high, bool* first_low) { \
    *first_high = (Part)(a >> 16) wins(Part)(b >> 16), *first_low = (Part)a wins(Part) b;                     \
    return ((*first_high ? a : b) & 0xffff0000) | ((*first_low ? a : b) & 0xffff);                            \
  }                                                                                                           \
  SATEEN_HOST_DEVICE unsigned __vi##op##3_##type(unsigned a, unsigned b, unsigned c) {                        \
    bool high, low;                                                                                           \
    return __vib##op##_##type(__vib##op##_##type(a, b, &high, &low), c, &high, &low);                         \
  }                                                                                                           \
  SATEEN_HOST_DEVICE unsigned __viadd##op##_##type(unsigned a, unsigned b, unsigned c) {                      \
    return __vi##op##3_##type(((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff), c, c);              \
  }
#define SATEEN_DPX(op, wins)                \
  SATEEN_DPX_WORD(op, wins, s32, int)       \
  SATEEN_DPX_WORD(op, wins, u32, unsigned)  \
  SATEEN_DPX_HALVES(op, wins, s16x2, short) \
  SATEEN_DPX_HALVES(op, wins, u16x2, unsigned short)
#define SATEEN_DPX_RELU(op, type, T)                                                                     \
  SATEEN_HOST_DEVICE T __vi##op##3_##type##_relu(T a, T b, T c) {                                        \
    return __vimax3_##type(__vi##op##3_##type(a, b, c), 0, 0);                                           \
  }                                                                                                      \
  SATEEN_HOST_DEVICE T __vi##op##_##type##_relu(T a, T b) { return __vi##op##3_##type##_relu(a, b, b); } \
  SATEEN_HOST_DEVICE T __viadd##op##_##type##_relu(T a, T b, T c) {                                      \
    return __vimax3_##type(__viadd##op##_##type(a, b, c), 0, 0);                                         \
  }

SATEEN_DPX(max, >=)
SATEEN_DPX(min, <=)
SATEEN_DPX_RELU(max, s32, int)
SATEEN_DPX_RELU(min, s32, int)
SATEEN_DPX_RELU(max, s16x2, unsigned)
SATEEN_DPX_RELU(min, s16x2, unsigned)

#undef SATEEN_DPX_RELU
#undef SATEEN_DPX
#undef SATEEN_DPX_HALVES
#undef SATEEN_DPX_WORD
