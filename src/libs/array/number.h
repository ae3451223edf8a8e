// Numbers on the host, as operands of arrays.
#pragma once
#include <variant>

#include "libs/array/array.h"

namespace sateen::libs::array {

struct Number {
  Kind kind = Kind::kInteger;
  /// For a bool or an integer. One too large for any type is held at a value that is still so.
  __int128 whole = 0;
  double real = 0, imaginary = 0;
  /// With none, the number takes the type of the array that it meets, unless its kind is higher.
  std::optional<Type> type;

  static Number of(int64_t value) { return {Kind::kInteger, value, static_cast<double>(value)}; }
  static Number of_real(double value) { return {Kind::kReal, 0, value}; }
  bool fits(Type integer) const;
};

/// An array with no memory. Throws if the type cannot hold the number, though a real is truncated to an integer.
Array constant(const Number& number, Type type);
/// One element in the host's memory.
Number number_at(const void* element, Type type);

using Operand = std::variant<Array, Number>;

Type type_of(const Operand& operand);
Type result_type(const Operand& a, const Operand& b);

}  // namespace sateen::libs::array
