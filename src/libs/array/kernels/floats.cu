// Arithmetic on real and complex floats.
#include "libs/array/kernels/comparison.cuh"
#include "libs/array/kernels/elementwise.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

template <class T>
struct Adjust {
  Unary operation;

  __device__ T operator()(Wide<T> a) const {
    if (operation == Unary::kNegative) return -a;
    if constexpr (kIsComplex<T>) {
      return operation == Unary::kConj ? conjugate(a) : T(std::rint(a.re), std::rint(a.im));
    } else {
      switch (operation) {
        case Unary::kAbs:
          return std::fabs(a);
        case Unary::kSign:
          return a != a ? a : Wide<T>((a > 0) - (a < 0));
        case Unary::kCeil:
          return std::ceil(a);
        case Unary::kFloor:
          return std::floor(a);
        case Unary::kRound:
          return std::rint(a);
        default:
          return std::trunc(a);
      }
    }
  }
};

template <class T>
struct Test {
  Unary operation;

  __device__ uint8_t operator()(Wide<T> a) const {
    const bool is_nan = std::isnan(real(a)) || std::isnan(imaginary(a));
    const bool is_infinite = std::isinf(real(a)) || std::isinf(imaginary(a));
    if (operation == Unary::kSignBit) return std::signbit(real(a));
    return operation == Unary::kIsNan ? is_nan : operation == Unary::kIsInf ? is_infinite : !(is_nan | is_infinite);
  }
};

template <class T>
struct Arithmetic {
  Binary operation;

  __device__ T operator()(Wide<T> a, Wide<T> b) const {
    if (operation == Binary::kAdd) return a + b;
    if (operation == Binary::kMultiply) return a * b;
    if (operation == Binary::kSubtract) return a - b;
    if constexpr (kIsComplex<T>) {
      return b == T(0) ? a / Real<T>(0) : a / b;
    } else {
      if (operation == Binary::kDivide) return a / b;
      return a != a || (operation == Binary::kMinimum ? a < b : a > b) ? a : b;
    }
  }
};

template <class T>
struct Compare {
  Comparison comparison;

  __device__ uint8_t operator()(Wide<T> a, Wide<T> b) const {
    if constexpr (kIsComplex<T>)
      return (a == b) == (comparison.outcomes == Comparison::kSame);
    else
      return comparison.holds(a, b);
  }
};

template <class Use>
void with_any_float(Type type, const Use& use) {
  if (is_complex(type)) return with_complex(type, use);
  with_size<__half, float, double>(size_of(type), use);
}

}  // namespace

void on_floats(Unary operation, Type type, const Job& job, const Context& context) {
  with_any_float(type, [&]<class T>(T) {
    if (is_test(operation)) return map<uint8_t, T>(job, Test<T>{operation}, context);
    map<T, T>(job, Adjust<T>{operation}, context);
  });
}

void on_floats(Binary operation, Type type, const Job& job, const Context& context) {
  with_any_float(type, [&]<class T>(T) {
    if (is_comparison(operation)) return map<uint8_t, T, T>(job, Compare<T>{Comparison::of(operation)}, context);
    map<T, T, T>(job, Arithmetic<T>{operation}, context);
  });
}

}  // namespace sateen::libs::array::kernels
