#include "analytics/frame/dates.h"
#include "analytics/frame/text.cuh"

namespace sateen::analytics::frame {
namespace {

constexpr int64_t kBillion = 1'000'000'000, kDay = 86'400;
constexpr int kEra = 146'097, kFromMarchOfYear0 = 719'468;

SATEEN_ANYWHERE int64_t floor_divide(int64_t number, int64_t divisor) {
  return number / divisor - (number % divisor < 0);
}

/// Years are counted from March, which puts the leap day last, in eras of 400.
SATEEN_ANYWHERE int of_day(int64_t days, DatePart part) {
  const int64_t era = floor_divide(days + kFromMarchOfYear0, kEra);
  const unsigned in_era = days + kFromMarchOfYear0 - era * kEra;
  const unsigned years = (in_era - in_era / 1460 + in_era / 36'524 - in_era / (kEra - 1)) / 365;
  const unsigned in_year = in_era - (365 * years + years / 4 - years / 100), months = (5 * in_year + 2) / 153;
  const unsigned month = months < 10 ? months + 3 : months - 9, year_of_era = years + (month <= 2);
  const auto leap_days = [=] { return year_of_era % 4 == 0 && (year_of_era % 100 != 0 || year_of_era % 400 == 0); };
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
      return month <= 2 ? in_year - 305 : in_year + 60 + leap_days();
    default:
      return month == 2 ? 28 + leap_days() : 30 + (month + month / 8) % 2;
  }
}

SATEEN_ANYWHERE int part_of(int64_t tick, int64_t ticks_in_second, DatePart part) {
  // Dividing by a constant is several times faster.
  const int64_t days = ticks_in_second == 1'000'000  ? floor_divide(tick, kDay * 1'000'000)
                       : ticks_in_second == kBillion ? floor_divide(tick, kDay * kBillion)
                       : ticks_in_second == 1000     ? floor_divide(tick, kDay * 1000)
                                                     : floor_divide(tick, kDay * ticks_in_second);
  if (part < DatePart::kHour) return of_day(days, part);
  const int64_t nanoseconds =
      (tick - static_cast<uint64_t>(days) * kDay * ticks_in_second) * (kBillion / ticks_in_second);
  const int seconds = nanoseconds / kBillion;
  if (part <= DatePart::kSecond)
    return part == DatePart::kHour ? seconds / 3600 : part == DatePart::kMinute ? seconds / 60 % 60 : seconds % 60;
  return part == DatePart::kMicrosecond ? nanoseconds % kBillion / 1000 : nanoseconds % 1000;
}

/// The first day of a month, which is counted from January of year 0.
SATEEN_ANYWHERE int64_t start_of_month(int64_t months) {
  const int64_t era = floor_divide(months - 2, 4800);
  const int in_era = months - 2 - era * 4800, years = in_era / 12;
  return era * kEra + (365 * years + years / 4 - years / 100 + (153 * (in_era % 12) + 2) / 5 - kFromMarchOfYear0);
}

void require_ticks(int64_t ticks_in_second) {
  if (ticks_in_second < 1 || kBillion % ticks_in_second != 0)
    fail(Cause::kType, "ticks must divide a second into whole nanoseconds, and {} do not", ticks_in_second);
}

const int64_t* ticks_of(const Work& work, const Column& ticks, int64_t ticks_in_second) {
  require_ticks(ticks_in_second);
  if (ticks.is_string() || ticks.values.type != Type::kInt64) fail(Cause::kType, "times are 64-bit counts of ticks");
  return work.read<int64_t>(ticks.values);
}

/// The rows of a format's table. The format itself is row 0, so that a month's number is its row.
enum Word { kMonday = 13, kMorning = 20 };

Column words_for(const std::string& format, std::string_view directives, int device) {
  for (size_t k = format.find('%'); k != format.npos; k = format.find('%', k + 2))
    if (directives.find(format[k + 1]) == directives.npos)
      fail(Cause::kValue, "the format '{}' has a directive that is none of {}", format, directives);
  return strings_from({format,     "January",   "February", "March",    "April",    "May",    "June",    "July",
                       "August",   "September", "October",  "November", "December", "Monday", "Tuesday", "Wednesday",
                       "Thursday", "Friday",    "Saturday", "Sunday",   "AM",       "PM"},
                      device);
}

SATEEN_ANYWHERE DatePart part_for(char directive) {
  if (directive == 'Y' || directive == 'y') return DatePart::kYear;
  if (directive == 'm' || directive == 'b' || directive == 'B') return DatePart::kMonth;
  if (directive == 'a' || directive == 'A') return DatePart::kWeekday;
  if (directive == 'H' || directive == 'I' || directive == 'p') return DatePart::kHour;
  return directive == 'd'   ? DatePart::kDay
         : directive == 'j' ? DatePart::kDayOfYear
         : directive == 'M' ? DatePart::kMinute
         : directive == 'S' ? DatePart::kSecond
                            : DatePart::kMicrosecond;
}

SATEEN_ANYWHERE void put_directive(Pen& pen, char directive, int part, const Strings& words) {
  if (directive == 'p') return pen.put(words[kMorning + part / 12]);
  if (const char letter = directive | 0x20; letter == 'a' || letter == 'b') {
    const Text name = words[letter == 'a' ? kMonday + part : part];
    return pen.put(letter == directive ? name.part(0, 3) : name);
  }
  put_digits(pen,
             directive == 'y'   ? part % 100
             : directive == 'I' ? (part + 11) % 12 + 1
                                : part,
             directive == 'f'   ? 6
             : directive == 'j' ? 3
                                : 2);
}

/// It reads on after a failure, which it remembers.
struct TimeReader {
  Text text;
  int64_t place = 0;
  bool fits = true;
  int year = 1900, month = 1, day = 1, hour = 0, minute = 0, second = 0, nanosecond = 0, offset = 0;
  bool has_twelve_hours = false, is_afternoon = false;

