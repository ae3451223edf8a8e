// Arithmetic and conversions in each rounding mode give the bits that the host's processor gives in that mode.
#include <cfenv>
#include <cmath>
#include <limits>
#include <random>

#include "expect.h"

using u64 = unsigned long long;
constexpr int kModes = 4;
enum { kAdd, kSub, kMul, kDiv, kRcp, kSqrt, kFma, kSigned, kUnsigned, kOther, kToInteger, kOperations };

template <class T>
struct Case {
  T x, y, z;
  long long n;
  T result[kModes][kOperations];
};

// clang-format off
#define EVALUATE(index, m) \
  __device__ void evaluate_##m(Case<float>& c) { \
    const float results[] = {__fadd_##m(c.x, c.y), __fsub_##m(c.x, c.y), __fmul_##m(c.x, c.y), __fdiv_##m(c.x, c.y), \
        __frcp_##m(c.x), __fsqrt_##m(c.x), __fmaf_##m(c.x, c.y, c.z), __ll2float_##m(c.n), __ull2float_##m(c.n), \
        __int2float_##m(int(c.n)), float(__float2int_##m(c.x))}; \
    memcpy(c.result[index], results, sizeof results); \
  } \
  __device__ void evaluate_##m(Case<double>& c) { \
    const double results[] = {__dadd_##m(c.x, c.y), __dsub_##m(c.x, c.y), __dmul_##m(c.x, c.y), __ddiv_##m(c.x, c.y), \
        __drcp_##m(c.x), __dsqrt_##m(c.x), __fma_##m(c.x, c.y, c.z), __ll2double_##m(c.n), __ull2double_##m(c.n), \
        __double2float_##m(c.x), double(__double2int_##m(c.x))}; \
    memcpy(c.result[index], results, sizeof results); \
  }
EVALUATE(0, rn) EVALUATE(1, rz) EVALUATE(2, ru) EVALUATE(3, rd)

template <class T>
__global__ void evaluate(Case<T>* cases) {
  Case<T>& c = cases[blockIdx.x * blockDim.x + threadIdx.x];
  evaluate_rn(c), evaluate_rz(c), evaluate_ru(c), evaluate_rd(c);
}
// clang-format on

__global__ void never_fused(float x, float* out) { *out = __fmul_rn(x, x) - 1 + 2 * __fadd_rn(x * x, -1); }

template <class T>
T on_host(const volatile Case<T>& c, int operation) {
  switch (operation) {
    case kAdd:
      return c.x + c.y;
    case kSub:
      return c.x - c.y;
    case kMul:
      return c.x * c.y;
    case kDiv:
      return c.x / c.y;
    case kRcp:
      return 1 / c.x;
    case kSqrt:
      return std::sqrt(c.x);
    case kFma:
      return std::fma(c.x, c.y, c.z);
    case kSigned:
      return T(c.n);
    case kUnsigned:
      return T((long double)u64(c.n));
    case kOther:
      return sizeof(T) == 4 ? float(int(c.n)) : float(c.x);
    default:
      return T(std::isnan(c.x) ? (sizeof(T) == 4 ? 0 : -0x1p31)
                               : std::fmin(std::fmax(std::nearbyint(c.x), -0x1p31), 0x1p31 - 1));
  }
}

template <class T, class Bits>
void check(int count) {
  using Limits = std::numeric_limits<T>;
  std::mt19937_64 random(7);
  const T special[] = {
      0, 1, 3, 0.5, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  const auto draw = [&]() -> T {
    const T sign = random() % 2 ? 1 : -1;
    const T fraction = T(random() >> random() % 64) * sign;
    switch (random() % 4) {
      case 0:
        return sign * special[random() % std::size(special)];
      case 1:
        return __builtin_bit_cast(T, Bits(random()));
      case 2:
        return std::ldexp(fraction, Limits::min_exponent / int(1 + random() % 2) - 64);
      default:
        return std::ldexp(fraction, -int(random() % 64));
    }
  };
  std::vector<Case<T>> cases(count);
  for (Case<T>& c : cases) {
    c.x = draw(), c.y = draw(), c.n = (long long)random() >> random() % 64;
    c.z = random() % 4 ? draw() : -c.x * c.y;
  }
  Case<T>* device = to_device(cases);
  evaluate<<<count / 128, 128>>>(device);
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  for (const Case<T>& c : to_host(device, count))
    for (int mode = 0; mode < kModes; ++mode)
      for (int operation = 0; operation < kOperations; ++operation) {
        std::fesetround(modes[mode]);
        const volatile T rounded = on_host(c, operation);
        std::fesetround(FE_TONEAREST);
        const T got = c.result[mode][operation], want = rounded;
        // The kernel turns an int back into a T, to nearest and with no sign of zero.
        const bool same = operation == kToInteger ? got == want || (want > 2e9 && got == T(0x1p31))
                                                  : got == want && std::signbit(got) == std::signbit(want);
        EXPECT(same || (std::isnan(got) && std::isnan(want)), sizeof(T), mode, operation, c.x, c.y, c.z, c.n, got,
               want);
      }
}

int main(int argc, char** argv) {
  const int count = 128 * (argc > 1 ? int(std::strtol(argv[1], nullptr, 10)) : 200);
  check<float, unsigned>(count);
  check<double, u64>(count);
  float* out = to_device(std::vector<float>(1));
  never_fused<<<1, 1>>>(1 + 0x1p-13f, out);
  EXPECT(to_host(out, 1)[0] == 0x3p-12f);
}
