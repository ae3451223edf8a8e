// From a Type to one of the four that the maths libraries take.
#pragma once
#include "libs/array/failure.h"
#include "libs/array/type.h"
#include "libs/common/numbers.h"

namespace sateen::libs::array {

/// The one in which a type's numbers are computed with: double for integers, and float for halves.
constexpr Type precision_for(Type type) {
  return !is_floating(type) ? Type::kFloat64 : type == Type::kFloat16 ? Type::kFloat32 : type;
}

template <class Use>
void with_precision(Type type, const Use& use) {
  if (type == Type::kFloat32) return use(float{});
  if (type == Type::kFloat64) return use(double{});
  if (type == Type::kComplex64) return use(Complex<float>{});
  if (type == Type::kComplex128) return use(Complex<double>{});
  fail(Cause::kType, "the operation takes float32, float64, complex64 or complex128, not {}", name_of(type));
}

}  // namespace sateen::libs::array
