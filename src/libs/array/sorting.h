// Stable sorts of real numbers along an axis. NaN is the greatest.
#pragma once
#include "libs/array/array.h"

namespace sateen::libs::array {

Array sort(const Array& x, int64_t axis, bool descends);
Array argsort(const Array& x, int64_t axis, bool descends);
/// Where each value would go in `sorted`, which has one dimension: before its equals, or after them.
Array search_sorted(const Array& sorted, const Array& values, bool goes_after);

}  // namespace sateen::libs::array
