// The 4-bit format e2m1. A pair shares a byte.
#pragma once
#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
namespace __sateen {

template <class T>
SATEEN_NARROW_INLINE unsigned char to_fp4(T x, __nv_fp4_interpretation_t, cudaRoundMode mode) {
  return encode_finite<2, 1>(x, mode);
}
SATEEN_NARROW_INLINE float from_fp4(unsigned bits, __nv_fp4_interpretation_t) { return decode_finite<2, 1>(bits); }

}  // namespace __sateen

SATEEN_FINITE_CONVERSIONS(fp4, 4)
SATEEN_FINITE_CLASSES(fp4, 4, e2m1, __NV_E2M1)

#define __CUDA_FP4_TYPES_EXIST__
#endif
