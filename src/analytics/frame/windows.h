// Statistics of a window of rows round each row.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

struct Window {
  /// It has this many rows, of which `ahead` come after the row itself.
  int64_t length, ahead = 0;
  /// With fewer values the result is NaN. Infinities are taken as missing, as pandas takes them.
  int64_t least_count = 0;
};

enum class Statistic { kSum, kMean, kMinimum, kMaximum, kVariance };

/// Of doubles. The time does not depend on the window's length.
Array rolling(const Column& column, const Window& window, Statistic statistic, double correction = 1);

/// The same for any windows: a row's is from its start to before its end. The time grows with a length's logarithm.
Array between(const Column& column, const Array& starts, const Array& ends, int64_t least_count, Statistic statistic,
              double correction = 1);
/// For each row, the first from its start to before its end whose value is above its limit, or else its end. All are
/// 64-bit integers, and the values ascend between those rows.
Array first_above(const Array& values, const Array& limits, const Array& starts, const Array& ends);

}  // namespace sateen::analytics::frame
