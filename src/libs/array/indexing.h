// Subscripts, with NumPy's meaning.
//
// Indices in an array are checked on the device, so such a subscript waits for it. One that fails writes nothing.
#pragma once
#include <vector>

#include "libs/array/number.h"

namespace sateen::libs::array {

/// As Python unpacks one: a missing end is the furthest number on its side, and the step is not 0.
struct Slice {
  int64_t start, stop, step;
};
struct NewAxis {};
struct Ellipsis {};
using Subscript = boost::container::small_vector<std::variant<int64_t, Slice, NewAxis, Ellipsis, Array>, 4>;

/// A view, unless the subscript has an array.
Array get(const Array& x, const Subscript& subscript);
void set(const Array& x, const Subscript& subscript, const Operand& value);

/// The other axes broadcast. Trusted indices are not negative.
Array take_along(const Array& x, const Array& indices, int64_t axis, bool are_trusted = false);
/// The indices of the elements that are not zero, for each axis. It waits for the device.
std::vector<Array> nonzero(const Array& x);

}  // namespace sateen::libs::array
