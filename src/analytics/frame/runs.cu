// What needs each group's rows side by side.
#include "analytics/frame/folding.cuh"
#include "analytics/frame/runs.cuh"

namespace sateen::analytics::frame {

namespace {

constexpr Combine kLatest{Accumulation::kMaximum, Type::kInt64};

}  // namespace

Array Groups::totals(Accumulation accumulation, const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Combine combine = Combine::of(accumulation, column.values.type);
  const Runs runs(work, *this);
  const Array running = runs.running(combine, numbers_of(work, column));
  return tabulate<int64_t>(work, count(), combine.type,
                           [combine, at = runs.at, total = work.read<int64_t>(running)](int64_t group) {
                             return at.starts[group + 1] == 0 ? combine.neutral() : total[at.starts[group + 1] - 1];
                           });
}

Column Groups::running(Accumulation accumulation, const Column& column) const {
  require_rows(column);
  const Work work(order_.device());
  const Combine combine = Combine::of(accumulation, column.values.type);
  const Numbers numbers = numbers_of(work, column);
  const Runs runs(work, *this);
  const Array running = runs.running(combine, numbers);
  const Array values =
      runs.for_rows(combine.type, [numbers, at = runs.at, total = work.read<int64_t>(running)](int64_t k) -> int64_t {
        return numbers.are_real() && (at.group(k) < 0 || !numbers.has(at.row(k))) ? INT64_MAX : total[k];
      });
  if (numbers.are_real() || fetch(runs.starts, count()) == rows()) return {values, column.validity};
  return masked({values, column.validity},
                flags(work, rows(), [group = runs.at.groups](int64_t i) { return group[i] >= 0; }));
}

Array Groups::places() const {
  const Work work(order_.device());
  if (work.context().device->host_may_compute) {
    Array places = integers(work, rows(), [](int64_t) { return -1; });
    deal_places(work, *codes_, {}, [to = work.write<int64_t>(places)](int64_t i, int64_t place) { to[i] = place; });
    return places;
  }
  const Runs runs(work, *this);
  return runs.for_rows(Type::kInt64,
                       [at = runs.at](int64_t k) { return at.group(k) < 0 ? -1 : k - at.starts[at.group(k)]; });
}

Array Groups::earlier_rows(int64_t distance) const {
  const Work work(order_.device());
  const Runs runs(work, *this);
  return runs.for_rows(Type::kInt64, [at = runs.at, back = std::clamp(distance, -rows(), rows())](int64_t k) {
    const int64_t group = at.group(k);
    return group < 0 || k - back < at.starts[group] || k - back >= at.starts[group + 1] ? -1 : at.row(k - back);
  });
}

Array Groups::filling_rows(const Column& column, bool looks_ahead) const {
  require_rows(column);
  const Work work(order_.device());
  const Runs runs(work, *this);
  const int64_t last = rows() - 1;
  const auto turned = [=](int64_t k) { return looks_ahead ? last - k : k; };
  const Array latest =
      runs.scanned(kLatest,
                   integers(work, rows(),
                            [=, at = runs.at, numbers = numbers_of(work, {column.values, column.validity})](int64_t j) {
                              return numbers.has(at.row(turned(j))) ? j : -1;
                            }),
                   zeros(work, rows(), Type::kBool));
  return runs.for_rows(Type::kInt64, [=, at = runs.at, found = work.read<int64_t>(latest)](int64_t k) {
    const int64_t j = found[turned(k)];
    return j < 0 || at.group(k) < 0 || at.group(turned(j)) != at.group(k) ? -1 : at.row(turned(j));
  });
}

Array Groups::ranks(const Column& column, Ties ties, bool descends) const {
  const Work work(order_.device());
  const Column ordered = as_ordered_numbers(column);
  const Numbers numbers = numbers_of(work, ordered);
  const Runs runs(work, *this, SortKey{ordered, descends});
  const Runs::Reader at = runs.at;
  // Each set of equal values has a number, and then a start.
  const Array are_new = flags(work, rows(), [=](int64_t k) {
    return at.is_head(k) || !numbers.has(at.row(k)) || numbers.key(at.row(k)) != numbers.key(at.row(k - 1));
  });
  const Array tie_starts = rows_where(are_new),
              before = starts_of(work, rows(), [is_new = work.read<bool>(are_new)](int64_t k) { return is_new[k]; });
  return runs.for_rows(Type::kFloat64,
                       [=, start = work.read<int64_t>(tie_starts), earlier = work.read<int64_t>(before),
                        sets = tie_starts.size(), total = rows()](int64_t k) -> double {
                         if (at.group(k) < 0 || !numbers.has(at.row(k))) return NAN;
                         const int64_t head = at.starts[at.group(k)], set = earlier[k + 1] - 1;
                         const int64_t least = start[set] - head + 1,
                                       most = (set + 1 < sets ? start[set + 1] : total) - head;
                         if (ties == Ties::kAverage) return (least + most) / 2.0;
                         return ties == Ties::kMinimum   ? least
                                : ties == Ties::kMaximum ? most
                                : ties == Ties::kFirst   ? k - head + 1
                                                         : set - earlier[head] + 1;
                       });
}

}  // namespace sateen::analytics::frame
