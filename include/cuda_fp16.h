/* Half precision: __half and __half2. */
#pragma once
#include "vector_types.h"

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#include "sateen/narrow/formats.h"
#ifdef __CUDA__
#include "sateen/device/device.h"
#endif

#define SATEEN_H __half
#define SATEEN_H2 __half2
#define SATEEN_RAW __half_raw
#define SATEEN_RAW2 __half2_raw
#define SATEEN_FORMAT __sateen::HalfFormat
#define SATEEN_NAMED(before, after) before##half##after
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define SATEEN_CONVERTS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define SATEEN_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define SATEEN_PAIR_OPERATORS
#endif
#include "sateen/narrow/family.h"

SATEEN_NARROW_INLINE __half2 __half2half2(__half x) { return {x, x}; }

#ifdef __CUDA__
SATEEN_REPLACEABLE SATEEN_DEVICE __half atomicAdd(__half* address, __half value) {
  unsigned short bits = __half_as_ushort(value);
  asm volatile("atom.add.noftz.f16 %0, [%1], %0;" : "+h"(bits) : "l"(address) : "memory");
  return __ushort_as_half(bits);
}
SATEEN_REPLACEABLE SATEEN_DEVICE __half2 atomicAdd(__half2* address, __half2 value) {
  unsigned bits = __sateen::word_of(value);
  asm volatile("atom.add.noftz.f16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
  return __sateen::same_bits<__half2>(bits);
}
#endif

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define __CUDA_FP16_TYPES_EXIST__
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif
