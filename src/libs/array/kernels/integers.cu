// Arithmetic on integers, which wraps. A quotient by zero is 0, as in NumPy.
#include "libs/array/kernels/comparison.cuh"
#include "libs/array/kernels/elementwise.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

/// Wide enough not to be promoted to a signed int.
template <class U>
using Word = std::common_type_t<U, unsigned>;

template <class U>
struct Signs {
  Unary operation;
  U sign;

  __device__ U operator()(U a) const {
    const bool is_negative = (a & sign) != 0;
    if (operation == Unary::kSign) return is_negative ? U(-1) : U(a != 0);
    return is_negative || operation == Unary::kNegative ? U(-Word<U>(a)) : a;
  }
};

template <class U>
struct Arithmetic {
  Binary operation;
  U sign;

  __device__ U operator()(Word<U> a, Word<U> b) const {
    constexpr U kBits = 8 * sizeof(U);
    switch (operation) {
      case Binary::kAdd:
        return a + b;
      case Binary::kSubtract:
        return a - b;
      case Binary::kMultiply:
        return a * b;
      case Binary::kAnd:
        return a & b;
      case Binary::kOr:
        return a | b;
      case Binary::kXor:
        return a ^ b;
      case Binary::kShiftLeft:
        return b < kBits ? a << b : 0;
      case Binary::kShiftRight: {
        const U fill = a & sign ? U(-1) : 0;
        return b < kBits ? (a ^ fill) >> b ^ fill : fill;
      }
      default:
        return ((a ^ sign) < (b ^ sign)) == (operation == Binary::kMinimum) ? a : b;
    }
  }
};

template <class U>
struct Compare {
  Comparison comparison;
  U sign;

  __device__ uint8_t operator()(U a, U b) const { return comparison.holds<U>(a ^ sign, b ^ sign); }
};

/// The quotient rounds down, so the remainder has the divisor's sign.
template <class U>
struct Division {
  bool wants_quotient;
  U sign;

  __device__ U operator()(Word<U> a, Word<U> b) const {
    if (b == 0) return 0;
    const Word<U> a_size = U(a & sign ? -a : a), b_size = U(b & sign ? -b : b);
    Word<U> quotient = a_size / b_size;
    if ((a ^ b) & sign) quotient = -(quotient + (quotient * b_size != a_size));
    return wants_quotient ? quotient : a - quotient * b;
  }
};

template <class U>
struct Power {
  U sign;

  __device__ U operator()(Word<U> base, Word<U> exponent) const {
    // Of the negative powers, only those of 1 and -1 are whole.
    if (exponent & sign && base != 1 && base != U(-1)) return 0;
    Word<U> result = 1;
    for (; exponent != 0; exponent >>= 1, base *= base)
      if (exponent & 1) result *= base;
    return result;
  }
};

}  // namespace

void on_integers(Unary operation, Type type, const Job& job, const Context& context) {
  with_word(type, [&]<class U>(U) { map<U, U>(job, Signs<U>{operation, sign_bit<U>(type)}, context); });
}

void on_integers(Binary operation, Type type, const Job& job, const Context& context) {
  with_word(type, [&]<class U>(U) {
    const U sign = sign_bit<U>(type);
    if (is_comparison(operation)) return map<uint8_t, U, U>(job, Compare<U>{Comparison::of(operation), sign}, context);
    if (!is_function(operation)) return map<U, U, U>(job, Arithmetic<U>{operation, sign}, context);
    if (operation == Binary::kPower) return map_by_rows<U, U, U>(job, Power<U>{sign}, context);
    map_by_rows<U, U, U>(job, Division<U>{operation == Binary::kFloorDivide, sign}, context);
  });
}

}  // namespace sateen::libs::array::kernels
