// The right table's keys are numbered, and the left table's are looked up among them.
#include "analytics/frame/folding.cuh"
#include "analytics/frame/joins.h"
#include "analytics/frame/sorting.h"
#include "libs/array/reductions.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

bool any(const Array& flags) { return fetch(array::holds_for(false, flags, {})); }

/// Whether each row's code has a count above `most`, or else has not.
Array are_above(const Work& work, const Codes& codes, const Array& counts, int64_t most, bool wanted = true) {
  return flags(work, codes.rows,
               [most, wanted, code = codes.read(work), count = work.read<int64_t>(counts)](int64_t i) {
                 return (code[i] >= 0 && count[code[i]] > most) == wanted;
               });
}

/// No row has more than one match.
Matches look_up(const Work& work, const Codes& codes, const Array& firsts, bool keeps_unmatched) {
  const int64_t rows = codes.rows, count = firsts.size();
  const Array right = work.make({rows}, Type::kInt64), are_matched = work.make({rows}, Type::kBool);
  const Codes::Reader code = codes.read(work);
  const int64_t* first = work.read<int64_t>(firsts);
  each_row(work, rows, [=, row = work.write<int64_t>(right), is_matched = work.write<bool>(are_matched)](int64_t i) {
    if (count > 1 << 17 && i + kLookAhead < rows) prefetch(first + code[i + kLookAhead]);
    const int64_t own = code[i], misses = own >> 63, found = count > 0 ? first[own & ~misses] | misses : -1;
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
    const int64_t own = code[i];
    return own >= 0 && count[own] > 0 ? count[own] : keeps_unmatched;
  });

  // Each piece of the result finds its own left rows, so a key that is common costs no thread more than the others.
  const int64_t total = fetch(starts, rows), length = work.context().device->host_may_compute ? 4096 : 1;
  const Array left = work.make({total}, Type::kInt64), right = work.make({total}, Type::kInt64);
  const int64_t *start = work.read<int64_t>(starts), *code_start = work.read<int64_t>(code_starts);
  const auto fill = [=, sorted = work.read<int64_t>(by_code), to_left = work.write<int64_t>(left),
                     to_right = work.write<int64_t>(right)](int64_t piece) {
    int64_t k = piece * length, row = 0;
    for (int64_t span = rows; span > 1; span -= span / 2) row += start[row + span / 2] <= k ? span / 2 : 0;
    for (const int64_t end = total - k < length ? total : k + length; k < end; ++k) {
      while (start[row + 1] <= k) ++row;
      const int64_t own = code[row];
      to_left[k] = row, to_right[k] = own < 0 || count[own] == 0 ? -1 : sorted[code_start[own] + k - start[row]];
    }
  };
  each_row(work, libs::divide_up(total, length), fill, length);
  return {left, right, false, keeps_unmatched && any(are_above(work, coding.other, counts, 0, false))};
}

/// In the order of the rows that `coding.other` has.
Matches pairs(const Work& work, const Coding& coding, bool keeps_unmatched) {
  const Array firsts = first_rows(work, coding.own);
  const int64_t* first = work.read<int64_t>(firsts);
  const Array are_used = flags(work, firsts.size(), [first](int64_t code) { return first[code] >= 0; });
  if (fetch(accumulate(array::Reduction::kSum, are_used, {})) < coding.own.rows) {
    const Array counts = count_rows(work, coding.own);
    if (any(are_above(work, coding.other, counts, 1))) return expand(work, coding, counts, keeps_unmatched);
  }
  return look_up(work, coding.other, firsts, keeps_unmatched);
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
    return {rows_where(are_above(work, coding.other, count_rows(work, coding.own), 0, kind == Join::kSemi))};

  Matches matches = pairs(work, coding, kind != Join::kInner);
  if (kind != Join::kOuter) return matches;
  const Array alone = rows_where(are_above(work, coding.own, count_rows(work, coding.other), 0, false));
  if (alone.size() == 0) return matches;
  const Array none = array::full({alone.size()}, Number::of(-1), Type::kInt64, alone.device());
  const std::array lefts{matches.left ? *matches.left : counting(work, left[0].size()), none},
      rights{*matches.right, alone};
  return {array::concatenate(lefts, 0), array::concatenate(rights, 0), true, matches.right_misses};
}

}  // namespace sateen::analytics::frame
