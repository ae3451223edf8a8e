// Making groups, and their counts and extremes.
#include "analytics/frame/folding.cuh"
#include "analytics/frame/groups.h"
#include "analytics/frame/sorting.h"
#include "libs/array/elementwise.h"
#include "libs/array/sorting.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

Array without_misses(const Work& work, const Array& rows) {
  const int64_t* row = work.read<int64_t>(rows);
  return gather({rows}, rows_where(flags(work, rows.size(), [row](int64_t k) { return row[k] >= 0; }))).values;
}

/// Rows that differ, and some that are -1, which are left out.
Array in_ascending_order(const Work& work, const Array& found, int64_t rows) {
  const int64_t* row = work.read<int64_t>(found);
  if (found.size() * 64 < rows) {
    const Array kept = without_misses(work, found);
    libs::primitives::sort_words<uint64_t>({work.write<uint64_t>(kept), static_cast<size_t>(kept.size())}, 0,
                                           libs::primitives::bits_for(rows), work.context());
    return kept;
  }
  const Array marks = zeros(work, rows, Type::kBool);
  each_row(work, found.size(), [row, mark = work.write<bool>(marks)](int64_t each) {
    if (row[each] >= 0) mark[row[each]] = true;
  });
  return rows_where(marks);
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
  const Codes::Reader code = codes_->read(work);
  if (sorts && codes_->are_ordered) {
    first_rows_ = without_misses(work, firsts);
  } else {
    first_rows_ = codes_->firsts.memory ? firsts : in_ascending_order(work, firsts, rows());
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

Array Groups::by_code(const Array& words) const {
  const Work work(order_.device());
  Array spread = zeros(work, codes_->count(), words.type);
  each_row(work, count(),
           [from = work.read<int64_t>(words), to = work.write<int64_t>(spread),
            code = work.read<int64_t>(order_)](int64_t group) { to[code[group]] = from[group]; });
  return spread;
}

Array Groups::numbers() const {
  const Work work(order_.device());
  const Array numbering = by_code(counting(work, count()));
  return integers(work, rows(), [number = work.read<int64_t>(numbering), code = codes_->read(work)](int64_t i) {
    return code[i] < 0 ? -1 : number[code[i]];
  });
}

Array Groups::sizes() const { return gather({count_rows(Work(order_.device()), *codes_)}, order_).values; }

Array Groups::counts(const Column& column) const {
  require_rows(column);
  if (!can_be_missing(column)) return sizes();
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

Column Groups::extremes(const Column& column, bool are_greatest) const {
  require_rows(column);
  if (column.is_string()) return gather(column, extreme_rows(column, are_greatest), true);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  const uint64_t flip = are_greatest ? 0 : UINT64_MAX;
  const bool marks = column.has_validity() || rows() == 0;
  const Results results = with_plain<double, int64_t>(numbers, [&](auto terms) {
    return Results(work, *codes_, order_, 1 + marks, Merge::kRaise, [=](int64_t i, auto cells) {
      if (!terms.has(i)) return;
      cells.raise(0, terms.key(i) ^ flip);
      if (marks) cells.raise(1, 1);
    });
  });
  // No key at all comes back as a NaN.
  const Array bits = integers(work, count(), [=, cells = results.reader](int64_t group) {
    const uint64_t key = cells[group][0] ^ flip;
    if (!numbers.are_real()) return numbers.type == Type::kUint64 ? key : key ^ kTopBit;
    return key & kTopBit ? key ^ kTopBit : ~key;
  });
  const Array values = as_type(reinterpreted(bits, numbers.are_real() ? Type::kFloat64 : Type::kInt64), numbers.type);
  if (!marks) return {values};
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
