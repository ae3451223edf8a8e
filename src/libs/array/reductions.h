// Reductions and scans. With no axes given, a reduction takes them all.
#pragma once
#include "libs/array/array.h"
#include "libs/array/operations.h"

namespace sateen::libs::array {

struct Axes {
  std::optional<Dims> given;
  /// The result keeps them, with extent 1.
  bool are_kept = false;
};

/// A sum or a product. With no type, integers are widened to 64 bits.
Array accumulate(Reduction reduction, const Array& x, const Axes& axes, std::optional<Type> type = {});
/// The least or the greatest element, or its position. NaN wins.
Array extreme(Reduction reduction, const Array& x, const Axes& axes);
Array holds_for(bool all, const Array& x, const Axes& axes);
Array mean(const Array& x, const Axes& axes);
/// From two passes, so it does not cancel.
Array variance(const Array& x, const Axes& axes, double correction);
/// Of the magnitudes.
Array sum_of_squares(const Array& x, const Axes& axes);
/// The sum of the products, with the type of those.
Array sum_of_products(const Array& a, const Array& b, const Axes& axes);

/// The running sum or product.
Array scan(Reduction reduction, const Array& x, int64_t axis, std::optional<Type> type = {});

}  // namespace sateen::libs::array
