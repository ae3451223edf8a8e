// What NVVM IR calls, in CUDA C++: libdevice's functions, and each intrinsic llvm.nvvm.a.b as nvvm_a_b.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#define FUNCTION extern "C" __device__

namespace {

using Long = long long;
using Word = unsigned;
using Wide = unsigned long long;

/// Stands for {i32, i1}, which C++ cannot return.
__device__ Wide with_flag(Word value, bool flag) { return value | Wide{flag} << 32; }

template <class T>
__device__ T whole_power(T base, int exponent) {
  T result = 1;
  for (Word rest = exponent < 0 ? -Word(exponent) : exponent; rest != 0; rest >>= 1, base *= base)
    if (rest & 1) result *= base;
  return exponent < 0 ? 1 / result : result;
}

}  // namespace

// clang-format off
#define CALL1(R, name, callee, A) FUNCTION R __nv_##name(A a) { return callee(a); }
#define CALL2(R, name, callee, A, B) FUNCTION R __nv_##name(A a, B b) { return callee(a, b); }
#define CALL3(R, name, callee, A, B, C) FUNCTION R __nv_##name(A a, B b, C c) { return callee(a, b, c); }

#define REAL1(name) CALL1(double, name, name, double) CALL1(float, name##f, name##f, float)
#define REAL2(name) CALL2(double, name, name, double, double) CALL2(float, name##f, name##f, float, float)
SATEEN_STANDARD_UNARY_MATH(REAL1)
SATEEN_EXTRA_UNARY_MATH(REAL1)
SATEEN_STANDARD_BINARY_MATH(REAL2)
REAL1(ceil) REAL1(fabs) REAL1(floor) REAL1(nearbyint) REAL1(rint) REAL1(round) REAL1(sqrt) REAL1(trunc)
REAL2(copysign) REAL2(fmax) REAL2(fmin) REAL2(rhypot)

