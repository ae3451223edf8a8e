// Numbers from a column of their decimal text.
#pragma once
#include "analytics/frame/column.h"

namespace sateen::analytics::frame {

struct Numerals {
  /// Null where the text is not an integer of 64 bits.
  Column integers;
  /// The nearest doubles. One is NaN where the text is no numeral, and also where it has over 19 significant digits, a
  /// scale beyond 10^22 either way, or a value almost half way between two doubles.
  Array reals;
};

/// A numeral is digits, with perhaps a sign, a point, an exponent, and spaces round it.
Numerals read_numerals(const Column& column);

}  // namespace sateen::analytics::frame
