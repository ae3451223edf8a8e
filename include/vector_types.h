/* CUDA's vector types and dim3, for C and C++ under any compiler. They have no operators: programs define their own. */
#pragma once
#include "host_defines.h"

/* A pair is aligned to its size, and a quadruple to its size up to 16 bytes. */
#define SATEEN_VECTOR(name, alignment, members)     \
  struct __attribute__((aligned(alignment))) name { \
    members;                                        \
  };                                                \
  typedef struct name name;
#define SATEEN_XY x, y
#define SATEEN_XYZ x, y, z
#define SATEEN_XYZW x, y, z, w
#define SATEEN_VECTORS(name, T)                      \
  SATEEN_VECTOR(name##1, sizeof(T), T x)             \
  SATEEN_VECTOR(name##2, 2 * sizeof(T), T SATEEN_XY) \
  SATEEN_VECTOR(name##3, sizeof(T), T SATEEN_XYZ)    \
  SATEEN_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T SATEEN_XYZW)
#define SATEEN_WIDE_VECTORS(name, T)            \
  SATEEN_VECTORS(name, T)                       \
  SATEEN_VECTOR(name##4_16a, 16, T SATEEN_XYZW) \
  SATEEN_VECTOR(name##4_32a, 32, T SATEEN_XYZW)

SATEEN_VECTORS(char, signed char)
SATEEN_VECTORS(uchar, unsigned char)
SATEEN_VECTORS(short, short)
SATEEN_VECTORS(ushort, unsigned short)
SATEEN_VECTORS(int, int)
SATEEN_VECTORS(uint, unsigned)
SATEEN_VECTORS(float, float)
SATEEN_WIDE_VECTORS(long, long)
SATEEN_WIDE_VECTORS(ulong, unsigned long)
SATEEN_WIDE_VECTORS(longlong, long long)
SATEEN_WIDE_VECTORS(ulonglong, unsigned long long)
SATEEN_WIDE_VECTORS(double, double)

#undef SATEEN_WIDE_VECTORS
#undef SATEEN_VECTORS
#undef SATEEN_XYZW
#undef SATEEN_XYZ
#undef SATEEN_XY
#undef SATEEN_VECTOR

struct dim3 {
  unsigned x, y, z;
#if defined(__cplusplus) && __cplusplus >= 201103L
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#elif defined(__cplusplus)
  __host__ __device__ dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  __host__ __device__ dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ operator uint3() const {
    uint3 v = {x, y, z};
    return v;
  }
#endif
};
typedef struct dim3 dim3;