  SATEEN_ANYWHERE bool takes(unsigned char byte) { return place < text.size && text.bytes[place] == byte && ++place; }

  SATEEN_ANYWHERE int number(int fewest_digits, int most_digits, int least, int greatest) {
    int value = 0, count = 0;
    for (; count < most_digits && place < text.size && text.bytes[place] - unsigned{'0'} < 10; ++count)
      value = value * 10 + (text.bytes[place++] - '0');
    fits &= count >= fewest_digits && value >= least && value <= greatest;
    return value;
  }

  /// Which of so many words comes next, in either case.
  SATEEN_ANYWHERE int word(const Strings& words, int first, int count, bool is_short) {
    for (int row = first; row < first + count; ++row) {
      const Text name = is_short ? words[row].part(0, 3) : words[row];
      int64_t k = 0;
      while (k < name.size && place + k < text.size && (text.bytes[place + k] | 0x20) == (name.bytes[k] | 0x20)) ++k;
      if (k == name.size) return place += k, row;
    }
    return fits = false, first;
  }

  SATEEN_ANYWHERE void read_zone() {
    if (takes('Z')) return;
    const int sign = takes('-') ? -1 : takes('+');
    offset = number(2, 2, 0, 23) * 3600, takes(':');
    offset = sign * (offset + number(2, 2, 0, 59) * 60), fits &= sign != 0;
  }

  SATEEN_ANYWHERE void read(char directive, int fewest, const Strings& words) {
    const int64_t start = place;
    switch (directive) {
      case 'Y':
        year = number(4, 4, 1, 9999);
        break;
      case 'y':
        year = (number(2, 2, 0, 99) + 31) % 100 + 1969;
        break;
      case 'm':
        month = number(fewest, 2, 1, 12);
        break;
      case 'd':
        day = number(fewest, 2, 1, 31);
        break;
      case 'H':
        hour = number(fewest, 2, 0, 23);
        break;
      case 'I':
        hour = number(fewest, 2, 1, 12) % 12, has_twelve_hours = true;
        break;
      case 'M':
        minute = number(2, 2, 0, 59);
        break;
      case 'S':
        second = number(2, 2, 0, 59);
        break;
      case 'f':
        nanosecond = number(1, 9, 0, kBillion);
        for (int64_t k = place - start; k < 9; ++k) nanosecond *= 10;
        break;
      case 'p':
        is_afternoon = word(words, kMorning, 2, false) != kMorning;
        break;
      case 'z':
        return read_zone();
      case '%':
        fits &= takes('%');
        break;
      default:
        month = word(words, 1, 12, directive == 'b');
    }
  }

