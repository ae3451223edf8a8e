#include "analytics/frame/rows.cuh"
#include "libs/array/elementwise.h"
#include "libs/array/indexing.h"
#include "libs/array/reductions.h"

namespace sateen::analytics::frame {
namespace {

namespace array = libs::array;

template <class Word>
Array gather_words(const Work& work, const Array& values, const int64_t* rows, int64_t count) {
  // All ones are a NaN.
  const Word missing = array::is_floating(values.type) ? ~Word{0} >> 1 : 0;
  if (values.size() == 0) return tabulate<Word>(work, count, values.type, [missing](int64_t) { return missing; });
  const bool is_far = values.bytes() > 1 << 20;
  // With no branch, a processor can wait for many rows at once.
  return tabulate<Word>(work, count, values.type, [=, from = work.read<Word>(values)](int64_t i) {
    if (is_far && i + 2 * kLookAhead < count) prefetch(from + rows[i + 2 * kLookAhead]);
    const int64_t row = rows[i], misses = row >> 63;
    return static_cast<Word>((from[row & ~misses] & ~misses) | (missing & misses));
  });
}

void require_line(const Array& x, const char* what, Type type, int64_t least) {
  if (x.rank() != 1 || x.type != type || x.size() < least)
    fail(Cause::kValue, "a column's {} must be at least {} of {}, not {} of shape {}", what, least, name_of(type),
         name_of(x.type), array::text_of(x.shape));
}

}  // namespace

Column make_column(const Array& values, const std::optional<Array>& validity, const std::optional<Array>& offsets) {
  if (array::is_complex(values.type) || values.type == Type::kFloat16)
    fail(Cause::kType, "a column cannot hold {}", name_of(values.type));
  const Work work(values.device());
  require_line(values, "values", offsets ? Type::kUint8 : values.type, 0);
  Column column{array::dense(values)};
  if (offsets) {
    require_line(*offsets, "offsets", Type::kInt64, 1);
    column.offsets = array::dense(*offsets);
    const Array are_wrong =
        flags(work, offsets->size(), [at = work.read<int64_t>(column.offsets), end = values.size()](int64_t i) {
          return at[i] < (i == 0 ? 0 : at[i - 1]) || at[i] > end;
        });
    if (fetch(array::holds_for(false, are_wrong, {})))
      fail(Cause::kValue, "a column's offsets must ascend within its bytes");
  }
  if (validity) {
    require_line(*validity, "validity", Type::kUint32, libs::divide_up(column.size(), 32));
    column.validity = array::dense(*validity);
  }
  return column;
}

Array presence(const Column& column) {
  const Work work(column.device());
  const Numbers numbers = numbers_of(work, {column.values, column.validity});
  return flags(work, column.size(), [numbers](int64_t i) { return numbers.has(i); });
}

Column masked(Column column, const Array& flags) {
  const Work work(column.device());
  if (flags.type != Type::kBool || flags.shape != array::Dims{column.size()})
    fail(Cause::kValue, "a column of {} rows needs as many flags", column.size());
  const Array kept = array::dense(flags);
  const Validity before{work.read<uint32_t>(column.validity)};
  column.validity =
      bitmap(work, column.size(), [before, keeps = work.read<bool>(kept)](int64_t i) { return keeps[i] & before[i]; });
  return column;
}

Array gathered_validity(const Work& work, const Column& column, const Array& rows, bool may_miss) {
  if (!column.has_validity() && (!may_miss || array::is_floating(column.values.type))) return {};
  return bitmap(work, rows.size(),
                [at = work.read<int64_t>(rows), before = Validity{work.read<uint32_t>(column.validity)}](int64_t i) {
                  return at[i] >= 0 && before[at[i]];
                });
}

Column gather(const Column& column, const Array& rows, bool may_miss) {
  const Work work(column.device());
  const Array wanted = array::dense(array::as_type(rows, Type::kInt64));
  const int64_t *at = work.read<int64_t>(wanted), count = rows.size();
  const Array validity = gathered_validity(work, column, wanted, may_miss);
  if (column.is_string())
    return write_strings(work, count, validity, [at, count, strings = strings_of(work, column)](int64_t i, Pen& pen) {
      if (i + 2 * kLookAhead < count) {
        prefetch(strings.offsets + at[i + 2 * kLookAhead]);
        if (pen.place && at[i + kLookAhead] >= 0) prefetch(strings[at[i + kLookAhead]].bytes);
      }
      if (at[i] >= 0) pen.put(strings[at[i]]);
    });
  const int size = size_of(column.values.type);
  const auto take = size == 8   ? gather_words<uint64_t>
                    : size == 4 ? gather_words<uint32_t>
                    : size == 2 ? gather_words<uint16_t>
                                : gather_words<uint8_t>;
  return {take(work, column.values, at, count), validity};
}

Column slice(const Column& column, int64_t first, int64_t count) {
  if (first < 0 || count < 0 || count > column.size() - first)
    fail(Cause::kIndex, "{} rows from row {} are not all among {}", count, first, column.size());
  Column part = column;
  if (column.is_string())
    part.offsets = array::slice(column.offsets, 0, first, count + 1);
  else
    part.values = array::slice(column.values, 0, first, count);
  if (column.has_validity() && first != 0) {
    const Work work(column.device());
    part.validity = bitmap(work, count, [first, whole = Validity{work.read<uint32_t>(column.validity)}](int64_t i) {
      return whole[first + i];
    });
  }
  return part;
}

Column concatenate(const Columns& columns) {
  if (columns.empty()) fail(Cause::kValue, "there must be at least one column to join");
  const Work work(columns[0].device());
  const bool has_nulls = std::ranges::any_of(columns, &Column::has_validity);
  std::vector<Array> values, offsets{zeros(work, 1)}, are_valid;
  for (int64_t bytes = 0; const Column& column : columns) {
    if (column.values.type != columns[0].values.type || column.is_string() != columns[0].is_string())
      fail(Cause::kType, "columns to join must have one type");
    values.push_back(column.values);
    if (has_nulls) are_valid.push_back(presence(column));
    if (!column.is_string()) continue;
    const int64_t first = fetch(column.offsets), end = fetch(column.offsets, column.size());
    values.back() = array::slice(column.values, 0, first, end - first);
    offsets.push_back(
        apply(array::Binary::kAdd, array::slice(column.offsets, 0, 1, column.size()), Number::of(bytes - first)));
    bytes += end - first;
  }
  const Column joined{
      array::concatenate(values, 0), {}, columns[0].is_string() ? array::concatenate(offsets, 0) : Array()};
  return has_nulls ? masked(joined, array::concatenate(are_valid, 0)) : joined;
}

Array rows_where(const Array& flags) { return array::nonzero(flags)[0]; }

}  // namespace sateen::analytics::frame
