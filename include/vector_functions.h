/* make_float4 and its kin, for C and C++ under any compiler. */
#pragma once
#include "vector_types.h"

#define SATEEN_MAKER(type, parameters, ...)                           \
  static __inline__ __host__ __device__ type make_##type parameters { \
    type v = {__VA_ARGS__};                                           \
    return v;                                                         \
  }
#define SATEEN_MAKERS(name, T)                    \
  SATEEN_MAKER(name##1, (T x), x)                 \
  SATEEN_MAKER(name##2, (T x, T y), x, y)         \
  SATEEN_MAKER(name##3, (T x, T y, T z), x, y, z) \
  SATEEN_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)
#define SATEEN_WIDE_MAKERS(name, T)                           \
  SATEEN_MAKERS(name, T)                                      \
  SATEEN_MAKER(name##4_16a, (T x, T y, T z, T w), x, y, z, w) \
  SATEEN_MAKER(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

SATEEN_MAKERS(char, signed char)
SATEEN_MAKERS(uchar, unsigned char)
SATEEN_MAKERS(short, short)
SATEEN_MAKERS(ushort, unsigned short)
SATEEN_MAKERS(int, int)
SATEEN_MAKERS(uint, unsigned)
SATEEN_MAKERS(float, float)
SATEEN_WIDE_MAKERS(long, long)
SATEEN_WIDE_MAKERS(ulong, unsigned long)
SATEEN_WIDE_MAKERS(longlong, long long)
SATEEN_WIDE_MAKERS(ulonglong, unsigned long long)
SATEEN_WIDE_MAKERS(double, double)

#undef SATEEN_WIDE_MAKERS
#undef SATEEN_MAKERS
#undef SATEEN_MAKER
