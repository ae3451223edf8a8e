// The elementary functions of real numbers.
#include <numbers>

#include "libs/array/kernels/elementwise.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

template <Unary kOperation>
struct Function {
  template <class R>
  __device__ R operator()(R a) const {
#define SATEEN_CALL(Name, name) \
  if constexpr (kOperation == Unary::k##Name) return std::name(a);
    SATEEN_EACH_FUNCTION(SATEEN_CALL)
#undef SATEEN_CALL
  }
};

/// With the divisor's sign.
template <class R>
__device__ R remainder_down(R a, R b) {
  const R left = std::fmod(a, b);
  if (left == 0) return std::copysign(R(0), b);
  return (left < 0) != (b < 0) ? left + b : left;
}

/// The floor of the exact quotient, which the rounded one may have passed: 1 // 0.1 is 9.
template <class R>
__device__ R quotient_down(R a, R b) {
  const R quotient = a / b, whole = std::floor(quotient);
  if (whole != quotient || std::isinf(whole) || std::isinf(b)) return whole;
  const R left = std::fma(-whole, b, a);
  return left != 0 && (left < 0) != (b < 0) ? whole - 1 : whole;
}

template <class R>
__device__ R log_add_exp(R a, R b) {
  if (a == b) return a + std::numbers::ln2_v<R>;
  return (a > b ? a : b) + std::log1p(std::exp(-std::fabs(a - b)));
}

template <Binary kOperation>
struct FunctionOfTwo {
  template <class R>
  __device__ R operator()(R a, R b) const {
    if constexpr (kOperation == Binary::kFloorDivide) return quotient_down(a, b);
    if constexpr (kOperation == Binary::kRemainder) return remainder_down(a, b);
    if constexpr (kOperation == Binary::kPower) return std::pow(a, b);
    if constexpr (kOperation == Binary::kAtan2) return std::atan2(a, b);
    if constexpr (kOperation == Binary::kHypot) return std::hypot(a, b);
    if constexpr (kOperation == Binary::kLogAddExp) return log_add_exp(a, b);
    if constexpr (kOperation == Binary::kCopySign) return std::copysign(a, b);
    if constexpr (kOperation == Binary::kNextAfter) return std::nextafter(a, b);
  }
};

template <class R, Binary... kOperations>
void apply_one_of(Binary operation, const Job& job, const Context& context) {
  ((operation == kOperations ? map_by_rows<R, R, R>(job, FunctionOfTwo<kOperations>{}, context) : void()), ...);
}

}  // namespace

void real_function(Unary operation, Type type, const Job& job, const Context& context) {
  with_float(type, [&]<class R>(R) {
#define SATEEN_APPLY(Name, name) \
  if (operation == Unary::k##Name) return map_by_rows<R, R>(job, Function<Unary::k##Name>{}, context);
    SATEEN_EACH_FUNCTION(SATEEN_APPLY)
#undef SATEEN_APPLY
  });
}

void real_function(Binary operation, Type type, const Job& job, const Context& context) {
  using enum Binary;
  with_float(type, [&]<class R>(R) {
    apply_one_of<R, kFloorDivide, kRemainder, kPower, kAtan2, kHypot, kLogAddExp, kCopySign, kNextAfter>(operation, job,
                                                                                                         context);
  });
}

}  // namespace sateen::libs::array::kernels
