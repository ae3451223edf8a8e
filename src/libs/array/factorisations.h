// Factorisations of each matrix in a stack. Integers are taken as doubles, and halves as floats.
//
// Those that can fail wait for the device, to say so.
#pragma once
#include <tuple>

#include "libs/array/array.h"

namespace sateen::libs::array {

/// The diagonal of U, and the pivots, which count from 1.
std::pair<Array, Array> lu_diagonal(const Array& x);
/// The stacks broadcast.
Array solve(const Array& a, const Array& b);
/// In the lower triangle, which is all that is read. The rest is left as it was.
Array cholesky(const Array& x);
/// Q, and R in the upper triangle of its rows.
std::pair<Array, Array> qr(const Array& x, bool is_complete);
/// Of the lower triangle. Without `wants_vectors`, the second array means nothing.
std::pair<Array, Array> eigh(const Array& x, bool wants_vectors);

enum class Vectors { kNone, kThin, kFull };
/// U, the values and V.
std::tuple<Array, Array, Array> svd(const Array& x, Vectors vectors);

}  // namespace sateen::libs::array
