/* CUDA's vector types and dim3, for C and C++ under any compiler. They have no operators: programs define their own. */
#pragma once
#include "host_defines.h"

#if defined(__HIPCC__) && defined(__cplusplus) && __cplusplus >= 201103L && !defined(SATEEN_PLAIN_VECTORS)
#include "sateen/hip/vector_members.h"
#else
#define SATEEN_MEMBERS(name, T, count)
#endif

/* A pair is aligned to its size, and a quadruple to its size up to 16 bytes. */
#define SATEEN_VECTOR(name, alignment, T, count)    \
  struct __attribute__((aligned(alignment))) name { \
    T SATEEN_FIELDS_##count;                        \
    SATEEN_MEMBERS(name, T, count)                  \
  };                                                \
  typedef struct name name;
#define SATEEN_FIELDS_1 x
#define SATEEN_FIELDS_2 x, y
#define SATEEN_FIELDS_3 x, y, z
#define SATEEN_FIELDS_4 x, y, z, w
#define SATEEN_VECTORS(name, T)               \
  SATEEN_VECTOR(name##1, sizeof(T), T, 1)     \
  SATEEN_VECTOR(name##2, 2 * sizeof(T), T, 2) \
  SATEEN_VECTOR(name##3, sizeof(T), T, 3)     \
  SATEEN_VECTOR(name##4, sizeof(T) < 4 ? 4 * sizeof(T) : 16, T, 4)
#define SATEEN_WIDE_VECTORS(name, T)   \
  SATEEN_VECTORS(name, T)              \
  SATEEN_VECTOR(name##4_16a, 16, T, 4) \
  SATEEN_VECTOR(name##4_32a, 32, T, 4)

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
#undef SATEEN_FIELDS_4
#undef SATEEN_FIELDS_3
#undef SATEEN_FIELDS_2
#undef SATEEN_FIELDS_1
#undef SATEEN_MEMBERS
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
