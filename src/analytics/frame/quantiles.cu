// A GPU sorts each group. The host deals the values out by group, and then only selects.
#include <algorithm>

#include "analytics/frame/folding.cuh"
#include "analytics/frame/runs.cuh"

namespace sateen::analytics::frame {
namespace {

struct Quantile {
  double share;
  Interpolation interpolation;

  /// `value(k)` is the k-th least. It is asked for one k, and then perhaps for the next.
  template <class Value>
  SATEEN_ANYWHERE double of(int64_t count, const Value& value) const {
    if (count == 0) return NAN;
    const double place = share * (count - 1), below = std::floor(place), fraction = place - below;
    const double low = value(static_cast<int64_t>(below));
    if (fraction == 0 || interpolation == Interpolation::kLower) return low;
    const double high = value(static_cast<int64_t>(below) + 1);
    if (interpolation == Interpolation::kLinear) return low + (high - low) * fraction;
    if (interpolation == Interpolation::kMidpoint) return (low + high) / 2;
    return interpolation == Interpolation::kHigher || std::rint(place) > below ? high : low;
  }
};

/// Moves those that pass to the front, with no branch for the processor to guess.
template <class Test>
double* partition(double* first, const double* end, const Test& passes) {
  for (double* next = first; next < end; ++next) {
    const double value = *next;
    *next = *first, *first = value, first += passes(value);
  }
  return first;
}

/// As std::nth_element, which finishes the work, and bounds the time when pivots are unlucky.
void select(double* first, double* wanted, double* end) {
  for (int rounds = 0; end - first > 8 && rounds < 64; ++rounds) {
    const double a = *first, b = first[(end - first) / 2];
    const double pivot = std::clamp(end[-1], std::min(a, b), std::max(a, b));
    double* split = partition(first, end, [pivot](double value) { return value < pivot; });
    if (split == first) {
      split = partition(first, end, [pivot](double value) { return value == pivot; });
      if (wanted < split) return;
    }
    (wanted < split ? end : first) = split;
  }
  std::nth_element(first, wanted, end);
}

}  // namespace

Array Groups::quantiles(const Column& column, double share, Interpolation interpolation) const {
  if (!(share >= 0 && share <= 1)) fail(Cause::kValue, "a quantile must be from 0 to 1, not {}", share);
  require_rows(column);
  const Work work(order_.device());
  const Numbers numbers = numbers_of(work, column);
  const Quantile quantile{share, interpolation};
  if (!work.context().device->host_may_compute) {
    const Runs runs(work, *this, SortKey{column});
    const Array present = counts(column);
    return reals(work, count(), [=, at = runs.at, size = work.read<int64_t>(present)](int64_t group) {
      return quantile.of(size[group], [&](int64_t k) { return numbers.real(at.row(at.starts[group] + k)); });
    });
  }

  const Array lengths = sizes(), dealt = work.make({rows()}, Type::kFloat64);
  const Array starts =
      starts_of(work, count(), [length = work.read<int64_t>(lengths)](int64_t group) { return length[group]; });
  double* const values = work.write<double>(dealt);
  deal_places(work, *codes_, by_code(starts), [=](int64_t i, int64_t place) {
    prefetch(values + place + 8);
    values[place] = numbers.validity[i] ? numbers.real(i) : NAN;
  });
  Array found = work.make({count()}, Type::kFloat64);
  const auto settle = [=, start = work.read<int64_t>(starts), to = work.write<double>(found)](int64_t group) {
    double *const first = values + start[group], *unsettled = first;
    double* const end = std::remove_if(first, values + start[group + 1], [](double value) { return value != value; });
    to[group] = quantile.of(end - first, [&](int64_t k) {
      if (unsettled != first) return *std::min_element(unsettled, end);
      select(first, first + k, end), unsettled = first + k + 1;
      return first[k];
    });
  };
  each_row_on_host(work, count(), settle, rows() / (count() + 1) + 1);
  return found;
}

}  // namespace sateen::analytics::frame
