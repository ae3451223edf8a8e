#include "analytics/frame/numerals.h"
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {
namespace {

struct Numeral {
  uint64_t digits = 0;
  int64_t exponent = 0;
  bool is_negative = false, is_whole = true, is_read = false;
};

SATEEN_ANYWHERE Numeral numeral_in(Text text) {
  Numeral found;
  int64_t place = 0, count = 0;
  const auto takes = [&](char wanted) { return place < text.size && text.bytes[place] == wanted && ++place; };
  const auto at_digit = [&] { return place < text.size && text.bytes[place] - unsigned{'0'} < 10; };
  while (takes(' ')) {
  }
  found.is_negative = !takes('+') && takes('-');
  while (at_digit() || (found.is_whole && takes('.') && !(found.is_whole = false) && at_digit())) {
    if (found.digits >= 1'000'000'000'000'000'000) return found;
    found.digits = found.digits * 10 + (text.bytes[place++] - '0'), found.exponent -= !found.is_whole, ++count;
  }
  if (takes('e') || takes('E')) {
    const int sign = !takes('+') && takes('-') ? -1 : 1;
    if (!at_digit()) return found;
    int power = 0;
    while (at_digit() && power < 1000) power = power * 10 + (text.bytes[place++] - '0');
    found.exponent += sign * power, found.is_whole = false;
  }
  while (takes(' ')) {
  }
  found.is_read = count > 0 && place == text.size;
  return found;
}

/// The power of ten is exact, and so are the digits as two doubles. The result is a first guess and a correction, and
/// it is sure if the correction's own error cannot change how their sum rounds.
SATEEN_ANYWHERE double nearest(uint64_t digits, int64_t exponent) {
  if (exponent < -22 || exponent > 22) return NAN;
  double scale = 1;
  for (int64_t k = exponent < 0 ? -exponent : exponent; k > 0; --k) scale *= 10;
  const double high = digits;
  if (digits >> 53 == 0) return exponent < 0 ? high / scale : high * scale;
  const double low = static_cast<int64_t>(digits - static_cast<uint64_t>(high));
  if (exponent == 0) return high;
  const double guess = exponent < 0 ? high / scale : std::fma(high, scale, 0.0);
  const double correction = exponent < 0 ? (std::fma(-guess, scale, high) + low) / scale
                                         : std::fma(low, scale, std::fma(high, scale, -guess));
  const double result = guess + correction * (1 - 0x1p-40);
  return result == guess + correction * (1 + 0x1p-40) ? result : NAN;
}

}  // namespace

Numerals read_numerals(const Column& column) {
  const Work work(column.device());
  const Array wholes = work.make({column.size()}, Type::kInt64), are_whole = work.make({column.size()}, Type::kBool);
  Array found = reals(work, column.size(),
                      [strings = strings_of(work, column), whole = work.write<uint64_t>(wholes),
                       is_whole = work.write<bool>(are_whole)](int64_t i) -> double {
                        const Numeral numeral = strings.validity[i] ? numeral_in(strings[i]) : Numeral{};
                        is_whole[i] =
                            numeral.is_read && numeral.is_whole && numeral.digits < kTopBit + numeral.is_negative;
                        whole[i] = numeral.is_negative ? -numeral.digits : numeral.digits;
                        if (!numeral.is_read) return NAN;
                        return (numeral.is_negative ? -1 : 1) * nearest(numeral.digits, numeral.exponent);
                      });
  return {masked({wholes}, are_whole), std::move(found)};
}

}  // namespace sateen::analytics::frame
