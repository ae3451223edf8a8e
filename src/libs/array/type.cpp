#include "libs/array/type.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace sateen::libs::array {
namespace {

Type later_by(Type first, int steps) { return static_cast<Type>(static_cast<int>(first) + steps); }

/// The bytes of the narrowest float that stands for a type's numbers.
int float_size(Type type) { return is_floating(type) ? size_of(real_type(type)) : std::min(2 * size_of(type), 8); }

}  // namespace

std::string_view name_of(Type type) {
  constexpr std::array<std::string_view, kTypeCount> kNames{"bool",    "int8",    "int16",     "int32",     "int64",
                                                            "uint8",   "uint16",  "uint32",    "uint64",    "float16",
                                                            "float32", "float64", "complex64", "complex128"};
  return kNames[static_cast<int>(type)];
}

Type promote(Type a, Type b) {
  if (a > b) std::swap(a, b);
  if (a == b || a == Type::kBool) return b;
  if (is_floating(b)) {
    const unsigned size = std::max(float_size(a), float_size(b));
    if (is_complex(b)) return size == 8 ? Type::kComplex128 : Type::kComplex64;
    return later_by(Type::kFloat16, std::countr_zero(size) - 1);
  }
  if (is_signed_integer(a) == is_signed_integer(b)) return b;
  if (b == Type::kUint64) return Type::kFloat64;
  return later_by(Type::kInt8, std::countr_zero(static_cast<unsigned>(std::max(size_of(a), 2 * size_of(b)))));
}

Type default_type(Kind kind) {
  constexpr std::array kDefaults{Type::kBool, Type::kInt64, Type::kFloat64, Type::kComplex128};
  return kDefaults[static_cast<int>(kind)];
}

}  // namespace sateen::libs::array
