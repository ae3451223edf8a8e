// Element-wise expressions, evaluated in one pass over the rows with no temporaries.
//
// Types, errors and results are those of `libs::array::apply`, bit for bit, but that the floor of a quotient of floats
// is NumPy's. What is not fused is evaluated as soon as it is applied: halves, complex numbers, shifts, extremes,
// signs, tests such as isnan, functions of two floats other than powers, and comparisons of integers that no one type
// holds.
#pragma once
#include "analytics/frame/column.h"
#include "libs/array/number.h"
#include "libs/array/operations.h"

namespace sateen::analytics::frame {

class Expression {
 public:
  /// An array has one dimension, and is read when the expression is evaluated.
  explicit Expression(const libs::array::Operand& leaf);
  Expression(libs::array::Unary operation, const Expression& a);
  /// At least one side has rows.
  Expression(libs::array::Binary operation, const Expression& a, const Expression& b);

  Type type() const;
  /// An expression that is only an array gives that array.
  Array evaluate() const;

  struct Node;

 private:
  std::shared_ptr<const Node> node_;
};

}  // namespace sateen::analytics::frame
