// Sweeps every maths function of one type against long double, within the bounds of CUDA's programming guide. As there,
// an error is the distance in ulps from the correctly rounded result. An argument sets the number of random inputs.
#pragma once
#include <cmath>
#include <limits>
#include <random>

#include "expect.h"
#include "oracle.h"

// clang-format off
/// X(name, expression, oracle, float bound, double bound, low, high), where inputs are dense between low and high.
#define PLAIN(X, F, name, ...) X(name, name##F(x), name##l(x), __VA_ARGS__)
#define PLAIN2(X, F, name, ...) X(name, name##F(x, y), name##l(x, y), __VA_ARGS__)
#define EXTRA(X, F, name, ...) X(name, name##F(x), oracle::name(x), __VA_ARGS__)
#define FUNCTIONS(X, F) \
  PLAIN(X, F, acos, 2, 2, -1, 1) PLAIN(X, F, acosh, 4, 3, 1, 3) PLAIN(X, F, asin, 2, 2, -1, 1) \
  PLAIN(X, F, asinh, 3, 3, -3, 3) PLAIN(X, F, atan, 2, 2, -3, 3) PLAIN(X, F, atanh, 3, 2, -1, 1) \
  PLAIN(X, F, cbrt, 1, 1, -8, 8) PLAIN(X, F, cos, 2, 2, -3e4, 3e4) PLAIN(X, F, cosh, 2, 1, -kRange, kRange) \
  PLAIN(X, F, erf, 2, 2, -4, 4) PLAIN(X, F, erfc, 4, 5, -2, 28) PLAIN(X, F, exp, 2, 1, -kRange, kRange) \
  PLAIN(X, F, exp2, 2, 1, -1.45 * kRange, 1.45 * kRange) PLAIN(X, F, exp10, 2, 1, -0.44 * kRange, 0.44 * kRange) \
  PLAIN(X, F, expm1, 1, 1, -20, kRange) PLAIN(X, F, lgamma, 6, 4, -40, 10) PLAIN(X, F, log, 1, 1, 0, 3) \
  PLAIN(X, F, log10, 2, 1, 0, 3) PLAIN(X, F, log1p, 1, 1, -1, 2) PLAIN(X, F, log2, 1, 1, 0, 3) \
  PLAIN(X, F, logb, 0, 0, -4, 4) PLAIN(X, F, sin, 2, 2, -3e4, 3e4) PLAIN(X, F, sinh, 3, 2, -kRange, kRange) \
  PLAIN(X, F, tan, 4, 2, -3e4, 3e4) PLAIN(X, F, tanh, 2, 1, -2, 2) PLAIN(X, F, tgamma, 5, 10, -190, 180) \
  PLAIN(X, F, j0, 9, 7, -30, 30) PLAIN(X, F, j1, 9, 7, -30, 30) PLAIN(X, F, y0, 9, 7, 0, 30) \
  PLAIN(X, F, y1, 9, 7, 0, 30) X(sqrt, sqrt##F(x), std::sqrt(T(x)), 0, 0, 0, 4) PLAIN(X, F, round, 0, 0, -9, 9) \
  PLAIN(X, F, rint, 0, 0, -9, 9) PLAIN(X, F, floor, 0, 0, -9, 9) PLAIN(X, F, ceil, 0, 0, -9, 9) \
  PLAIN(X, F, trunc, 0, 0, -9, 9) \
  EXTRA(X, F, cospi, 1, 2, -4, 4) EXTRA(X, F, sinpi, 1, 2, -4, 4) EXTRA(X, F, cyl_bessel_i0, 6, 6, -30, kRange) \
  EXTRA(X, F, cyl_bessel_i1, 6, 6, -30, kRange) EXTRA(X, F, erfcinv, 4, 6, 0, 2) EXTRA(X, F, erfcx, 4, 4, -27, 20) \
  EXTRA(X, F, erfinv, 2, 5, -1, 1) EXTRA(X, F, normcdf, 5, 5, -40, 6) EXTRA(X, F, normcdfinv, 5, 8, 0, 1) \
  EXTRA(X, F, rcbrt, 1, 1, -8, 8) EXTRA(X, F, rsqrt, 2, 1, 0, 4) \
  PLAIN2(X, F, atan2, 3, 2, -3, 3) X(fdim, fdim##F(x, y), std::fdim(T(x), T(y)), 0, 0, -3, 3) PLAIN2(X, F, fmod, 0, 0, -9, 9) \
  PLAIN2(X, F, hypot, 3, 2, -3, 3) PLAIN2(X, F, pow, 4, 2, -10, 40) PLAIN2(X, F, remainder, 0, 0, -9, 9) \
  X(pow_near_one, pow##F(x, T(kRange * 3) * y), powl(x, T(kRange * 3) * T(y)), 4, 2, 0.6, 1.5) \
  X(pow_of_integer, pow##F(x, rint##F(y)), powl(x, rintl(y)), 4, 2, -12, 12) \
  X(nextafter, nextafter##F(x, y), std::nextafter(T(x), T(y)), 0, 0, -1, 1) \
  X(rhypot, rhypot##F(x, y), 1 / hypotl(x, y), 2, 1, -3, 3) \
  X(norm3d, norm3d##F(x, y, y), oracle::norm(x, y, 2), 3, 2, -3, 3) \
  X(rnorm3d, rnorm3d##F(y, y, x), 1 / oracle::norm(x, y, 2), 2, 1, -3, 3) \
  X(norm4d, norm4d##F(y, x, y, y), oracle::norm(x, y, 3), 3, 2, -3, 3) \
  X(rnorm4d, rnorm4d##F(x, y, y, y), 1 / oracle::norm(x, y, 3), 2, 1, -3, 3) \
  X(norm, norm##F(2, pair), hypotl(x, y), 3, 2, -3, 3) X(rnorm, rnorm##F(2, pair), 1 / hypotl(x, y), 2, 1, -3, 3) \
  X(jn, jn##F(order(y), x), jnl(order(y), x), 9, 100, -40, 40) \
  X(yn, yn##F(order(y), x), ynl(order(y), x), 4, 100, 0, 40) \
  X(ldexp, ldexp##F(x, exponent(y)), ldexpl(x, exponent(y)), 0, 0, -2200, 2200) \
  X(ilogb, ilogb##F(x), ilogbl(x), 0, 0, -4, 4) \
  X(frexp, frexp##F(x, &n), frexpl(x, &n), 0, 0, -4, 4) \
  X(frexp_exponent, (frexp##F(x, &n), n), (frexpl(x, &n), n), 0, 0, -4, 4) \
  X(modf, modf##F(x, &y), modfl(x, &y), 0, 0, -4, 4) X(modf_whole, (modf##F(x, &y), y), truncl(x), 0, 0, -4, 4) \
  X(remquo, remquo##F(x, y, &n), remainderl(x, y), 0, 0, -9, 9) \
  X(remquo_quotient, std::isnan(remquo##F(x, y, &n)) ? 0 : n % 8, std::isnan(remquol(x, y, &n)) ? 0 : n % 8, 0, 0, -9, 9) \
  X(sincos_sine, (sincos##F(x, &x, &y), x), sinl(x), 2, 2, -9, 9) \
  X(sincos_cosine, (sincos##F(x, &x, &y), y), cosl(x), 2, 2, -9, 9) \
  X(sincospi_sine, (sincospi##F(x, &x, &y), x), oracle::sinpi(x), 1, 2, -4, 4) \
  X(sincospi_cosine, (sincospi##F(x, &x, &y), y), oracle::cospi(x), 1, 2, -4, 4)
// clang-format on

/// Where exponentials leave the type's range, with a margin.
constexpr double kRange = sizeof(T) == 4 ? 105 : 750;

#define ENUMERATOR(name, ...) k_##name,
enum Function { FUNCTIONS(ENUMERATOR, ) kFunctions };

__host__ __device__ int exponent(T y) { return y > -5000 && y < 5000 ? int(y) : 7; }
__host__ __device__ int order(T y) { return abs(exponent(y)) % 32; }

#define DEVICE_CASE(name, expression, ...) \
  case k_##name:                           \
    return expression;
#define WITH_SUFFIX(X, F) FUNCTIONS(X, F)
__device__ T on_device(int function, T x, T y) {
  const T pair[] = {x, y};
  int n = 0;
  switch (function) { WITH_SUFFIX(DEVICE_CASE, SUFFIX) }
  return 0;
}

__global__ void evaluate(int function, int count, const T* x, const T* y, T* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = on_device(function, x[i], y[i]);
}

struct Row {
  const char* name;
  long double (*oracle)(long double x, long double y);
  int float_bound, double_bound;
  double low, high;
};
#define ROW(name, expression, oracle, ...)           \
  {#name,                                            \
   [](long double x, long double y) -> long double { \
     [[maybe_unused]] int n = 0;                     \
     return oracle;                                  \
   },                                                \
   __VA_ARGS__},
const Row kRows[] = {FUNCTIONS(ROW, )};

using Limits = std::numeric_limits<T>;
using Bits = std::conditional_t<sizeof(T) == 4, int, long long>;

/// A NaN for a number, a zero of the wrong sign, or an infinity that should not be there, is infinitely wrong.
inline long double ulps_between(T got, long double exact) {
  const T want = T(exact);
  if (std::isnan(got) || std::isnan(want)) return std::isnan(got) && std::isnan(want) ? 0 : HUGE_VALL;
  if ((exact == 0 || std::isinf(exact)) && (got != want || std::signbit(got) != std::signbit(want))) return HUGE_VALL;
  const auto rank = [](T x) { return copysignl(__builtin_bit_cast(Bits, std::fabs(x)), x); };
  return fabsl(rank(got) - rank(want));
}

/// The absolute error that is allowed in place of the bound in ulps.
inline double allowance(int function, T x, T y) {
  const double oscillating = sizeof(T) == 4 ? 2.2e-6 : 5e-12;
  if (function >= k_j0 && function <= k_y1) return std::fabs(x) < 8 ? 2e-19 * std::fabs(x) : oscillating;
  if (function == k_jn) return std::fabs(x) > order(y) / 2 ? oscillating : 0;
  if (function == k_yn) return std::fabs(x) >= order(y) ? oscillating : 0;
  if (function == k_lgamma && x < -2.2637 && x > (sizeof(T) == 4 ? -10.001 : -23.0001)) return 32 * Limits::epsilon();
  return 0;
}

inline void add_inputs(const Row& row, int count, std::vector<T>& xs, std::vector<T>& ys) {
  std::vector<T> special = {0,
                            0.5,
                            1,
                            1.5,
                            2,
                            3,
                            10,
                            1000,
                            0x1p23,
                            0x1p53,
                            Limits::denorm_min(),
                            Limits::min(),
                            Limits::max(),
                            Limits::infinity(),
                            Limits::quiet_NaN(),
                            1 - Limits::epsilon() / 2};
  // The last arguments at which exponentials and hyperbolic functions are finite, and not zero.
  for (const long double edge :
       {logl(Limits::max()), logl(2.0L * Limits::max()), log2l(Limits::max()), -logl(Limits::denorm_min() / 2.0L)})
    special.push_back(std::nextafter(T(edge), T(0)));
  for (size_t i = 0, positive = special.size(); i < positive; ++i) special.push_back(-special[i]);
  for (T x : special)
    for (T y : special) xs.push_back(x), ys.push_back(y);

  std::mt19937_64 random(20240607);
  const auto between = [&](double low, double high) { return low + (high - low) * ldexpl(random(), -64); };
  const auto draw = [&](int kind) {
    const T sign = random() % 2 ? 1 : -1;
    if (kind == 0) return __builtin_bit_cast(T, Bits(random()));
    if (kind == 1) return sign * T(exp2l(between(-30, 32)));
    if (kind == 2) return sign * T(1 - exp2l(between(-Limits::digits, 0)));
    return T(kind == 3 ? between(-6, 6) : between(row.low, row.high));
  };
  for (int i = 0; i < count; ++i) xs.push_back(draw(i % 7)), ys.push_back(draw(i % 7));
}

int main(int argc, char** argv) {
  int failures = 0;
  for (int function = 0; function < kFunctions; ++function) {
    const Row& row = kRows[function];
    std::vector<T> xs, ys;
    add_inputs(row, argc > 1 ? int(std::strtol(argv[1], nullptr, 10)) : 3000, xs, ys);
    const int count = int(xs.size());
    T *x = to_device(xs), *y = to_device(ys), *out = to_device(xs);
    evaluate<<<(count + 127) / 128, 128>>>(function, count, x, y, out);
    const std::vector<T> got = to_host(out, count);
    for (T* buffer : {x, y, out}) CUDA_OK(cudaFree(buffer));

    long double worst = 0;
    int at = 0;
    for (int i = 0; i < count; ++i) {
      const long double exact = row.oracle(xs[i], ys[i]);
      if (fabsl(got[i] - exact) < allowance(function, xs[i], ys[i])) continue;
      const long double error = ulps_between(got[i], exact);
      if (error > worst) worst = error, at = i;
    }
    const int bound = sizeof(T) == 4 ? row.float_bound : row.double_bound;
    std::printf("%-16s %Lg of %d ulps", row.name, worst, bound);
    if (worst > bound)
      std::printf("  FAILED at %.17g, %.17g: %.17g, not %.20Lg", xs[at], ys[at], got[at], row.oracle(xs[at], ys[at]));
    std::printf("\n");
    failures += worst > bound;
  }
  EXPECT(failures == 0, failures);
}
