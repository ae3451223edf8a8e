/* The bfloat16 format: __nv_bfloat16 and __nv_bfloat162. */
#pragma once
#include "cuda_fp16.h"

typedef struct __align__(2) {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#include "sateen/narrow/formats.h"
#ifdef __CUDA__
#include "sateen/device/device.h"
#endif

#define SATEEN_H __nv_bfloat16
#define SATEEN_H2 __nv_bfloat162
#define SATEEN_RAW __nv_bfloat16_raw
#define SATEEN_RAW2 __nv_bfloat162_raw
#define SATEEN_FORMAT __sateen::BfloatFormat
#define SATEEN_NAMED(before, after) before##bfloat16##after
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define SATEEN_CONVERTS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define SATEEN_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define SATEEN_PAIR_OPERATORS
#endif
#include "sateen/narrow/family.h"

SATEEN_NARROW_INLINE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }

#ifdef __CUDA__
SATEEN_REPLACEABLE SATEEN_DEVICE __nv_bfloat16 atomicAdd(__nv_bfloat16* address, __nv_bfloat16 value) {
  unsigned short bits = __bfloat16_as_ushort(value);
  asm volatile("atom.add.noftz.bf16 %0, [%1], %0;" : "+h"(bits) : "l"(address) : "memory");
  return __ushort_as_bfloat16(bits);
}
SATEEN_REPLACEABLE SATEEN_DEVICE __nv_bfloat162 atomicAdd(__nv_bfloat162* address, __nv_bfloat162 value) {
  unsigned bits = __sateen::word_of(value);
  asm volatile("atom.add.noftz.bf16x2 %0, [%1], %0;" : "+r"(bits) : "l"(address) : "memory");
  return __sateen::same_bits<__nv_bfloat162>(bits);
}
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define __CUDA_BF16_TYPES_EXIST__
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif
