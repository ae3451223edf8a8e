// The right table's keys are numbered, and the left table's are looked up among them.
#include "analytics/frame/folding.cuh"
#include "analytics/frame/joins.h"
#include "analytics/frame/sorting.h"
#include "libs/array/reductions.h"
#include "libs/array/sorting.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

bool any(const Array& flags) { return fetch(array::holds_for(false, flags, {})); }

/// Of the rows that `codes` has, those whose code is, or is not, one that `counts` counts.
Array are_counted(const Work& work, const Codes& codes, const Array& counts, bool wanted) {
  return flags(work, codes.rows, [wanted, code = codes.read(work), count = work.read<int64_t>(counts)](int64_t i) {
    return (code[i] >= 0 && count[code[i]] > 0) == wanted;
  });
}

/// No key repeats on the right.
Matches look_up(const Work& work, const Codes& codes, const Array& firsts, bool keeps_unmatched) {
  const int64_t rows = codes.rows;
  const Array right = work.make({rows}, Type::kInt64), are_matched = work.make({rows}, Type::kBool);
  each_row(work, rows,
           [code = codes.read(work), first = work.read<int64_t>(firsts), row = work.write<int64_t>(right),
            is_matched = work.write<bool>(are_matched), has_codes = firsts.size() > 0](int64_t i) {
             const int64_t own = code[i], found = has_codes ? first[own < 0 ? 0 : own] | own >> 63 : -1;
             row[i] = found, is_matched[i] = found >= 0;
           });
  if (fetch(array::holds_for(true, are_matched, {}))) return {{}, right};
  if (keeps_unmatched) return {{}, right, false, true};
  const Array left = rows_where(are_matched);
  return {left, gather({right}, left).values};
}

Matches expand(const Work& work, const Coding& coding, const Array& counts, bool keeps_unmatched) {
  const int64_t *count = work.read<int64_t>(counts), codes = coding.own.count(), rows = coding.other.rows;
  const Array by_code = sort_order({{{integers(work, coding.own.rows, [codes, code = coding.own.read(work)](int64_t i) {
    return code[i] < 0 ? codes : code[i];
  })}}});
  const Array code_starts = starts_of(work, codes, [count](int64_t code) { return count[code]; });
  const Codes::Reader code = coding.other.read(work);
  const Array starts = starts_of(work, rows, [=](int64_t i) -> int64_t {
    return code[i] >= 0 && count[code[i]] > 0 ? count[code[i]] : keeps_unmatched;
  });
  // Each result finds its own left row, so a key that is common costs no thread more than the others.
  const int64_t total = fetch(starts, rows);
  const Array left = array::search_sorted(array::slice(starts, 0, 1, rows), counting(work, total), true);
  const Array right =
      integers(work, total,
               [=, row = work.read<int64_t>(left), start = work.read<int64_t>(starts),
                code_start = work.read<int64_t>(code_starts), sorted = work.read<int64_t>(by_code)](int64_t k) {
                 const int64_t own = code[row[k]];
                 return own < 0 || count[own] == 0 ? -1 : sorted[code_start[own] + k - start[row[k]]];
               });
  return {left, right, false, keeps_unmatched && any(are_counted(work, coding.other, counts, false))};
}

}  // namespace

Matches join(const Columns& left, const Columns& right, Join kind, bool matches_missing) {
  if (kind == Join::kRight) {
    const Matches swapped = join(right, left, Join::kLeft, matches_missing);
    return {swapped.right, swapped.left, swapped.right_misses, swapped.left_misses};
  }
  if (left.empty()) fail(Cause::kValue, "a join needs at least one key");
  const Work work(left[0].device());
  const Coding coding = encode(work, right, left, matches_missing);
  if (kind == Join::kSemi || kind == Join::kAnti)
    return {rows_where(are_counted(work, coding.other, count_rows(work, coding.own), kind == Join::kSemi))};

  const Array firsts = first_rows(work, coding.own);
  const Array are_used =
      flags(work, firsts.size(), [first = work.read<int64_t>(firsts)](int64_t code) { return first[code] >= 0; });
  const bool may_repeat = fetch(accumulate(array::Reduction::kSum, are_used, {})) < coding.own.rows;
  Matches matches = may_repeat ? expand(work, coding, count_rows(work, coding.own), kind != Join::kInner)
                               : look_up(work, coding.other, firsts, kind != Join::kInner);
  if (kind != Join::kOuter) return matches;
  const Array alone = rows_where(are_counted(work, coding.own, count_rows(work, coding.other), false));
  if (alone.size() == 0) return matches;
  const Array none = array::full({alone.size()}, Number::of(-1), Type::kInt64, alone.device());
  const std::array lefts{matches.left ? *matches.left : counting(work, left[0].size()), none},
      rights{*matches.right, alone};
  return {array::concatenate(lefts, 0), array::concatenate(rights, 0), true, matches.right_misses};
}

}  // namespace sateen::analytics::frame
