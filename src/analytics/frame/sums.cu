// Sums, means and variances of groups. Floats are added as integers, so that no order of the rows can show.
#include "analytics/frame/folding.cuh"
#include "analytics/frame/groups.h"
#include "libs/array/elementwise.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

/// A double as a whole number times a power of two.
struct Binary {
  uint64_t whole;
  int exponent;  ///< From 1.
  bool is_negative;

  SATEEN_ANYWHERE static Binary of(double value) {
    const auto bits = __builtin_bit_cast(uint64_t, value);
    const int exponent = bits >> 52 & 0x7ff;
    return {(bits & ((uint64_t{1} << 52) - 1)) | uint64_t{exponent != 0} << 52, exponent + (exponent == 0),
            bits >= kTopBit};
  }
};

/// An exact sum is a long fixed-point number. Its cells hold 32 bits each, and have room for the carries of 2^30 terms.
struct LongSum {
  static constexpr int kBias = 1075, kNotFinite = 0x7ff;
  static constexpr int64_t kMostTerms = int64_t{1} << 30;
  static constexpr uint64_t kDigit = 0xffff'ffff;
  int lowest, width;

  SATEEN_ANYWHERE void add(double value, auto cells) const {
    const Binary term = Binary::of(value);
    const int shift = term.whole == 0 ? 0 : term.exponent - lowest, first = shift >> 5, within = shift & 31;
    const uint64_t rest = term.whole >> (32 - within), sign = -uint64_t{term.is_negative};
    cells.add(first, ((term.whole << within & kDigit) ^ sign) - sign);
    cells.add(first + 1, ((rest & kDigit) ^ sign) - sign);
    cells.add(first + 2, (rest >> 32 ^ sign) - sign);
  }

  /// The sum over a count. The division comes before the rounding.
  SATEEN_ANYWHERE double rounded(const uint64_t* cells, double count = 1) const {
    int64_t carry = 0;
    for (int k = 0; k < width; ++k) carry = (carry + static_cast<int64_t>(cells[k])) >> 32;
    const int64_t sign = carry < 0 ? -1 : 1;
    // The top three digits of the magnitude, and whether any below them is set.
    uint64_t window[3] = {}, top[3] = {}, below = 0, below_top = 0;
    int place = 0;
    carry = 0;
    for (int k = 0; k <= width; ++k, carry >>= 32) {
      if (k < width) carry += sign * static_cast<int64_t>(cells[k]);
      below |= window[2], window[2] = window[1], window[1] = window[0], window[0] = carry & kDigit;
      if (window[0] != 0) top[0] = window[0], top[1] = window[1], top[2] = window[2], below_top = below, place = k;
    }
    if (top[0] == 0) return 0;
    const int spare = __builtin_clzll(top[0]) - 32;
    const uint64_t low = top[2] << spare,
                   bits = (top[0] << 32 | top[1]) << spare | low >> 32 | (((low & kDigit) | below_top) != 0);
    // Half of the exponent is always that of a double.
    const int exponent = 32 * (place - 1) - spare + lowest - kBias;
    const auto power = [](int k) { return __builtin_bit_cast(double, static_cast<uint64_t>(k + 1023) << 52); };
    auto quotient = static_cast<double>(bits);
    if (count != 1) {
      const auto high = static_cast<double>(bits >> 11 << 11);
      quotient /= count, quotient += (std::fma(-quotient, count, high) + (bits & 0x7ff)) / count;
    }
    return sign * quotient * power(exponent / 2) * power(exponent - exponent / 2);
  }
};

/// Nothing if the numbers do not allow it.
std::optional<LongSum> long_sum_for(const Work& work, const Numbers& numbers, const Codes& codes) {
  // The bits of magnitudes are in their order. Taking 1 from 0 puts it after all the others.
  const auto [below_least, most] = with_plain<double>(numbers, [&](auto terms) {
    return two_maxima(work, codes.rows, [terms](int64_t i, auto cells) {
      const uint64_t magnitude = terms.has(i) ? __builtin_bit_cast(uint64_t, terms.real(i)) & ~kTopBit : 0;
      cells.raise(0, ~(magnitude - 1)), cells.raise(1, magnitude);
    });
  });
  const auto exponent = [](uint64_t bits) { return Binary::of(std::bit_cast<double>(bits)).exponent; };
  const int highest = exponent(most), lowest = exponent(~below_least + 1), width = (highest - lowest) / 32 + 3;
  if (highest == LongSum::kNotFinite || codes.rows > LongSum::kMostTerms ||
      width * codes.count() > 8 * codes.rows + (1 << 16))
    return {};
  return LongSum{lowest, width};
}

}  // namespace

