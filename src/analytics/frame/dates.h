// The Gregorian calendar, for ticks since 1970 with no time zone.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

/// Monday is weekday 0.
enum class DatePart {
  kYear,
  kQuarter,
  kMonth,
  kDay,
  kWeekday,
  kDayOfYear,
  kDaysInMonth,
  kHour,
  kMinute,
  kSecond,
  kMicrosecond,
  kNanosecond
};

/// Of 32-bit integers. The ticks in a second divide 10^9.
Column date_part(const Column& ticks, int64_t ticks_in_second, DatePart part);

}  // namespace sateen::analytics::frame
