// Conversions to and from the narrow floating-point formats, in plain C++ for any compiler.
#pragma once
#include <stdint.h>
#include <string.h>

#include "../../host_defines.h"

#define SATEEN_NARROW_INLINE __host__ __device__ __forceinline__

namespace __sateen {

enum class Rounding { rn, rz, ru, rd };

template <class To, class From>
SATEEN_NARROW_INLINE To same_bits(const From& from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

template <class T>
struct SourceFormat;
template <>
struct SourceFormat<float> {
  typedef uint32_t Bits;
  static constexpr int kMantissa = 23, kBias = 127;
};
template <>
struct SourceFormat<double> {
  typedef uint64_t Bits;
  static constexpr int kMantissa = 52, kBias = 1023;
};

/// The bits of |x| in a format that has subnormals. One too large for the format, infinity too, is past its last code.
template <int kExponent, int kMantissa, class T>
SATEEN_NARROW_INLINE unsigned encode_size(T x, Rounding mode) {
  typedef SourceFormat<T> Source;
  typedef typename Source::Bits Bits;
  const Bits hidden = Bits(1) << Source::kMantissa, bits = same_bits<Bits>(x) << 1 >> 1;
  const int source_exponent = int(bits >> Source::kMantissa);
  const Bits mantissa = source_exponent == 0 ? bits : (bits & (hidden - 1)) | hidden;
  const int exponent = (source_exponent == 0 ? 1 : source_exponent) - Source::kBias + (1 << (kExponent - 1)) - 1;
  const int subnormal_by = exponent >= 1 ? 0 : exponent >= -kMantissa ? 1 - exponent : kMantissa + 2;
  const int dropped = Source::kMantissa - kMantissa + subnormal_by;

  const Bits all_dropped = (Bits(1) << dropped) - 1;
  const bool outwards = mode == (x < 0 ? Rounding::rd : Rounding::ru);
  const Bits nudge = mode == Rounding::rn ? all_dropped / 2 + (mantissa >> dropped & 1) : outwards ? all_dropped : 0;
  return unsigned((mantissa + nudge) >> dropped) + (unsigned(exponent > 1 ? exponent - 1 : 0) << kMantissa);
}

/// The bits of x in a format of IEEE's kind. Every NaN becomes the one with all bits set but the sign.
template <int kExponent, int kMantissa, class T>
SATEEN_NARROW_INLINE unsigned encode(T x, Rounding mode) {
  const unsigned sign = 1u << (kExponent + kMantissa), infinity = sign - (1u << kMantissa);
  if (__builtin_isnan(x)) return sign - 1;
  const bool inwards = mode == Rounding::rz || mode == (x < 0 ? Rounding::ru : Rounding::rd);
  const unsigned limit = inwards && !__builtin_isinf(x) ? infinity - 1 : infinity;
  const unsigned size = encode_size<kExponent, kMantissa>(x, mode);
  return (size < limit ? size : limit) | (__builtin_signbit(x) ? sign : 0);
}

/// The value of a finite number in a format whose exponent is narrower than a float's.
template <int kExponent, int kMantissa>
SATEEN_NARROW_INLINE float decode_finite(unsigned bits) {
  const unsigned bias = (1u << (kExponent - 1)) - 1, size = bits & ((1u << (kExponent + kMantissa)) - 1);
  const float normal = same_bits<float>((size << (23 - kMantissa)) + ((127 - bias) << 23));
  const float subnormal = float(size) / float(1u << (bias - 1 + kMantissa));
  const float value = size >> kMantissa ? normal : subnormal;
  return bits >> (kExponent + kMantissa) & 1 ? -value : value;
}

/// A double that rounds to any narrow format as x does: bits that it cannot hold are marked in its last one.
template <class Integer>
SATEEN_NARROW_INLINE double sticky_double(Integer x) {
  const bool wide = x > Integer(0) ? x >> 52 != 0 : ~x >> 52 != 0;
  return double(wide && x & 0x7ff ? (x & ~Integer(0x7ff)) | 0x800 : x);
}

/// x + y, with an inexact sum marked in the same way.
SATEEN_NARROW_INLINE double sticky_sum(double x, double y) {
  const double sum = x + y, y_part = sum - x, error = (x - (sum - y_part)) + (y - y_part);
  if (!(error < 0 || error > 0)) return sum;
  return same_bits<double>((same_bits<uint64_t>(sum) - ((error < 0) != (sum < 0))) | 1);
}

/// Rounds to an integer type, and saturates. NaN gives 0, or the top bit alone of 64.
template <class Integer>
SATEEN_NARROW_INLINE Integer to_integer(float x, Rounding mode) {
  const bool is_signed = Integer(-1) < Integer(1);
  const Integer top = Integer(1ull << (8 * sizeof(Integer) - 1)), least = is_signed ? top : 0;
  const float whole = mode == Rounding::rn   ? __builtin_rintf(x)
                      : mode == Rounding::ru ? __builtin_ceilf(x)
                      : mode == Rounding::rd ? __builtin_floorf(x)
                                             : __builtin_truncf(x);
  if (__builtin_isnan(x)) return sizeof(Integer) == 8 ? top : 0;
  return whole <= float(least) ? least : whole >= float(Integer(~least)) ? Integer(~least) : Integer(whole);
}

}  // namespace __sateen
