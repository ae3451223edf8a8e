// Passes over the rows of a dense matrix of floats or doubles. Weights are doubles. Each gives the same result at each
// run.
#pragma once
#include <optional>

#include "libs/array/array.h"

namespace sateen::analytics::ml {

using libs::array::Array;

/// Three rows of doubles: each column's weight, its mean, and its sum of squares about that. NaN is passed over.
Array column_moments(const Array& x, const std::optional<Array>& weights);

/// (x - centres) * factors, by columns, times the root of each row's weight. It is worked out in doubles.
Array standardised(const Array& x, const Array& centres, const Array& factors, const std::optional<Array>& weights,
                   libs::array::Type type);

/// Each row's nearest centre, as int32. The first wins a tie.
Array nearest_centres(const Array& x, const Array& centres);
/// As doubles.
Array squares_to_centres(const Array& x, const Array& centres, const Array& labels);

/// Keeps each cluster's sums as rows go from one to another, and gives how many did. A row starts in cluster -1.
///
/// `sums` are integers, so they do not drift. A cluster has a row of them: the columns' weighted sums and then the
/// weight, each times its factor.
int64_t move_rows(const Array& x, const std::optional<Array>& weights, const Array& from, const Array& to,
                  const Array& factors, const Array& sums);

}  // namespace sateen::analytics::ml
