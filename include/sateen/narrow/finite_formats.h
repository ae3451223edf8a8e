// The 6-bit and 4-bit formats, which have no infinity and no NaN.
#pragma once
#include "../../device_types.h"
#include "small_classes.h"

namespace __sateen {

/// Saturates, and makes NaN the largest positive number. Every mode but cudaRoundNearest rounds towards zero.
template <int kExponent, int kMantissa, class T>
SATEEN_NARROW_INLINE unsigned char encode_finite(T x, cudaRoundMode mode) {
  const unsigned sign = 1u << (kExponent + kMantissa), largest = sign - 1;
  if (__builtin_isnan(x)) return largest;
  const unsigned size = encode_size<kExponent, kMantissa>(x, mode == cudaRoundNearest ? Rounding::rn : Rounding::rz);
  return (unsigned char)((size < largest ? size : largest) | (__builtin_signbit(x) ? sign : 0));
}

}  // namespace __sateen

// The conversions of a family, from __sateen::to_FAMILY and from_FAMILY. `value` is the number in x, and `low` and
// `high` those in v.
#define SATEEN_TO_FINITE(family, width, name, T, value, pair_name, Pair, low, high)         \
  SATEEN_NARROW_INLINE __nv_##family##_storage_t __nv_cvt_##name##_to_##family(             \
      T x, __nv_##family##_interpretation_t format, cudaRoundMode mode) {                   \
    return __sateen::to_##family(value, format, mode);                                      \
  }                                                                                         \
  SATEEN_NARROW_INLINE __nv_##family##x2_storage_t __nv_cvt_##pair_name##_to_##family##x2(  \
      Pair v, __nv_##family##_interpretation_t format, cudaRoundMode mode) {                \
    return __nv_##family##x2_storage_t(__sateen::to_##family(high, format, mode) << width | \
                                       __sateen::to_##family(low, format, mode));           \
  }
#define SATEEN_RAW_TO_FINITE(family, width, name, T, Format)                                      \
  SATEEN_TO_FINITE(family, width, name, T##_raw, __sateen::Format::value(x.x), name##2, T##2_raw, \
                   __sateen::Format::value(v.x), __sateen::Format::value(v.y))
#define SATEEN_FINITE_CONVERSIONS(family, width)                                                                \
  SATEEN_TO_FINITE(family, width, float, float, x, float2, float2, v.x, v.y)                                    \
  SATEEN_TO_FINITE(family, width, double, double, x, double2, double2, v.x, v.y)                                \
  SATEEN_RAW_TO_FINITE(family, width, halfraw, __half, HalfFormat)                                              \
  SATEEN_RAW_TO_FINITE(family, width, bfloat16raw, __nv_bfloat16, BfloatFormat)                                 \
  SATEEN_NARROW_INLINE __half_raw __nv_cvt_##family##_to_halfraw(__nv_##family##_storage_t x,                   \
                                                                 __nv_##family##_interpretation_t format) {     \
    return {__sateen::HalfFormat::from(__sateen::from_##family(x, format))};                                    \
  }                                                                                                             \
  SATEEN_NARROW_INLINE __half2_raw __nv_cvt_##family##x2_to_halfraw2(__nv_##family##x2_storage_t v,             \
                                                                     __nv_##family##_interpretation_t format) { \
    return {__nv_cvt_##family##_to_halfraw(uint8_t(v), format).x,                                               \
            __nv_cvt_##family##_to_halfraw(uint8_t(v >> width), format).x};                                     \
  }
#define SATEEN_FINITE_CLASSES(family, width, name, format)                                                \
  SATEEN_SMALL_CLASSES(__nv_##family##_##name, __nv_##family##x2_##name, __nv_##family##x4_##name, width, \
                       __sateen::to_##family(x, format, cudaRoundNearest), __sateen::from_##family(bits, format))