  SATEEN_ANYWHERE void read_all(const Strings& words) {
    const Text format = words[0];
    for (int64_t k = 0; k < format.size && fits; ++k) {
      if (format.bytes[k] != '%') {
        fits = takes(format.bytes[k]);
        continue;
      }
      // Numbers with nothing between them must have all their digits.
      const bool is_packed =
          (k >= 2 && format.bytes[k - 2] == '%') || (k + 2 < format.size && format.bytes[k + 2] == '%');
      read(format.bytes[++k], 1 + is_packed, words);
    }
    fits &= place == text.size;
  }
};

}  // namespace

Column date_part(const Column& ticks, int64_t ticks_in_second, DatePart part) {
  const Work work(ticks.device());
  return {tabulate<int32_t>(work, ticks.size(), Type::kInt32,
                            [=, tick = ticks_of(work, ticks, ticks_in_second)](int64_t i) {
                              return part_of(tick[i], ticks_in_second, part);
                            }),
          ticks.validity};
}

Array days_from(const Array& months, const Array& days) {
  if (months.type != Type::kInt64 || days.type != Type::kInt64 || months.rank() != 1 || months.shape != days.shape)
    fail(Cause::kValue, "months and days must be as many 64-bit integers");
  const Work work(months.device());
  const Array held_months = libs::array::dense(months), held_days = libs::array::dense(days);
  return integers(work, months.size(),
                  [month = work.read<int64_t>(held_months), day = work.read<int64_t>(held_days)](int64_t i) {
                    return std::min(start_of_month(month[i]) + day[i], start_of_month(month[i] + 1)) - 1;
                  });
}

Column write_times(const Column& ticks, int64_t ticks_in_second, const std::string& format) {
  const Work work(ticks.device());
  const Column held = words_for(format, "YymdHIMSfpbBaAj%", ticks.device());
  return write_strings(work, ticks.size(), ticks.validity,
                       [=, tick = ticks_of(work, ticks, ticks_in_second), words = strings_of(work, held),
                        validity = Validity{work.read<uint32_t>(ticks.validity)}](int64_t i, Pen& pen) {
                         const Text format = words[0];
                         for (int64_t k = 0; k < format.size && validity[i]; ++k) {
                           if (format.bytes[k] != '%' || format.bytes[++k] == '%')
                             pen.put(format.bytes[k]);
                           else
                             put_directive(pen, format.bytes[k],
                                           part_of(tick[i], ticks_in_second, part_for(format.bytes[k])), words);
                         }
                       });
}

Times read_times(const Column& column, int64_t ticks_in_second, const std::string& format) {
  require_ticks(ticks_in_second);
  const Work work(column.device());
  const Column held = words_for(format, "YymdHIMSfpbBz%", column.device());
  const Array offsets = work.make({column.size()}, Type::kInt32), are_read = work.make({column.size()}, Type::kBool);
  const int64_t tick_length = kBillion / ticks_in_second, most_seconds = INT64_MAX / ticks_in_second - kDay;
  const Array ticks =
      integers(work, column.size(),
               [=, strings = strings_of(work, column), words = strings_of(work, held),
                offset = work.write<int32_t>(offsets), is_read = work.write<bool>(are_read)](int64_t i) -> int64_t {
                 TimeReader time{strings[i]};
                 time.read_all(words);
                 const int64_t months = time.year * 12 + time.month - 1, days = start_of_month(months) + time.day - 1;
                 const int hour = time.hour + 12 * (time.has_twelve_hours && time.is_afternoon);
                 const int64_t seconds = days * kDay + (hour * 3600 + time.minute * 60 + time.second - time.offset);
                 offset[i] = time.offset;
                 is_read[i] = strings.validity[i] && time.fits && days < start_of_month(months + 1) &&
                              time.nanosecond % tick_length == 0 && seconds < most_seconds && seconds > -most_seconds;
                 return is_read[i] ? seconds * ticks_in_second + time.nanosecond / tick_length : 0;
               });
  return {masked({ticks}, are_read), offsets};
}

}  // namespace sateen::analytics::frame
