// Statistics of a window of rows round each row. The time does not depend on the window's length.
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

/// Of doubles.
Array rolling(const Column& column, const Window& window, Statistic statistic, double correction = 1);

}  // namespace sateen::analytics::frame
