// The elementary functions of complex numbers, with C99's special values. All are computed in double precision.
#include <cuda/std/complex>
#include <numbers>

#include "libs/array/kernels/elementwise.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

using Number = cuda::std::complex<double>;

/// Beyond this, 1 is nothing beside a number's square, which may overflow.
constexpr double kLarge = 1e150;

__device__ bool is_moderate(Number z) { return std::fabs(z.real()) < kLarge && std::fabs(z.imag()) < kLarge; }
__device__ bool is_finite(Number z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }
__device__ Number times_i(Number z) { return {-z.imag(), z.real()}; }
__device__ Number over_i(Number z) { return {z.imag(), -z.real()}; }

/// libcu++ takes the others' textbook formulae, which cancel. These follow Kahan's "Branch Cuts for Complex Elementary
/// Functions", and leave to it what is not finite.
namespace careful {

using cuda::std::cos, cuda::std::cosh, cuda::std::exp, cuda::std::log, cuda::std::sin, cuda::std::sinh;

__device__ Number sqrt(Number z) {
  const double x = z.real(), y = z.imag();
  if (std::isinf(y)) return {INFINITY, y};
  if (x == 0 && y == 0) return {0, y};
  const double scale = is_moderate(z) ? 1 : 0.25;
  const double large = std::sqrt((std::fabs(x * scale) + std::hypot(x * scale, y * scale)) * (0.5 / scale));
  const double small = std::fabs(y) / (2 * large);
  return x < 0 ? Number(small, std::copysign(large, y)) : Number(large, std::copysign(small, y));
}

__device__ Number log2(Number z) { return log(z) * std::numbers::log2e; }
__device__ Number log10(Number z) { return log(z) * std::numbers::log10e; }

__device__ Number log1p(Number z) {
  const double x = z.real(), y = z.imag();
  const bool is_small = std::fabs(x) < 0.5 && std::fabs(y) < 0.5;
  return {is_small ? std::log1p(x * (2 + x) + y * y) / 2 : std::log(std::hypot(1 + x, y)), std::atan2(y, 1 + x)};
}

__device__ Number expm1(Number z) {
  const double x = z.real(), y = z.imag();
  if (!(std::fabs(x) < 1) || !std::isfinite(y)) return exp(z) - 1.0;
  const double half = std::sin(y / 2);
  return {std::expm1(x) * std::cos(y) - 2 * half * half + 0.0, std::exp(x) * std::sin(y)};
}

/// The angles and the height that the inverse sine and cosine share.
struct Inverse {
  double sine, cosine, height;
};

__device__ Inverse invert(Number z) {
  const double x = z.real(), y = z.imag();
  if (!is_moderate(z)) {
    const double height = std::log(std::hypot(x / 2, y / 2)) + 2 * std::numbers::ln2;
    return {std::atan2(x, std::fabs(y)), std::atan2(std::fabs(y), x), std::copysign(height, y)};
  }
  const Number below = sqrt(Number(1 - x, -y)), above = sqrt(Number(1 + x, y));
  return {std::atan2(x, below.real() * above.real() - below.imag() * above.imag()),
          2 * std::atan2(below.real(), above.real()),
          std::copysign(std::asinh(below.real() * above.imag() - below.imag() * above.real()), y)};
}

__device__ Number asin(Number z) {
  const Inverse parts = invert(z);
  return {z.real() == 0 ? z.real() : parts.sine, parts.height};
}

__device__ Number acos(Number z) {
  const Inverse parts = invert(z);
  return {z.real() == 0 ? std::numbers::pi / 2 : parts.cosine, -parts.height};
}

__device__ Number asinh(Number z) { return over_i(asin(times_i(z))); }

__device__ Number acosh(Number z) {
  const Number angle = acos(z);
  return {std::fabs(angle.imag()), std::copysign(angle.real(), z.imag())};
}

__device__ Number atanh(Number z) {
  const double x = std::fabs(z.real()), y = z.imag();
  if (std::isinf(x) || std::isinf(y) || (is_finite(z) && !is_moderate(z))) {
    const double size = std::hypot(x, y), real = is_finite(z) ? x / size / size : 0;
    return {std::copysign(real, z.real()), std::isnan(y) ? y : std::copysign(std::numbers::pi / 2, y)};
  }
  const double real = x == 0 ? 0 : std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  return {std::copysign(real, z.real()), std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

__device__ Number atan(Number z) { return over_i(atanh(times_i(z))); }

__device__ Number tanh(Number z) {
  const double x = z.real(), y = z.imag();
  if (y == 0) return {std::tanh(x), y};
  if (std::isinf(x)) return {std::copysign(1.0, x), std::copysign(0.0, y)};
  const double slope = std::tan(y), secant = 1 + slope * slope, sine = std::sinh(x);
  if (std::fabs(x) > 22 && std::isfinite(y))
    return {std::copysign(1.0, x), 4 * slope / secant * std::exp(-2 * std::fabs(x))};
  const double below = 1 + secant * sine * sine;
  return {x == 0 ? x : secant * std::sqrt(1 + sine * sine) * sine / below, slope / below};
}

__device__ Number tan(Number z) { return over_i(tanh(times_i(z))); }

__device__ Number sign(Number z) {
  if (std::isnan(z.real()) || std::isnan(z.imag())) return {NAN, NAN};
  return z == 0.0 ? Number() : z / std::hypot(z.real(), z.imag());
}

/// Small whole powers are products, and so exact where they can be.
__device__ Number pow(Number base, Number exponent) {
  const double n = exponent.real();
  if (exponent.imag() != 0 || n != std::rint(n) || std::fabs(n) > 100)
    return base == 0.0 && n > 0 ? Number() : exp(exponent * log(base));
  Complex<double> result(1), factor(base.real(), base.imag());
  for (int left = std::fabs(n); left != 0; left >>= 1, factor *= factor)
    if (left & 1) result *= factor;
  if (n < 0) result = Complex<double>(1) / result;
  return {result.re, result.im};
}

}  // namespace careful

__device__ Number load_number(const Slot& slot, int64_t offset, bool is_single) {
  if (is_single) {
    const auto z = load<Complex<float>>(slot, offset);
    return {z.re, z.im};
  }
  const auto z = load<Complex<double>>(slot, offset);
  return {z.re, z.im};
}

/// One kernel serves both precisions.
template <class Function, int kInputs>
__global__ void __launch_bounds__(kBlock) map_numbers(const __grid_constant__ Job job, bool is_single) {
  const uint32_t index = blockIdx.x * kBlock + threadIdx.x;
  if (index >= job.count) return;
  const auto place = locate<1 + kInputs>(job, index);
  const Number z = Function::of(load_number(job.slots[1], place.offsets[1], is_single),
                                load_number(job.slots[kInputs], place.offsets[kInputs], is_single));
  if (is_single)
    reinterpret_cast<Complex<float>*>(job.slots[0].data)[place.offsets[0]] = Complex<float>(z.real(), z.imag());
  else
    reinterpret_cast<Complex<double>*>(job.slots[0].data)[place.offsets[0]] = {z.real(), z.imag()};
}

#define SATEEN_DEFINE(Name, name)                                              \
  struct Name {                                                                \
    __device__ static Number of(Number z, Number) { return careful::name(z); } \
  };
SATEEN_EACH_FUNCTION(SATEEN_DEFINE)
SATEEN_DEFINE(Sign, sign)
#undef SATEEN_DEFINE

struct Power {
  __device__ static Number of(Number base, Number exponent) { return careful::pow(base, exponent); }
};

struct Magnitude {
  template <class R>
  __device__ R operator()(Complex<R> z) const {
    return magnitude(z);
  }
};

template <class Function, int kInputs = 1>
void apply(Type type, const Job& job, const Context& context) {
  require(job.row == 0, Status::kInternal);
  launch(map_numbers<Function, kInputs>, by_elements(job), context, job, type == Type::kComplex64);
}

}  // namespace

void complex_function(Unary operation, Type type, const Job& job, const Context& context) {
#define SATEEN_APPLY(Name, name) \
  if (operation == Unary::k##Name) return apply<Name>(type, job, context);
  SATEEN_EACH_FUNCTION(SATEEN_APPLY)
  SATEEN_APPLY(Sign, sign)
#undef SATEEN_APPLY
  with_complex(type, [&]<class T>(T) { map_by_elements<Real<T>, T>(job, Magnitude{}, context); });
}

void complex_power(Type type, const Job& job, const Context& context) { apply<Power, 2>(type, job, context); }

}  // namespace sateen::libs::array::kernels
