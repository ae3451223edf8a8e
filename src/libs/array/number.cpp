#include "libs/array/number.h"

#include <cuda_fp16.h>

#include <cmath>
#include <cstring>

#include "libs/array/failure.h"

namespace sateen::libs::array {
namespace {

template <class T>
T read_as(const void* element) {
  T value;
  std::memcpy(static_cast<void*>(&value), element, sizeof value);
  return value;
}

const Number* weak_number(const Operand& operand) {
  const auto* number = std::get_if<Number>(&operand);
  return number && !number->type ? number : nullptr;
}

Type beside(Type type, const Number& weak) {
  if (weak.kind <= kind_of(type)) return type;
  return kind_of(type) == Kind::kReal ? promote(type, Type::kComplex64) : default_type(weak.kind);
}

}  // namespace

bool Number::fits(Type integer) const {
  const __int128 count = __int128{1} << 8 * size_of(integer), least = is_signed_integer(integer) ? -count / 2 : 0;
  return whole >= least && whole < least + count;
}

Array constant(const Number& number, Type type) {
  Array array{.type = type};
  const auto set = [&](auto value) { std::memcpy(&array.constant, &value, sizeof value); };
  if (number.kind == Kind::kComplex && !is_complex(type) && type != Type::kBool)
    fail(Cause::kType, "a complex number cannot be converted to {}", name_of(type));
  switch (type) {
    case Type::kBool:
      return set(number.real != 0 || number.imaginary != 0), array;
    case Type::kFloat16:
      return set(__double2half(number.real)), array;
    case Type::kFloat32:
    case Type::kComplex64:
      return set(Complex<float>(number.real, number.imaginary)), array;
    case Type::kFloat64:
    case Type::kComplex128:
      return set(Complex<double>(number.real, number.imaginary)), array;
    default:
      Number integer = number;
      if (number.kind == Kind::kReal) integer.whole = std::fabs(number.real) < 0x1p100 ? number.real : 0x1p100;
      if (number.kind == Kind::kReal && !integer.fits(type))
        fail(Cause::kOverflow, "{} is out of bounds for {}", number.real, name_of(type));
      if (!integer.fits(type)) fail(Cause::kOverflow, "{:.0f} is out of bounds for {}", number.real, name_of(type));
      return set(static_cast<uint64_t>(integer.whole)), array;
  }
}

Number number_at(const void* element, Type type) {
  Number number{.kind = kind_of(type), .type = type};
  const int size = size_of(real_type(type));
  if (is_floating(type)) {
    const auto real_at = [&](const void* part) -> double {
      if (size == 2) return __half2float(read_as<__half>(part));
      return size == 4 ? read_as<float>(part) : read_as<double>(part);
    };
    number.real = real_at(element);
    if (is_complex(type)) number.imaginary = real_at(static_cast<const char*>(element) + size);
    return number;
  }
  std::memcpy(&number.whole, element, size);
  if (!number.fits(type)) number.whole -= __int128{1} << 8 * size;
  number.real = static_cast<double>(number.whole);
  return number;
}

Type type_of(const Operand& operand) {
  const auto* number = std::get_if<Number>(&operand);
  return number ? number->type.value_or(default_type(number->kind)) : std::get<Array>(operand).type;
}

Type result_type(const Operand& a, const Operand& b) {
  if (const Number* weak = weak_number(b)) return beside(type_of(a), *weak);
  if (const Number* weak = weak_number(a)) return beside(type_of(b), *weak);
  return promote(type_of(a), type_of(b));
}

}  // namespace sateen::libs::array
