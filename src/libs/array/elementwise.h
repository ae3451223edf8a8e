// Operations on each element, with NumPy's broadcasting and promotion.
#pragma once
#include "libs/array/number.h"
#include "libs/array/operations.h"

namespace sateen::libs::array {

/// As the array API standard names them.
std::string_view name_of(Unary operation);
std::string_view name_of(Binary operation);

Array apply(Unary operation, const Array& x);
/// At least one operand is an array.
Array apply(Binary operation, const Operand& a, const Operand& b);
/// The result must have the shape of `a`, and no higher a kind.
void apply_in_place(Binary operation, const Array& a, const Operand& b);

Array choose(const Array& condition, const Operand& a, const Operand& b);

}  // namespace sateen::libs::array
