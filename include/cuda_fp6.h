// The 6-bit formats e2m3 and e3m2. Each number takes up a byte.
#pragma once
#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#include "sateen/narrow/finite_formats.h"

namespace __sateen {

template <class T>
SATEEN_NARROW_INLINE unsigned char to_fp6(T x, __nv_fp6_interpretation_t format, cudaRoundMode mode) {
  return format == __NV_E2M3 ? encode_finite<2, 3>(x, mode) : encode_finite<3, 2>(x, mode);
}
SATEEN_NARROW_INLINE float from_fp6(unsigned bits, __nv_fp6_interpretation_t format) {
  return format == __NV_E2M3 ? decode_finite<2, 3>(bits) : decode_finite<3, 2>(bits);
}

}  // namespace __sateen

SATEEN_FINITE_CONVERSIONS(fp6, 8)
SATEEN_FINITE_CLASSES(fp6, 8, e2m3, __NV_E2M3)
SATEEN_FINITE_CLASSES(fp6, 8, e3m2, __NV_E3M2)

#define __CUDA_FP6_TYPES_EXIST__
#endif
