// The Gregorian calendar, for ticks since 1970 with no time zone.
#pragma once
#include <string>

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

/// Days since 1970, of 64-bit months since year 0 and days of the month. A day past a month's end is its last.
Array days_from(const Array& months, const Array& days);

// A format has strftime's directives Y y m d H I M S f p b B and %, with English names. Others are refused.

/// Also takes a, A and j. The years are from 1000 to 9999.
Column write_times(const Column& ticks, int64_t ticks_in_second, const std::string& format);

struct Times {
  /// Null where the text does not fit the format, is no time, or has one that the ticks cannot hold.
  Column ticks;
  /// The seconds east of Greenwich that were taken off, in 32 bits.
  Array offsets;
};
/// Also takes z.
Times read_times(const Column& column, int64_t ticks_in_second, const std::string& format);

}  // namespace sateen::analytics::frame
