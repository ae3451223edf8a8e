// The classes that hold one, two or four numbers of a format of 8 bits or fewer.
#pragma once
#include "../../cuda_bf16.h"

namespace __sateen {

template <int kWidth>
struct Groups {
  typedef unsigned short Pair;
  typedef unsigned Quad;
};
template <>
struct Groups<4> {
  typedef unsigned char Pair;
  typedef unsigned short Quad;
};

}  // namespace __sateen

#define SATEEN_SMALL_INTEGER(Single, T)                                                          \
  explicit SATEEN_NARROW_INLINE Single(T x) : __x(__encode(__sateen::sticky_double(x + 0ll))) {} \
  SATEEN_SMALL_TO_INTEGER(T)
#define SATEEN_SMALL_TO_INTEGER(T)                                         \
  explicit SATEEN_NARROW_INLINE operator T() const {                       \
    return __sateen::to_integer<T>(__decode(__x), __sateen::Rounding::rz); \
  }

// `encoded` is the code of x, and `decoded` the value of `bits`. A number takes up `width` bits of a group.
#define SATEEN_SMALL_CLASSES(Single, Two, Four, width, encoded, decoded)                                               \
  struct Single {                                                                                                      \
    unsigned char __x;                                                                                                 \
    template <class T>                                                                                                 \
    static SATEEN_NARROW_INLINE unsigned char __encode(T x) {                                                          \
      return encoded;                                                                                                  \
    }                                                                                                                  \
    static SATEEN_NARROW_INLINE float __decode(unsigned char bits) { return decoded; }                                 \
    Single() = default;                                                                                                \
    explicit SATEEN_NARROW_INLINE Single(float x) : __x(__encode(x)) {}                                                \
    explicit SATEEN_NARROW_INLINE Single(double x) : __x(__encode(x)) {}                                               \
    explicit SATEEN_NARROW_INLINE Single(__half x) : __x(__encode(__half2float(x))) {}                                 \
    explicit SATEEN_NARROW_INLINE Single(__nv_bfloat16 x) : __x(__encode(__bfloat162float(x))) {}                      \
    explicit SATEEN_NARROW_INLINE operator float() const { return __decode(__x); }                                     \
    explicit SATEEN_NARROW_INLINE operator double() const { return __decode(__x); }                                    \
    explicit SATEEN_NARROW_INLINE operator __half() const { return __float2half(__decode(__x)); }                      \
    explicit SATEEN_NARROW_INLINE operator __nv_bfloat16() const { return __float2bfloat16(__decode(__x)); }           \
    explicit SATEEN_NARROW_INLINE operator bool() const { return __decode(__x) != 0; }                                 \
    SATEEN_SMALL_INTEGER(Single, short)                                                                                \
    SATEEN_SMALL_INTEGER(Single, unsigned short)                                                                       \
    SATEEN_SMALL_INTEGER(Single, int)                                                                                  \
    SATEEN_SMALL_INTEGER(Single, unsigned)                                                                             \
    SATEEN_SMALL_INTEGER(Single, long)                                                                                 \
    SATEEN_SMALL_INTEGER(Single, unsigned long)                                                                        \
    SATEEN_SMALL_INTEGER(Single, long long)                                                                            \
    SATEEN_SMALL_INTEGER(Single, unsigned long long)                                                                   \
    SATEEN_SMALL_TO_INTEGER(char)                                                                                      \
    SATEEN_SMALL_TO_INTEGER(signed char)                                                                               \
    SATEEN_SMALL_TO_INTEGER(unsigned char)                                                                             \
  };                                                                                                                   \
  struct Two {                                                                                                         \
    __sateen::Groups<width>::Pair __x;                                                                                 \
    template <class T>                                                                                                 \
    static SATEEN_NARROW_INLINE __sateen::Groups<width>::Pair __encode(T low, T high) {                                \
      return __sateen::Groups<width>::Pair(Single(high).__x << width | Single(low).__x);                               \
    }                                                                                                                  \
    Two() = default;                                                                                                   \
    explicit SATEEN_NARROW_INLINE Two(float2 v) : __x(__encode(v.x, v.y)) {}                                           \
    explicit SATEEN_NARROW_INLINE Two(double2 v) : __x(__encode(v.x, v.y)) {}                                          \
    explicit SATEEN_NARROW_INLINE Two(__half2 v) : __x(__encode(v.x, v.y)) {}                                          \
    explicit SATEEN_NARROW_INLINE Two(__nv_bfloat162 v) : __x(__encode(v.x, v.y)) {}                                   \
    explicit SATEEN_NARROW_INLINE operator float2() const {                                                            \
      return {Single::__decode(uint8_t(__x)), Single::__decode(uint8_t(__x >> width))};                                \
    }                                                                                                                  \
    explicit SATEEN_NARROW_INLINE operator __half2() const { return __float22half2_rn(operator float2()); }            \
    explicit SATEEN_NARROW_INLINE operator __nv_bfloat162() const { return __float22bfloat162_rn(operator float2()); } \
  };                                                                                                                   \
  struct Four {                                                                                                        \
    __sateen::Groups<width>::Quad __x;                                                                                 \
    template <class T>                                                                                                 \
    static SATEEN_NARROW_INLINE __sateen::Groups<width>::Quad __encode(T x, T y, T z, T w) {                           \
      return __sateen::Groups<width>::Quad(unsigned(Two::__encode(z, w)) << 2 * width | Two::__encode(x, y));          \
    }                                                                                                                  \
    Four() = default;                                                                                                  \
    explicit SATEEN_NARROW_INLINE Four(float4 v) : __x(__encode(v.x, v.y, v.z, v.w)) {}                                \
    explicit SATEEN_NARROW_INLINE Four(double4 v) : __x(__encode(v.x, v.y, v.z, v.w)) {}                               \
    explicit SATEEN_NARROW_INLINE Four(double4_16a v) : __x(__encode(v.x, v.y, v.z, v.w)) {}                           \
    explicit SATEEN_NARROW_INLINE Four(const double4_32a& v) : __x(__encode(v.x, v.y, v.z, v.w)) {}                    \
    explicit SATEEN_NARROW_INLINE Four(__half2 a, __half2 b) : __x(__encode(a.x, a.y, b.x, b.y)) {}                    \
    explicit SATEEN_NARROW_INLINE Four(__nv_bfloat162 a, __nv_bfloat162 b) : __x(__encode(a.x, a.y, b.x, b.y)) {}      \
    explicit SATEEN_NARROW_INLINE operator float4() const {                                                            \
      return {Single::__decode(uint8_t(__x)), Single::__decode(uint8_t(__x >> width)),                                 \
              Single::__decode(uint8_t(__x >> 2 * width)), Single::__decode(uint8_t(__x >> 3 * width))};               \
    }                                                                                                                  \
  };
