// Each key is cut down to the bits of its range, and as many as fit one word go through one radix sort.
#include <bit>

#include "analytics/frame/folding.cuh"
#include "analytics/frame/sorting.h"
#include "libs/array/sorting.h"

namespace sateen::analytics::frame {
namespace {

/// A key as a number from 0 up.
struct Field {
  Numbers numbers;
  uint64_t least, span, of_missing, shift;
  bool descends;
  int bits;

  SATEEN_ANYWHERE uint64_t operator[](int64_t i) const {
    if (!numbers.has(i)) return of_missing;
    const uint64_t distance = span == 0 ? 0 : numbers.key(i) - least;
    return (descends ? span - distance : distance) + shift;
  }
};

/// The most significant comes first. A range that leaves no word for the missing takes a second field.
std::vector<Field> fields_of(const Work& work, const SortKey& key) {
  const Numbers numbers = numbers_of(work, key.column);
  const auto [least, most] = key_range(work, key.column);
  if (least > most) return {};
  const uint64_t span = most - least, is_first = key.puts_missing_first;
  const auto bits = [](uint64_t largest) { return static_cast<int>(std::bit_width(largest)); };
  if (!numbers.are_real() && !key.column.has_validity())
    return {{numbers, least, span, 0, 0, key.descends, bits(span)}};
  if (span < UINT64_MAX)
    return {{numbers, least, span, is_first ? 0 : span + 1, is_first, key.descends, bits(span + 1)}};
  return {{numbers, 0, 0, !is_first, is_first, false, 1}, {numbers, least, span, 0, 0, key.descends, 64}};
}

std::vector<SortKey> as_numbers(std::vector<SortKey> keys) {
  if (keys.empty()) fail(Cause::kValue, "a sort needs at least one key");
  for (SortKey& key : keys) {
    if (key.column.size() != keys[0].column.size())
      fail(Cause::kValue, "keys of {} and {} rows are not of one table", keys[0].column.size(), key.column.size());
    key.column = as_ordered_numbers(key.column);
  }
  return keys;
}

/// Of strings that all differ. Each round tells apart by seven more bytes those that are still tied.
Array ranks_of_distinct(const Work& work, const Column& column) {
  const int64_t count = column.size();
  const Strings strings = strings_of(work, column);
  const Array ranks = zeros(work, count);
  int64_t* const rank = work.write<int64_t>(ranks);
  for (int64_t place = 0, distinct = 1; distinct < count; place += 7) {
    const Array words =
        tabulate<uint64_t>(work, count, Type::kUint64, [=](int64_t i) { return strings[i].word_at(place); });
    const Array order = sort_order({{{ranks}}, {{words}}});
    const int64_t *at = work.read<int64_t>(order), *word = work.read<int64_t>(words);
    const Array steps = starts_of(
        work, count - 1, [=](int64_t k) { return rank[at[k]] != rank[at[k + 1]] || word[at[k]] != word[at[k + 1]]; });
    each_row(work, count, [=, before = work.read<int64_t>(steps)](int64_t k) { rank[at[k]] = before[k]; });
    distinct = fetch(steps, count - 1) + 1;
  }
  return ranks;
}

}  // namespace

Column as_ordered_numbers(const Column& column) {
  if (!column.is_string()) return column;
  const Work work(column.device());
  const Codes codes = encode(work, {column}, {}, false).own;
  const Array ranks = ranks_of_distinct(work, gather(column, first_rows(work, codes)));
  return {integers(work, column.size(),
                   [code = codes.read(work), rank = work.read<int64_t>(ranks)](int64_t i) {
                     return code[i] < 0 ? 0 : rank[code[i]];
                   }),
          column.validity};
}

Array sort_order(const std::vector<SortKey>& keys) {
  const std::vector<SortKey> numeric = as_numbers(keys);
  const Work work(keys[0].column.device());
  std::vector<Field> fields;
  for (const SortKey& key : numeric)
    for (const Field& field : fields_of(work, key))
      if (field.bits > 0) fields.push_back(field);

  const int64_t rows = keys[0].column.size();
  Array order = counting(work, rows);
  const Array words = work.make({rows}, Type::kUint64);
  int64_t* const at = work.write<int64_t>(order);
  uint64_t* const word = work.write<uint64_t>(words);
  while (!fields.empty()) {
    int bits = 0;
    for (; !fields.empty() && bits + fields.back().bits <= 64; bits += fields.back().bits, fields.pop_back())
      each_row(work, rows,
               [=, field = fields.back()](int64_t k) { word[k] = (bits == 0 ? 0 : word[k]) | field[at[k]] << bits; });
    libs::primitives::sort_pairs({word, static_cast<size_t>(rows)}, at, bits, work.context());
  }
  return order;
}

Array top_rows(const std::vector<SortKey>& keys, int64_t count) {
  std::vector<SortKey> candidates = as_numbers(keys);
  const Work work(keys[0].column.device());
  const int64_t rows = keys[0].column.size();
  count = std::clamp<int64_t>(count, 0, rows);
  const int64_t pieces = std::max(4 * count, rows / 256);
  const std::vector<Field> fields = fields_of(work, candidates[0]);
  if (count == 0 || fields.empty() || pieces > rows / 8 || rows < 1 << 12)
    return libs::array::slice(sort_order(candidates), 0, 0, count);

  // `count` pieces have their least key no greater than this bound, so no row above it is wanted.
  const Field field = fields[0];
  const int64_t length = rows / pieces;
  const Array bounds =
      libs::array::sort(tabulate<uint64_t>(work, pieces, Type::kUint64,
                                           [=](int64_t piece) {
                                             uint64_t least = UINT64_MAX;
                                             for (int64_t i = piece * length; i < (piece + 1) * length; ++i)
                                               least = field[i] < least ? field[i] : least;
                                             return least;
                                           }),
                        0, false);
  const Array kept = rows_where(flags(
      work, rows, [field, bound = work.read<uint64_t>(bounds) + count - 1](int64_t i) { return field[i] <= *bound; }));
  for (SortKey& key : candidates) key.column = gather(key.column, kept);
  return gather({kept}, libs::array::slice(sort_order(candidates), 0, 0, count)).values;
}

}  // namespace sateen::analytics::frame