#define OTHER_REALS(T, F) \
  CALL3(T, fma##F, fma##F, T, T, T) CALL3(T, remquo##F, remquo##F, T, T, int*) \
  CALL3(void, sincos##F, sincos##F, T, T*, T*) CALL3(void, sincospi##F, sincospi##F, T, T*, T*) \
  CALL2(T, frexp##F, frexp##F, T, int*) CALL2(T, modf##F, modf##F, T, T*) \
  CALL2(T, ldexp##F, ldexp##F, T, int) CALL2(T, scalbn##F, scalbn##F, T, int) CALL2(T, powi##F, whole_power, T, int) \
  CALL2(T, jn##F, jn##F, int, T) CALL2(T, yn##F, yn##F, int, T) \
  CALL1(int, ilogb##F, ilogb##F, T) CALL1(Long, llrint##F, llrint##F, T) CALL1(Long, llround##F, llround##F, T)
OTHER_REALS(double, )
OTHER_REALS(float, f)
CALL1(int, isfinited, __builtin_isfinite, double) CALL1(int, finitef, __builtin_isfinite, float)
CALL1(int, isinfd, __builtin_isinf, double) CALL1(int, isinff, __builtin_isinf, float)
CALL1(int, isnand, __builtin_isnan, double) CALL1(int, isnanf, __builtin_isnan, float)
CALL1(int, signbitd, __builtin_signbit, double) CALL1(int, signbitf, __builtin_signbit, float)

#define FAST(name) CALL1(float, fast_##name, __##name, float)
FAST(cosf) FAST(exp10f) FAST(expf) FAST(log10f) FAST(log2f) FAST(logf) FAST(sinf) FAST(tanf)
CALL1(float, fast_sqrtf, __sateen_fast_sqrtf, float)
CALL2(float, fast_fdividef, __fdividef, float, float) CALL2(float, fast_powf, __powf, float, float)
CALL3(void, fast_sincosf, __sincosf, float, float*, float*)

#define INTRINSIC1(R, name, A) CALL1(R, name, __##name, A)
#define INTRINSIC2(R, name, A) CALL2(R, name, __##name, A, A)
#define INTRINSIC3(R, name, A) CALL3(R, name, __##name, A, A, A)
#define ROUNDED(KIND, R, name, A) KIND(R, name##_rd, A) KIND(R, name##_rn, A) KIND(R, name##_ru, A) KIND(R, name##_rz, A)
#define ARITHMETIC(T, P) \
  ROUNDED(INTRINSIC1, T, P##rcp, T) ROUNDED(INTRINSIC1, T, P##sqrt, T) ROUNDED(INTRINSIC2, T, P##add, T) \
  ROUNDED(INTRINSIC2, T, P##sub, T) ROUNDED(INTRINSIC2, T, P##mul, T) ROUNDED(INTRINSIC2, T, P##div, T)
ARITHMETIC(double, d)
ARITHMETIC(float, f)
ROUNDED(INTRINSIC3, double, fma, double) ROUNDED(INTRINSIC3, float, fmaf, float)
INTRINSIC1(float, frsqrt_rn, float) INTRINSIC1(float, saturatef, float)

#define CONVERSIONS(T) \
  ROUNDED(INTRINSIC1, int, T##2int, T) ROUNDED(INTRINSIC1, Word, T##2uint, T) ROUNDED(INTRINSIC1, Long, T##2ll, T) \
  ROUNDED(INTRINSIC1, Wide, T##2ull, T) ROUNDED(INTRINSIC1, T, ll2##T, Long) ROUNDED(INTRINSIC1, T, ull2##T, Wide)
CONVERSIONS(double)
CONVERSIONS(float)
ROUNDED(INTRINSIC1, float, double2float, double) ROUNDED(INTRINSIC1, float, int2float, int)
ROUNDED(INTRINSIC1, float, uint2float, Word)
INTRINSIC1(double, int2double_rn, int) INTRINSIC1(double, uint2double_rn, Word)
INTRINSIC1(int, double2hiint, double) INTRINSIC1(int, double2loint, double) INTRINSIC2(double, hiloint2double, int)
INTRINSIC1(Long, double_as_longlong, double) INTRINSIC1(double, longlong_as_double, Long)
INTRINSIC1(int, float_as_int, float) INTRINSIC1(float, int_as_float, int)
FUNCTION unsigned short __nv_float2half_rn(float x) { return __half_as_ushort(__float2half_rn(x)); }
FUNCTION float __nv_half2float(unsigned short bits) { return __half2float(__ushort_as_half(bits)); }

INTRINSIC1(Word, brev, Word) INTRINSIC1(int, clz, int) INTRINSIC1(int, ffs, int) INTRINSIC1(int, popc, Word)
INTRINSIC1(Wide, brevll, Wide) INTRINSIC1(int, clzll, Long) INTRINSIC1(int, ffsll, Long) INTRINSIC1(int, popcll, Wide)
INTRINSIC2(int, hadd, int) INTRINSIC2(int, rhadd, int) INTRINSIC2(int, mul24, int) INTRINSIC2(int, mulhi, int)
INTRINSIC2(Word, uhadd, Word) INTRINSIC2(Word, urhadd, Word) INTRINSIC2(Word, umul24, Word)
INTRINSIC2(Word, umulhi, Word) INTRINSIC2(Long, mul64hi, Long) INTRINSIC2(Wide, umul64hi, Wide)
INTRINSIC3(Word, byte_perm, Word) INTRINSIC3(Word, usad, Word) CALL3(Word, sad, __sad, int, int, Word)
CALL1(int, abs, abs, int) CALL1(Long, llabs, llabs, Long)
#define EXTREMES(T, P) CALL2(T, P##max, max, T, T) CALL2(T, P##min, min, T, T)
EXTREMES(int, ) EXTREMES(Word, u) EXTREMES(Long, ll) EXTREMES(Wide, ull)

#define REGISTER(T, name, value) FUNCTION T nvvm_read_ptx_sreg_##name() { return value; }
#define AXES(name, value) REGISTER(Word, name##_x, value.x) REGISTER(Word, name##_y, value.y) REGISTER(Word, name##_z, value.z)
AXES(tid, threadIdx) AXES(ntid, blockDim) AXES(ctaid, blockIdx) AXES(nctaid, gridDim)
REGISTER(Word, laneid, __sateen_lane_id()) REGISTER(Word, warpsize, warpSize)
REGISTER(Word, smid, __sateen_processor_id()) REGISTER(Word, nsmid, __sateen_processor_count())
REGISTER(Word, clock, __sateen_clock()) REGISTER(Wide, clock64, __sateen_clock())
REGISTER(Wide, globaltimer, __sateen_nanoseconds())
    // clang-format on

    FUNCTION void nvvm_barrier0() {
  __syncthreads();
}
FUNCTION int nvvm_barrier0_and(int predicate) { return __syncthreads_and(predicate); }
FUNCTION int nvvm_barrier0_or(int predicate) { return __syncthreads_or(predicate); }
FUNCTION int nvvm_barrier0_popc(int predicate) { return __syncthreads_count(predicate); }
FUNCTION void nvvm_bar_warp_sync(Word mask) { __syncwarp(mask); }
FUNCTION void nvvm_membar_cta() { __threadfence_block(); }
FUNCTION void nvvm_membar_gl() { __threadfence(); }
FUNCTION void nvvm_membar_sys() { __threadfence_system(); }

FUNCTION float nvvm_atomic_load_add_f32_p0f32(float* to, float value) { return atomicAdd(to, value); }
FUNCTION double nvvm_atomic_load_add_f64_p0f64(double* to, double value) { return atomicAdd(to, value); }
FUNCTION Word nvvm_atomic_load_inc_32_p0i32(Word* to, Word limit) { return atomicInc(to, limit); }
FUNCTION Word nvvm_atomic_load_dec_32_p0i32(Word* to, Word limit) { return atomicDec(to, limit); }

FUNCTION Wide nvvm_shfl_sync_i32(Word mask, int mode, Word value, Word lane, Word control) {
  Word result = 0, in_range = 0;
#define SHUFFLE(kind)                                                                                 \
  asm volatile("{ .reg .pred p; shfl.sync." kind ".b32 %0|p, %2, %3, %4, %5; selp.b32 %1, 1, 0, p; }" \
               : "=r"(result), "=r"(in_range)                                                         \
               : "r"(value), "r"(lane), "r"(control), "r"(mask))
  if (mode == 0) SHUFFLE("idx");
  if (mode == 1) SHUFFLE("up");
  if (mode == 2) SHUFFLE("down");
  if (mode == 3) SHUFFLE("bfly");
  return with_flag(result, in_range);
}

FUNCTION Wide nvvm_vote_sync(Word mask, int mode, bool predicate) {
  if (mode == 0) return with_flag(0, __all_sync(mask, predicate));
  if (mode == 1) return with_flag(0, __any_sync(mask, predicate));
  if (mode == 2) return with_flag(0, __uni_sync(mask, predicate));
  return with_flag(__ballot_sync(mask, predicate), false);
}

#define MATCH(T, bits)                                                                                    \
  FUNCTION Word nvvm_match_any_sync_i##bits(Word mask, T value) { return __match_any_sync(mask, value); } \
  FUNCTION Wide nvvm_match_all_sync_i##bits(Word mask, T value) {                                         \
    int same = 0;                                                                                         \
    const Word lanes = __match_all_sync(mask, value, &same);                                              \
    return with_flag(lanes, same);                                                                        \
  }
MATCH(Word, 32)
MATCH(Wide, 64)

// The device runtime's grid barrier. A launch has one grid, so the handle carries nothing.
FUNCTION Wide cudaCGGetIntrinsicHandle(int scope) { return scope; }
FUNCTION int cudaCGSynchronize(Wide /*handle*/, Word /*flags*/) {
  cooperative_groups::this_grid().sync();
  return 0;
}
