// Making arrays, and copying their elements on one device.
#pragma once
#include "libs/array/kernels/elementwise.h"
#include "libs/array/number.h"

namespace sateen::libs::array {

Array empty(const Dims& shape, Type type, int device);
Array full(const Dims& shape, const Number& number, Type type, int device);
/// start + i * step for each i below `count`, in double precision or in wrapping integers.
Array progression(const Number& start, const Number& step, int64_t count, Type type, int device);

/// Broadcasts and converts. A complex number loses its imaginary part.
void assign(const Array& to, const Array& from);

// These give dense arrays.
Array copy(const Array& x);
Array converted(const Array& x, Type type);
/// `x` itself if it is dense.
Array dense(const Array& x);

/// `x` itself if it has the type.
Array as_type(const Array& x, Type type);
Array as_type(const Operand& operand, Type type);
/// A view if that can be.
Array reshape(const Array& x, const Dims& shape);
Array concatenate(std::span<const Array> arrays, int64_t axis);

/// How to make `x` dense through tiles, if it is a transpose that is large enough to gain by that.
std::optional<kernels::Transposition> as_transposition(const Array& x);

}  // namespace sateen::libs::array
