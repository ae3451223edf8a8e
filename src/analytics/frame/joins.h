// Joins on equal keys. They give rows of each table, for `gather`.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

enum class Join { kInner, kLeft, kRight, kOuter, kSemi, kAnti };

struct Matches {
  /// Nothing stands for every row once, in order. A semi or an anti join gives no right rows.
  std::optional<Array> left, right;
  /// Whether any row is -1, for none.
  bool left_misses = false, right_misses = false;
};

/// Rows are in the left table's order and then the right's, or for kRight the other way round. An outer join's rows
/// with no left one come last.
Matches join(const Columns& left, const Columns& right, Join kind, bool matches_missing = true);

}  // namespace sateen::analytics::frame
