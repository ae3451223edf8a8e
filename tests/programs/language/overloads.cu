// The maths library as C++ sees it, the fast intrinsics, complex numbers and constants, on the host where CUDA has
// them.
#include <cuComplex.h>
#include <math_constants.h>

#include <algorithm>
#include <cmath>

#include "cases.h"

using namespace std;

#define TYPE_IS(T, expression) static_assert(is_same_v<decltype(expression), T>)

__host__ __device__ int on_both_sides(float one, Outcomes* out) {
  const float half = one / 2;
  const int two = int(2 * one);
  int count = 0, exponent = 0;
  TYPE_IS(float, exp(half));
  TYPE_IS(float, rsqrt(half));
  TYPE_IS(double, sqrt(two));
  TYPE_IS(double, pow(half, two));
  TYPE_IS(double, max(half, 1.0));
  TYPE_IS(unsigned, min(two, 1u));
  TYPE_IS(long, abs(1L));
  NEAR(std::exp(half), 1.6487212707, 3e-7);
  NEAR(std::log(two), 0.6931471805599453, 3e-16);
  NEAR(std::pow(half, 3 * two), 0.015625, 0);
  NEAR(std::atan2(half, one), 0.463647609, 1e-7);
  NEAR(std::tgamma(half), 1.772453851, 1e-6);
  NEAR(std::erf(half), 0.520499878, 2e-7);
  NEAR(std::tanh(half), 0.462117157, 1e-7);
  SAME(std::fmod(1e30f * one, 7.0f), 1);
  SAME(std::lround(-half) + 10 * std::lrint(5 * half), 19);
  SAME(std::ldexp(half, 3) + std::scalbn(half, two), 6);
  SAME(std::frexp(12 * one, &exponent), 0.75);
  SAME(exponent, 4);
  SAME(std::abs(-two) + std::abs(-two * 2L) + llabs(-two * 4LL) + abs(-half), 14.5);
  SAME(min(-two, 1u), 1);
  SAME(max(half, nanf("")), 0.5);
  SAME(isnan(sqrt(-one)) + 2 * isinf(one / 0) + 4 * signbit(-one), 7);
  NEAR(rsqrt(4 * one) + rcbrt(8.0 * one), 1, 2e-7);
  NEAR(sinpi(one / 6.0) + cospi(one / 3.0), 1, 1e-15);
  NEAR(erfinv(double(half)), 0.4769362762044699, 4e-16);
  NEAR(erfcinv(1e-100 * one), 15.065574702592646, 2e-14);
  NEAR(erfcx(100.0 * one), 0.005641613782989433, 4e-18);
  NEAR(normcdf(normcdfinv(0.3 * one)), 0.3, 1e-15);

  const cuComplex z = make_cuComplex(3e30f * one, 4e30f * one), w = make_cuComplex(one, -2);
  NEAR(cuCabsf(z), 5e30, 1e24);
  NEAR(cuCimagf(cuCdivf(cuConjf(z), z)), -0.96, 3e-7);
  SAME(cuCrealf(cuCfmaf(w, w, w)), -2);
  SAME(cuCimag(cuCmul(cuComplexFloatToDouble(w), make_cuDoubleComplex(2, 3))), -1);
  return count;
}

__global__ void evaluate(float one, Outcomes* out) {
  int count = on_both_sides(one, out);
  float sine = 0, cosine = 0;
  __sincosf(one, &sine, &cosine);
  NEAR(sine + __sinf(one), 2 * 0.841470985, 1e-6);
  NEAR(cosine + __cosf(one), 2 * 0.540302306, 1e-6);
  NEAR(__tanf(one), 1.557407725, 3e-6);
  NEAR(__expf(one) + __exp10f(one), 12.718281828, 5e-6);
  NEAR(__logf(8 * one) + __log2f(8 * one) + __log10f(8 * one), 5.982531529, 2e-6);
  NEAR(__powf(3 * one, 2.5f), 15.58845727, 1e-5);
  NEAR(__fdividef(one, 3), 1 / 3.0, 1e-7);
  SAME(__frsqrt_rn(2 * one), CUDART_SQRT_HALF_F);
  SAME(__saturatef(CUDART_NAN_F * one) + __saturatef(CUDART_INF_F * one), 1);
  SAME(__hiloint2double(__double2hiint(CUDART_PI * one), __double2loint(CUDART_PI * one)), M_PI);
  SAME(log10f(1000 * one) + log10(1e15 * one) + log2f(0x1p-140f * one), -122);
  SAME(tgamma(11.0 * one) + powf(10 * one, 3) + pow(-3.0 * one, 3.0), 3628800 + 1000 - 27);

  const dim3 shape = blockDim;
  const uint3 place = threadIdx;
  SAME(shape.x + place.y + dim3(blockIdx).z + uint3(gridDim).x + warpSize, 34);
  const float4 vector = make_float4(one, 2, 3, 4);
  __stcs(&out->at[255].got, 2.5);
  __stwt(&out->at[255].want, __ldcg(&out->at[255].got) + __ldcv(&out->at[255].got));
  SAME(__ldcs(&out->at[255].want) + vector.w, 9);
  SAME(__isGlobal(out) + 2 * __isShared(out), 1);
  out->count = count;
}

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float4) == 16 && alignof(char4) == 4);
static_assert(alignof(short2) == 4 && alignof(double2) == 16 && alignof(double4_32a) == 32 && alignof(ushort4) == 8);

int main() {
  check_kernel(evaluate);
  Outcomes host{};
  host.count = on_both_sides(1, &host);
  check_outcomes(host);
}
