// What one pass over the rows can fold into a table.
#include "analytics/frame/codes.cuh"
#include "analytics/frame/groups.h"
#include "analytics/frame/sorting.h"
#include "libs/array/elementwise.h"
#include "libs/array/sorting.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

/// The cells of each group, in a table that `fold` made.
struct Results {
  Array table;
  struct Reader {
    const uint64_t* cells;
    const int64_t* order;
    int width;
    SATEEN_ANYWHERE const uint64_t* operator[](int64_t group) const { return cells + order[group] * width; }
  } reader;

  template <class Step>
  Results(const Work& work, const Codes& codes, const Array& order, int width, Merge merge, const Step& step)
      : table(fold(work, codes, width, merge, step)),
        reader{work.read<uint64_t>(table), work.read<int64_t>(order), width} {}

  Array first_cells(const Work& work, int64_t count, uint64_t flip = 0) const {
    return integers(work, count, [flip, cells = reader](int64_t group) { return cells[group][0] ^ flip; });
  }
};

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

  SATEEN_ANYWHERE double rounded(const uint64_t* cells) const {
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
    return sign * std::ldexp(static_cast<double>(bits), 32 * (place - 1) - spare + lowest - kBias);
  }
};

/// Nothing if the numbers do not allow it.
std::optional<LongSum> long_sum_for(const Work& work, const Numbers& numbers, const Codes& codes) {
  const Array table = fold(work, {.rows = codes.rows}, 2, Merge::kRaise, [numbers](int64_t i, auto cells) {
    const Binary term = Binary::of(numbers.has(i) ? numbers.real(i) : 0);
    if (term.whole != 0) cells.raise(0, LongSum::kNotFinite - term.exponent), cells.raise(1, term.exponent);
  });
  int64_t ends[2];
  download(array::slice(table, 0, 0, 2), ends);
  const int highest = ends[1], lowest = highest == 0 ? 0 : LongSum::kNotFinite - ends[0],
            width = (highest - lowest) / 32 + 3;
  if (highest == LongSum::kNotFinite || codes.rows > LongSum::kMostTerms ||
      width * codes.count() > 8 * codes.rows + (1 << 16))
    return {};
  return LongSum{lowest, width};
}

}  // namespace

Groups::Groups(int64_t rows, int device) : codes_(std::make_shared<Codes>(Codes{.rows = rows})) {
  order_ = first_rows_ = zeros(Work(device), 1);
}

Groups::Groups(const Columns& keys, bool sorts, bool keeps_missing) {
  if (keys.empty()) fail(Cause::kValue, "grouping needs at least one key");
  const Work work(keys[0].device());
  codes_ = std::make_shared<Codes>(encode(work, keys, {}, keeps_missing).own);
  const Array firsts = frame::first_rows(work, *codes_);
  const int64_t* first = work.read<int64_t>(firsts);
  const Codes::Reader code = codes_->read(work);
  if (sorts && codes_->are_ordered) {
    first_rows_ =
        gather({firsts}, rows_where(flags(work, firsts.size(), [first](int64_t each) { return first[each] >= 0; })))
            .values;
  } else {
    const Array marks = zeros(work, rows(), Type::kBool);
    each_row(work, firsts.size(), [first, mark = work.write<bool>(marks)](int64_t each) {
      if (first[each] >= 0) mark[first[each]] = true;
    });
    first_rows_ = rows_where(marks);
    if (sorts) {
      std::vector<SortKey> distinct;
      for (const Column& key : keys) distinct.push_back({gather(key, first_rows_)});
      first_rows_ = gather({first_rows_}, sort_order(distinct)).values;
    }
  }
  order_ = integers(work, count(),
                    [code, row = work.read<int64_t>(first_rows_)](int64_t group) { return code[row[group]]; });
}

int64_t Groups::rows() const { return codes_->rows; }

void Groups::require_rows(const Column& column) const {
  if (column.size() != rows())
    fail(Cause::kValue, "a column of {} rows is not of the {} that were grouped", column.size(), rows());
}

Array Groups::numbers() const {
  const Work work(order_.device());
  const Array by_code = work.make({codes_->count()}, Type::kInt64);
  int64_t* const number = work.write<int64_t>(by_code);
  each_row(work, count(), [number, code = work.read<int64_t>(order_)](int64_t group) { number[code[group]] = group; });
  return integers(work, rows(),
                  [number, code = codes_->read(work)](int64_t i) { return code[i] < 0 ? -1 : number[code[i]]; });
}

Array Groups::sizes() const { return gather({count_rows(Work(order_.device()), *codes_)}, order_).values; }

Array Groups::counts(const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, {column.values, column.validity});
  return Results(work, *codes_, order_, 1, Merge::kAdd,
                 [numbers](int64_t i, auto cells) { cells.add(0, numbers.has(i)); })
      .first_cells(work, count());
}

Array Groups::distinct_counts(const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Array firsts = frame::first_rows(work, encode(work, {{numbers()}, column}, {}, false).own);
  const Array marks = zeros(work, rows(), Type::kBool);
  each_row(work, firsts.size(), [first = work.read<int64_t>(firsts), mark = work.write<bool>(marks)](int64_t each) {
    if (first[each] >= 0) mark[first[each]] = true;
  });
  return sums({marks});
}

