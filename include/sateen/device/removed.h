// Intrinsics that older CUDA also had without their underscores. Newer programs use these names for their own things,
// so the compiler looks here only for a call to a name that nothing declares.
#pragma once
#include "casts.h"
#include "float_intrinsics.h"
#include "integer_intrinsics.h"
#include "synchronization.h"

namespace __sateen {
namespace removed {

SATEEN_DEVICE float saturate(float x) { return __saturatef(x); }
SATEEN_DEVICE int float_as_int(float x) { return __float_as_int(x); }
SATEEN_DEVICE float int_as_float(int x) { return __int_as_float(x); }
SATEEN_DEVICE unsigned float_as_uint(float x) { return __float_as_uint(x); }
SATEEN_DEVICE float uint_as_float(unsigned x) { return __uint_as_float(x); }
SATEEN_DEVICE int float2int(float x) { return __float2int_rz(x); }
SATEEN_DEVICE unsigned float2uint(float x) { return __float2uint_rz(x); }
SATEEN_DEVICE float int2float(int x) { return __int2float_rn(x); }
SATEEN_DEVICE float uint2float(unsigned x) { return __uint2float_rn(x); }
SATEEN_DEVICE int mul24(int x, int y) { return __mul24(x, y); }
SATEEN_DEVICE unsigned umul24(unsigned x, unsigned y) { return __umul24(x, y); }
SATEEN_DEVICE int mulhi(int x, int y) { return __mulhi(x, y); }
SATEEN_DEVICE unsigned mulhi(unsigned x, unsigned y) { return __umulhi(x, y); }
SATEEN_DEVICE long long mul64hi(long long x, long long y) { return __mul64hi(x, y); }
SATEEN_DEVICE unsigned long long mul64hi(unsigned long long x, unsigned long long y) { return __umul64hi(x, y); }
SATEEN_DEVICE void syncthreads() { __syncthreads(); }
SATEEN_DEVICE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
SATEEN_DEVICE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
SATEEN_DEVICE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

}  // namespace removed
}  // namespace __sateen