Array Groups::sums_over(const Column& column, std::optional<double> correction, bool rounds_once) const {
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  const auto divided = [divides = correction.has_value(), less = correction.value_or(0)](double sum,
                                                                                         int64_t count) -> double {
    return !divides ? sum : count > less ? sum / (count - less) : NAN;
  };
  const std::optional<LongSum> found = long_sum_for(work, numbers, *codes_);
  if (!found) {
    const Array sums = totals(Accumulation::kSum, {as_type(column.values, Type::kFloat64), column.validity}),
                sizes = counts(column);
    return reals(work, count(),
                 [divided, sum = work.read<double>(sums), size = work.read<int64_t>(sizes)](int64_t group) {
                   return divided(sum[group], size[group]);
                 });
  }
  const LongSum sum = *found;
  const bool is_counted = correction.has_value();
  const Results results = with_plain<double>(numbers, [&](auto terms) {
    return Results(work, *codes_, order_, sum.width + is_counted, Merge::kAdd, [=](int64_t i, auto cells) {
      if (!terms.has(i)) return;
      sum.add(terms.real(i), cells);
      if (is_counted) cells.add(sum.width, 1);
    });
  });
  return reals(work, count(), [=, cells = results.reader](int64_t group) {
    const int64_t size = is_counted ? cells[group][sum.width] : 0;
    return rounds_once && size > 0 ? sum.rounded(cells[group], size) : divided(sum.rounded(cells[group]), size);
  });
}

Array Groups::sums(const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  if (numbers.are_real()) return sums_over(column, {});
  const Results results = with_plain<int64_t, int32_t>(numbers, [&](auto terms) {
    return Results(work, *codes_, order_, 1, Merge::kAdd, [terms](int64_t i, auto cells) {
      if (terms.has(i)) cells.add(0, terms.integer(i));
    });
  });
  return reinterpreted(results.first_cells(work, count()),
                       array::is_unsigned_integer(numbers.type) ? Type::kUint64 : Type::kInt64);
}

Array Groups::products(const Column& column) const { return totals(Accumulation::kProduct, column); }

Array Groups::means(const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  if (numbers.are_real() || numbers.type == Type::kUint64 || rows() > LongSum::kMostTerms) return sums_over(column, 0);
  // In two halves, which cannot wrap.
  const Results results = with_plain<int64_t, int32_t>(numbers, [&](auto terms) {
    return Results(work, *codes_, order_, 3, Merge::kAdd, [terms](int64_t i, auto cells) {
      if (!terms.has(i)) return;
      const int64_t value = terms.integer(i), low = static_cast<int32_t>(value);
      cells.add(0, 1), cells.add(1, low), cells.add(2, (value >> 32) + (low < 0));
    });
  });
  return reals(work, count(), [cells = results.reader](int64_t group) {
    const auto* own = reinterpret_cast<const int64_t*>(cells[group]);
    return (own[2] * 0x1p32 + own[1]) / own[0];
  });
}

Array Groups::variances(const Column& column, double correction) const {
  require_rows(column);
  const Work work(order_.device());
  // Equal values are then their own mean, and have no variance at all.
  const Array centres = sums_over(column, 0, true), of_codes = by_code(centres);
  const Array squares = reals(work, rows(),
                              [numbers = numbers_of(work, column), centre = work.read<double>(of_codes),
                               codes = codes_->read(work)](int64_t i) {
                                const int64_t code = codes[i];
                                const double distance =
                                    code < 0 || !numbers.has(i) ? NAN : numbers.real(i) - centre[code];
                                return distance * distance;
                              });
  const Array found = sums_over({squares}, correction);
  return reals(work, count(),
               [variance = work.read<double>(found), centre = work.read<double>(centres)](int64_t group) {
                 return centre[group] - centre[group] == 0 ? variance[group] : NAN;
               });
}

}  // namespace sateen::analytics::frame
