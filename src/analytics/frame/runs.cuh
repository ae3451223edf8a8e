// Each group's rows side by side.
#pragma once
#include "analytics/frame/scans.cuh"
#include "analytics/frame/sorting.h"

namespace sateen::analytics::frame {

/// The rows by group, and within one by a key or else in their own order. Those in no group come last.
struct Runs {
  struct Reader {
    const int64_t *rows, *groups, *starts;

    SATEEN_ANYWHERE int64_t row(int64_t k) const { return rows ? rows[k] : k; }
    /// Of the k-th row, and -1 if it has none.
    SATEEN_ANYWHERE int64_t group(int64_t k) const { return groups[row(k)]; }
    SATEEN_ANYWHERE bool is_head(int64_t k) const { return group(k) < 0 || starts[group(k)] == k; }
  };

  const Work& work;
  const int64_t count;
  Array numbers, order, starts;
  Reader at;

  Runs(const Work& work, const Groups& groups, const std::optional<SortKey>& within = {})
      : work(work), count(groups.rows()), numbers(groups.numbers()) {
    const Array sizes = groups.sizes();
    starts = starts_of(work, groups.count(), [size = work.read<int64_t>(sizes)](int64_t group) { return size[group]; });
    std::vector<SortKey> keys;
    if (groups.count() != 1 || fetch(sizes) != count)
      keys.push_back({{numbers, bitmap(work, count,
                                       [number = work.read<int64_t>(numbers)](int64_t i) { return number[i] >= 0; })}});
    if (within) groups.require_rows(within->column), keys.push_back(*within);
    if (!keys.empty()) order = sort_order(keys);
    at = {work.read<int64_t>(order), work.read<int64_t>(numbers), work.read<int64_t>(starts)};
  }

  /// In this order.
  Array scanned(Combine combine, Array terms, const Array& heads) const {
    scan(work, combine, work.write<int64_t>(terms), work.read<bool>(heads), count);
    return terms;
  }
  Array running(Combine combine, const Numbers& numbers) const {
    return scanned(combine, integers(work, count, [=, at = at](int64_t k) { return combine.term(numbers, at.row(k)); }),
                   flags(work, count, [at = at](int64_t k) { return at.is_head(k); }));
  }

  /// Gives each row `value(k)`, where k is its place in this order.
  template <class Value>
  Array for_rows(Type type, const Value& value) const {
    Array out = work.make({count}, type);
    each_row(work, count,
             [value, at = at, to = work.write<decltype(value(0))>(out)](int64_t k) { to[at.row(k)] = value(k); });
    return out;
  }
};

}  // namespace sateen::analytics::frame
