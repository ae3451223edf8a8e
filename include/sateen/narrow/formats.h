// What differs between half and bfloat16, on their bits. Arithmetic takes two numbers in a word, and rounds once.
#pragma once
#include "encoding.h"

#ifdef __CUDA__
#include "../device/ptx_arithmetic.h"
#include "../device/rounding.h"

SATEEN_PURE_ABSTRACT unsigned __sateen_add_f16x2(unsigned a, unsigned b);
SATEEN_PURE_ABSTRACT unsigned __sateen_mul_f16x2(unsigned a, unsigned b);
SATEEN_PURE_ABSTRACT unsigned __sateen_fma_f16x2(unsigned a, unsigned b, unsigned c);
#endif

#if defined(__CUDA__) && defined(__CUDA_ARCH__)
#define SATEEN_ON_DEVICE_ELSE(device, host) device
#else
#define SATEEN_ON_DEVICE_ELSE(device, host) host
#endif

#define SATEEN_NARROWING(type, exponent, mantissa, source, T)                                   \
  static SATEEN_NARROW_INLINE unsigned short from(T x, Rounding mode = Rounding::rn) {          \
    return SATEEN_ON_DEVICE_ELSE(mode == Rounding::rn   ? __sateen_cvt_rn_##type##_##source(x)  \
                                 : mode == Rounding::rz ? __sateen_cvt_rz_##type##_##source(x)  \
                                 : mode == Rounding::ru ? __sateen_cvt_ru_##type##_##source(x)  \
                                                        : __sateen_cvt_rd_##type##_##source(x), \
                                 (encode<exponent, mantissa>(x, mode)));                        \
  }

namespace __sateen {

/// A float holds sums and products of either format closely enough to round right a second time.
template <class Format>
struct WidenedArithmetic {
  static SATEEN_NARROW_INLINE float low(unsigned word) { return Format::value(word & 0xffff); }
  static SATEEN_NARROW_INLINE float high(unsigned word) { return Format::value(word >> 16); }
  template <class T>
  static SATEEN_NARROW_INLINE unsigned pack(T low, T high) {
    return unsigned(Format::from(high)) << 16 | Format::from(low);
  }
  static SATEEN_NARROW_INLINE unsigned add(unsigned a, unsigned b) { return pack(low(a) + low(b), high(a) + high(b)); }
  static SATEEN_NARROW_INLINE unsigned mul(unsigned a, unsigned b) { return pack(low(a) * low(b), high(a) * high(b)); }
  static SATEEN_NARROW_INLINE unsigned fma(unsigned a, unsigned b, unsigned c) {
    return pack(sticky_sum(double(low(a)) * low(b), low(c)), sticky_sum(double(high(a)) * high(b), high(c)));
  }
};

struct HalfFormat {
  typedef WidenedArithmetic<HalfFormat> Widened;
  typedef float HoldsInt;  // An int that a float rounds is beyond the largest half.
  static constexpr unsigned kInfinity = 0x7c00;
  SATEEN_NARROWING(f16, 5, 10, f32, float)
  SATEEN_NARROWING(f16, 5, 10, f64, double)

  static SATEEN_NARROW_INLINE float value(unsigned short bits) {
#if defined(__CUDA__) && defined(__CUDA_ARCH__)
    return __builtin_bit_cast(_Float16, bits);
#else
    if ((bits & 0x7fff) > kInfinity) return same_bits<float>(0x7fffffff);
    return decode_finite<5, 10>(bits) * ((bits & 0x7fff) == kInfinity ? __builtin_inff() : 1);
#endif
  }
  static SATEEN_NARROW_INLINE unsigned add(unsigned a, unsigned b) {
    return SATEEN_ON_DEVICE_ELSE(__sateen_add_f16x2, Widened::add)(a, b);
  }
  static SATEEN_NARROW_INLINE unsigned mul(unsigned a, unsigned b) {
    return SATEEN_ON_DEVICE_ELSE(__sateen_mul_f16x2, Widened::mul)(a, b);
  }
  static SATEEN_NARROW_INLINE unsigned fma(unsigned a, unsigned b, unsigned c) {
    return SATEEN_ON_DEVICE_ELSE(__sateen_fma_f16x2, Widened::fma)(a, b, c);
  }
};

struct BfloatFormat {
  typedef WidenedArithmetic<BfloatFormat> Widened;
  typedef double HoldsInt;
  static constexpr unsigned kInfinity = 0x7f80;
  SATEEN_NARROWING(bf16, 8, 7, f32, float)
  SATEEN_NARROWING(bf16, 8, 7, f64, double)

  static SATEEN_NARROW_INLINE float value(unsigned short bits) { return same_bits<float>(unsigned(bits) << 16); }
  static SATEEN_NARROW_INLINE unsigned add(unsigned a, unsigned b) { return Widened::add(a, b); }
  static SATEEN_NARROW_INLINE unsigned mul(unsigned a, unsigned b) { return Widened::mul(a, b); }
  static SATEEN_NARROW_INLINE unsigned fma(unsigned a, unsigned b, unsigned c) {
    return SATEEN_ON_DEVICE_ELSE(__sateen_fma_bf16x2, Widened::fma)(a, b, c);
  }
};

}  // namespace __sateen

#undef SATEEN_NARROWING
