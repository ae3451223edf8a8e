// Products of matrices.
#pragma once
#include "libs/array/array.h"

namespace sateen::libs::array {

/// Python's `@`. Floats are never rounded to tf32.
Array matmul(const Array& a, const Array& b);

}  // namespace sateen::libs::array
