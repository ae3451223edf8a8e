#include "analytics/frame/dates.h"
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {
namespace {

SATEEN_ANYWHERE int64_t floor_divide(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0);
}

/// Years are counted from March, which puts the leap day last, in eras of 400.
SATEEN_ANYWHERE int of_day(int64_t days, DatePart part) {
  constexpr int kEra = 146'097, kFromMarchOfYear0 = 719'468;
  const int64_t era = floor_divide(days + kFromMarchOfYear0, kEra);
  const int in_era = days + kFromMarchOfYear0 - era * kEra;
  const int years = (in_era - in_era / 1460 + in_era / 36'524 - in_era / (kEra - 1)) / 365;
  const int in_year = in_era - (365 * years + years / 4 - years / 100), months = (5 * in_year + 2) / 153;
  const int month = months < 10 ? months + 3 : months - 9, year_of_era = years + (month <= 2);
  const int is_leap = year_of_era % 4 == 0 && (year_of_era % 100 != 0 || year_of_era % 400 == 0);
  switch (part) {
    case DatePart::kYear:
      return era * 400 + year_of_era;
    case DatePart::kQuarter:
      return (month + 2) / 3;
    case DatePart::kMonth:
      return month;
    case DatePart::kDay:
      return in_year - (153 * months + 2) / 5 + 1;
    case DatePart::kWeekday:
      return (in_era + 2) % 7;
    case DatePart::kDayOfYear:
      return month <= 2 ? in_year - 305 : in_year + 60 + is_leap;
    default:
      return month == 2 ? 28 + is_leap : 30 + (month + month / 8) % 2;
  }
}

}  // namespace

Column date_part(const Column& ticks, int64_t ticks_in_second, DatePart part) {
  constexpr int64_t kBillion = 1'000'000'000, kDay = 86'400;
  if (ticks.is_string() || ticks.values.type != Type::kInt64 || ticks_in_second < 1 || kBillion % ticks_in_second != 0)
    fail(Cause::kType, "times are 64-bit counts of ticks that divide a second into whole nanoseconds");
  const Work work(ticks.device());
  return {
      tabulate<int32_t>(work, ticks.size(), Type::kInt32,
                        [=, tick = work.read<int64_t>(ticks.values)](int64_t i) -> int32_t {
                          const int64_t days = floor_divide(tick[i], kDay * ticks_in_second);
                          if (part < DatePart::kHour) return of_day(days, part);
                          const int64_t nanoseconds = (tick[i] - static_cast<uint64_t>(days) * kDay * ticks_in_second) *
                                                      (kBillion / ticks_in_second);
                          const int seconds = nanoseconds / kBillion;
                          if (part <= DatePart::kSecond)
                            return part == DatePart::kHour     ? seconds / 3600
                                   : part == DatePart::kMinute ? seconds / 60 % 60
                                                               : seconds % 60;
                          return part == DatePart::kMicrosecond ? nanoseconds % kBillion / 1000 : nanoseconds % 1000;
                        }),
      ticks.validity};
}

}  // namespace sateen::analytics::frame