Array Groups::sums(const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  if (!numbers.are_real()) {
    const Results results(work, *codes_, order_, 1, Merge::kAdd, [numbers](int64_t i, auto cells) {
      if (numbers.validity[i]) cells.add(0, numbers.integer(i));
    });
    return reinterpreted(results.first_cells(work, count()),
                         array::is_unsigned_integer(numbers.type) ? Type::kUint64 : Type::kInt64);
  }
  const std::optional<LongSum> found = long_sum_for(work, numbers, *codes_);
  if (!found) return totals(Accumulation::kSum, column);
  const Results results(work, *codes_, order_, found->width, Merge::kAdd,
                        [numbers, sum = *found](int64_t i, auto cells) {
                          if (numbers.has(i)) sum.add(numbers.real(i), cells);
                        });
  return reals(work, count(),
               [sum = *found, cells = results.reader](int64_t group) { return sum.rounded(cells[group]); });
}

Array Groups::products(const Column& column) const { return totals(Accumulation::kProduct, column); }

Array Groups::means(const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  if (numbers.are_real() || numbers.type == Type::kUint64 || rows() > LongSum::kMostTerms)
    return apply(array::Binary::kDivide,
                 sums({numbers.are_real() ? column.values : as_type(column.values, Type::kFloat64), column.validity}),
                 counts(column));
  // In two halves, which cannot wrap.
  const Results results(work, *codes_, order_, 3, Merge::kAdd, [numbers](int64_t i, auto cells) {
    if (!numbers.validity[i]) return;
    const int64_t value = numbers.integer(i), low = static_cast<int32_t>(value);
    cells.add(0, 1), cells.add(1, low), cells.add(2, (value >> 32) + (low < 0));
  });
  return reals(work, count(), [cells = results.reader](int64_t group) {
    const auto* own = reinterpret_cast<const int64_t*>(cells[group]);
    return (own[2] * 0x1p32 + own[1]) / own[0];
  });
}

Array Groups::variances(const Column& column, double correction) const {
  const Work work(order_.device());
  const Array centres = means(column), groups = numbers();
  const Array squares = reals(work, rows(),
                              [numbers = numbers_of(work, column), centre = work.read<double>(centres),
                               group = work.read<int64_t>(groups)](int64_t i) {
                                const double distance =
                                    group[i] < 0 || !numbers.has(i) ? 0 : numbers.real(i) - centre[group[i]];
                                return distance * distance;
                              });
  const Array totals = sums({squares}), present = counts(column);
  return reals(work, count(),
               [correction, total = work.read<double>(totals), size = work.read<int64_t>(present),
                centre = work.read<double>(centres)](int64_t group) {
                 return size[group] > correction && centre[group] - centre[group] == 0
                            ? total[group] / (size[group] - correction)
                            : NAN;
               });
}

Column Groups::extremes(const Column& column, bool are_greatest) const {
  require_rows(column);
  if (column.is_string()) return gather(column, extreme_rows(column, are_greatest), true);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  const uint64_t flip = are_greatest ? 0 : UINT64_MAX;
  const Results results(work, *codes_, order_, 2, Merge::kRaise, [=](int64_t i, auto cells) {
    if (numbers.has(i)) cells.raise(0, numbers.key(i) ^ flip), cells.raise(1, 1);
  });
  // No key at all comes back as a NaN.
  const Array bits = integers(work, count(), [=, cells = results.reader](int64_t group) {
    const uint64_t key = cells[group][0] ^ flip;
    if (!numbers.are_real()) return numbers.type == Type::kUint64 ? key : key ^ kTopBit;
    return key & kTopBit ? key ^ kTopBit : ~key;
  });
  const Array values = as_type(reinterpreted(bits, numbers.are_real() ? Type::kFloat64 : Type::kInt64), numbers.type);
  if (!column.has_validity() && rows() > 0) return {values};
  return {values, bitmap(work, count(), [cells = results.reader](int64_t group) { return cells[group][1] != 0; })};
}

Array Groups::extreme_rows(const Column& column, bool are_greatest) const {
  const Work work(order_.device());
  const Column ordered = as_ordered_numbers(column), best = extremes(ordered, are_greatest);
  const Array groups = numbers();
  return end_rows(masked(ordered, flags(work, rows(),
                                        [own = numbers_of(work, ordered), wanted = numbers_of(work, best),
                                         group = work.read<int64_t>(groups)](int64_t i) {
                                          return group[i] >= 0 && own.key(i) == wanted.key(group[i]);
                                        })),
                  false);
}

Array Groups::end_rows(const Column& column, bool are_last) const {
  require_rows(column);
  const Work work(order_.device());
  const Results results(
      work, *codes_, order_, 1, Merge::kRaise,
      [are_last, numbers = numbers_of(work, {column.values, column.validity})](int64_t i, auto cells) {
        if (numbers.has(i)) cells.raise(0, are_last ? i + 1 : ~i);
      });
  return integers(work, count(), [are_last, cells = results.reader](int64_t group) {
    return are_last ? cells[group][0] - 1 : ~cells[group][0];
  });
}

}  // namespace sateen::analytics::frame
