// The 8-bit formats e4m3, e5m2 and e8m0: conversions, and classes that hold one, two or four numbers.
#pragma once
#include "cuda_bf16.h"
#include "device_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#include "sateen/narrow/small_classes.h"

namespace __sateen {

template <class T>
SATEEN_NARROW_INLINE __nv_fp8_storage_t to_fp8(T x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
  if (__builtin_isnan(x)) return 0x7f;
  const bool e4m3 = format == __NV_E4M3;
  const unsigned size = e4m3 ? encode_size<4, 3>(x, Rounding::rn) : encode_size<5, 2>(x, Rounding::rn);
  // The code after the largest number is NaN in e4m3, and infinity in e5m2.
  const unsigned limit = (e4m3 ? 0x7e : 0x7b) + (saturation == __NV_NOSAT);
  return __nv_fp8_storage_t((size < limit ? size : limit) | (__builtin_signbit(x) ? 0x80 : 0));
}

SATEEN_NARROW_INLINE float from_fp8(unsigned bits, __nv_fp8_interpretation_t format) {
  if (format == __NV_E5M2) return HalfFormat::value(uint16_t(bits << 8));
  return (bits & 0x7f) == 0x7f ? same_bits<float>(0x7fffffff) : decode_finite<4, 3>(bits);
}

/// The format has no sign and no zero: its codes are the powers of two from 2^-127, and NaN.
SATEEN_NARROW_INLINE __nv_fp8_storage_t to_e8m0(double x, __nv_saturation_t saturation, cudaRoundMode mode) {
  if (__builtin_isnan(x)) return 0xff;
  const uint64_t nudge = mode == cudaRoundPosInf ? (uint64_t(1) << 52) - 1 : 0;
  const int code = int((same_bits<uint64_t>(__builtin_fabs(x)) + nudge) >> 52) - 1023 + 127;
  const int limit = saturation == __NV_SATFINITE || (mode != cudaRoundPosInf && !__builtin_isinf(x)) ? 0xfe : 0xff;
  return __nv_fp8_storage_t(code < 0 ? 0 : code < limit ? code : limit);
}

SATEEN_NARROW_INLINE float from_e8m0(unsigned bits) {
  return same_bits<float>(bits == 0xff ? 0x7fffffff : bits == 0 ? 0x400000 : bits << 23);
}

}  // namespace __sateen

// `value` is the number in x, and `low` and `high` those in v.
#define SATEEN_TO_FP8(name, T, value, pair_name, Pair, low, high, format, Option, convert)                  \
  SATEEN_NARROW_INLINE __nv_fp8_storage_t __nv_cvt_##name##_to_##format(T x, __nv_saturation_t saturation,  \
                                                                        Option option) {                    \
    return convert(value, saturation, option);                                                              \
  }                                                                                                         \
  SATEEN_NARROW_INLINE __nv_fp8x2_storage_t __nv_cvt_##pair_name##_to_##format##x2(                         \
      Pair v, __nv_saturation_t saturation, Option option) {                                                \
    return __nv_fp8x2_storage_t(convert(high, saturation, option) << 8 | convert(low, saturation, option)); \
  }
#define SATEEN_FROM_WIDE(T, ...) SATEEN_TO_FP8(T, T, x, T##2, T##2, v.x, v.y, __VA_ARGS__)
#define SATEEN_FROM_RAW(name, pair_name, T, Format, ...)                                                        \
  SATEEN_TO_FP8(name, T##_raw, __sateen::Format::value(x.x), pair_name, T##2_raw, __sateen::Format::value(v.x), \
                __sateen::Format::value(v.y), __VA_ARGS__)
SATEEN_FROM_WIDE(float, fp8, __nv_fp8_interpretation_t, __sateen::to_fp8)
SATEEN_FROM_WIDE(double, fp8, __nv_fp8_interpretation_t, __sateen::to_fp8)
SATEEN_FROM_RAW(halfraw, halfraw2, __half, HalfFormat, fp8, __nv_fp8_interpretation_t, __sateen::to_fp8)
SATEEN_FROM_RAW(bfloat16raw, bfloat16raw2, __nv_bfloat16, BfloatFormat, fp8, __nv_fp8_interpretation_t,
                __sateen::to_fp8)
SATEEN_FROM_WIDE(float, e8m0, cudaRoundMode, __sateen::to_e8m0)
SATEEN_FROM_WIDE(double, e8m0, cudaRoundMode, __sateen::to_e8m0)
SATEEN_FROM_RAW(bfloat16raw, bfloat162raw, __nv_bfloat16, BfloatFormat, e8m0, cudaRoundMode, __sateen::to_e8m0)
#undef SATEEN_FROM_RAW
#undef SATEEN_FROM_WIDE
#undef SATEEN_TO_FP8

SATEEN_NARROW_INLINE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
  const float value = __sateen::from_fp8(x, format);
  return {__builtin_isnan(value) ? uint16_t(0x7fff) : __sateen::HalfFormat::from(value)};
}
SATEEN_NARROW_INLINE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t v, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(uint8_t(v), format).x, __nv_cvt_fp8_to_halfraw(uint8_t(v >> 8), format).x};
}
SATEEN_NARROW_INLINE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return {uint16_t(__sateen::same_bits<uint32_t>(__sateen::from_e8m0(x)) >> 16)};
}
SATEEN_NARROW_INLINE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t v) {
  return {__nv_cvt_e8m0_to_bf16raw(uint8_t(v)).x, __nv_cvt_e8m0_to_bf16raw(uint8_t(v >> 8)).x};
}

SATEEN_SMALL_CLASSES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, 8, __sateen::to_fp8(x, __NV_SATFINITE, __NV_E4M3),
                     __sateen::from_fp8(bits, __NV_E4M3))
SATEEN_SMALL_CLASSES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, 8, __sateen::to_fp8(x, __NV_SATFINITE, __NV_E5M2),
                     __sateen::from_fp8(bits, __NV_E5M2))
SATEEN_SMALL_CLASSES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, 8,
                     __sateen::to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf), __sateen::from_e8m0(bits))

#define __CUDA_FP8_TYPES_EXIST__
#endif
