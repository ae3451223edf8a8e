// Stable sorts by several keys. They give the rows in order, for `gather`.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

struct SortKey {
  Column column;
  bool descends = false, puts_missing_first = false;
};

/// Strings are in the order of their code points.
Array sort_order(const std::vector<SortKey>& keys);
/// The first `count` of those, found without sorting the rest.
Array top_rows(const std::vector<SortKey>& keys, int64_t count);

/// Numbers that are in the order of a column's strings, and null where those are. A column of numbers is returned.
Column as_ordered_numbers(const Column& column);

}  // namespace sateen::analytics::frame
