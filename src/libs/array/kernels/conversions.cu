// Conversions between all types, with a kernel for each pair of sizes.
#include "libs/array/kernels/elementwise.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

/// Truncates towards zero, and wraps as x86's conversions do for a float of moderate size.
template <class U, class Number>
__device__ U to_integer(Number number, Type to) {
  if constexpr (std::is_integral_v<Number>) {
    return number;
  } else if constexpr (sizeof(U) == 8) {
    return to == Type::kUint64 && number > 0 ? static_cast<uint64_t>(number) : static_cast<int64_t>(number);
  } else {
    if (sizeof(U) == 4 && to == Type::kUint32) return static_cast<int64_t>(number);
    return static_cast<int32_t>(number);
  }
}

template <class Bits, class Number>
__device__ Bits encode(Number number, Type to) {
  const auto re = real(number), im = imaginary(number);
  if constexpr (sizeof(Bits) == 16) {
    return __builtin_bit_cast(Bits, Complex<double>(re, im));
  } else {
    if constexpr (sizeof(Bits) == 1) {
      if (to == Type::kBool) return (re != 0) | (im != 0);
    } else if constexpr (sizeof(Bits) == 2) {
      using Exact = std::conditional_t<std::is_same_v<Real<Number>, double>, double, float>;
      if (to == Type::kFloat16) return __half_as_ushort(__half(static_cast<Exact>(re)));
    } else if constexpr (sizeof(Bits) == 4) {
      if (to == Type::kFloat32) return __builtin_bit_cast(Bits, static_cast<float>(re));
    } else {
      if (to == Type::kFloat64) return __builtin_bit_cast(Bits, static_cast<double>(re));
      if (to == Type::kComplex64) return __builtin_bit_cast(Bits, Complex<float>(re, im));
    }
    return to_integer<Bits>(re, to);
  }
}

template <class From, class To>
struct Convert {
  Type from, to;
  bool is_signed;

  __device__ To operator()(From bits) const {
    if constexpr (sizeof(From) == 16) {
      return encode<To>(__builtin_bit_cast(Complex<double>, bits), to);
    } else if constexpr (sizeof(From) == 8) {
      if (from == Type::kFloat64) return encode<To>(__builtin_bit_cast(double, bits), to);
      if (from == Type::kComplex64) return encode<To>(__builtin_bit_cast(Complex<float>, bits), to);
      return is_signed ? encode<To>(static_cast<int64_t>(bits), to) : encode<To>(bits, to);
    } else if constexpr (sizeof(From) == 4) {
      if (from == Type::kFloat32) return encode<To>(__builtin_bit_cast(float, bits), to);
      return is_signed ? encode<To>(static_cast<int32_t>(bits), to) : encode<To>(bits, to);
    } else {
      if (sizeof(From) == 2 && from == Type::kFloat16) return encode<To>(__half2float(__ushort_as_half(bits)), to);
      return encode<To>(is_signed ? int32_t{static_cast<std::make_signed_t<From>>(bits)} : int32_t{bits}, to);
    }
  }
};

}  // namespace

void convert(Type from, Type to, const Job& job, const Context& context) {
  with_bits(from, [&]<class From>(From) {
    with_bits(to, [&]<class To>(To) {
      map_by_rows<To, From>(job, Convert<From, To>{from, to, is_signed_integer(from)}, context);
    });
  });
}

}  // namespace sateen::libs::array::kernels
