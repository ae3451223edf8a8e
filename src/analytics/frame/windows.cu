// Van Herk's method. The rows are cut into blocks as long as the window, and each block is scanned both ways. A window
// is then the end of one block and the start of the next, so nothing is ever subtracted, and no error builds up.
#include "analytics/frame/scans.cuh"
#include "analytics/frame/windows.h"

namespace sateen::analytics::frame {
namespace {

struct Summarise {
  /// `value` is the sum or the extreme, or for a variance the mean.
  struct State {
    double count, value, squares;
  };
  Statistic statistic;

  SATEEN_ANYWHERE State operator()(State a, State b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const double count = a.count + b.count, gap = b.value - a.value;
    if (statistic <= Statistic::kMean) return {count, a.value + b.value};
    if (statistic != Statistic::kVariance)
      return {count, (gap > 0) == (statistic == Statistic::kMinimum) ? a.value : b.value};
    return {count, a.value + gap * (b.count / count), a.squares + b.squares + gap * gap * (a.count * b.count / count)};
  }

  static SATEEN_ANYWHERE State of(const Numbers& numbers, int64_t i) {
    const double value = numbers.real(i);
    return numbers.validity[i] && value - value == 0 ? State{1, value, 0} : State{};
  }

  SATEEN_ANYWHERE double result(State whole, int64_t least_count, double correction) const {
    if (whole.count < least_count || (whole.count == 0 && statistic != Statistic::kSum)) return NAN;
    if (statistic == Statistic::kVariance)
      return whole.count > correction ? whole.squares / (whole.count - correction) : NAN;
    return statistic == Statistic::kMean ? whole.value / whole.count : whole.value;
  }
};

Array bounds_for(const Array& bounds, int64_t count) {
  if (bounds.type != Type::kInt64 || bounds.shape != libs::array::Dims{count})
    fail(Cause::kValue, "{} rows need as many 64-bit integers", count);
  return libs::array::dense(bounds);
}

}  // namespace

Array rolling(const Column& column, const Window& window, Statistic statistic, double correction) {
  using State = Summarise::State;
  if (window.length < 1 || window.ahead < 0 || window.ahead >= window.length)
    fail(Cause::kValue, "a window of {} rows cannot have {} ahead of its own", window.length, window.ahead);
  const Work work(column.device());
  const int64_t rows = column.size(), length = window.length;
  const Summarise summarise{statistic};
  // The second half holds the rows backwards.
  const Array held = work.make({6 * rows}, Type::kFloat64), held_heads = work.make({2 * rows}, Type::kBool);
  State* const states = work.write<State>(held);
  bool* const heads = work.write<bool>(held_heads);
  each_row(work, rows, [=, numbers = numbers_of(work, column)](int64_t i) {
    states[i] = states[2 * rows - 1 - i] = Summarise::of(numbers, i);
    heads[i] = i % length == 0, heads[2 * rows - 1 - i] = i == rows - 1 || (i + 1) % length == 0;
  });
  scan(work, summarise, states, heads, 2 * rows);
  return reals(work, rows, [=](int64_t i) -> double {
    const int64_t end = window.ahead < rows - i ? i + window.ahead : rows - 1, behind = length - 1 - window.ahead;
    const int64_t start = behind < i ? i - behind : 0;
    const State from_start = states[2 * rows - 1 - start];
    const State whole = start % length == 0              ? states[end]
                        : start / length == end / length ? from_start
                                                         : summarise(from_start, states[end]);
    return summarise.result(whole, window.least_count, correction);
  });
}

// A tree of summaries, in which each level pairs the one below. A window takes at most two from each level.
Array between(const Column& column, const Array& starts, const Array& ends, int64_t least_count, Statistic statistic,
              double correction) {
  using State = Summarise::State;
  const Work work(column.device());
  const int64_t rows = column.size();
  const Array firsts = bounds_for(starts, rows), limits = bounds_for(ends, rows);
  const Summarise summarise{statistic};
  const Array held = work.make({6 * rows}, Type::kFloat64);
  State* const tree = work.write<State>(held);
  each_row(work, rows, [tree, numbers = numbers_of(work, column)](int64_t i) { tree[i] = Summarise::of(numbers, i); });
  State* level = tree;
  for (int64_t size = rows; size > 1; level += size, size /= 2)
    each_row(work, size / 2, [=](int64_t i) { level[size + i] = summarise(level[2 * i], level[2 * i + 1]); });
  return reals(work, rows, [=, start = work.read<int64_t>(firsts), end = work.read<int64_t>(limits)](int64_t i) {
    State before{}, after{};
    const State* nodes = tree;
    int64_t low = start[i] < 0 ? 0 : start[i], high = end[i] > rows ? rows : end[i];
    for (int64_t size = rows; low < high; nodes += size, size /= 2, low /= 2, high /= 2) {
      if (low % 2) before = summarise(before, nodes[low++]);
      if (high % 2) after = summarise(nodes[--high], after);
    }
    return summarise.result(summarise(before, after), least_count, correction);
  });
}

Array first_above(const Array& values, const Array& limits, const Array& starts, const Array& ends) {
  const Work work(values.device());
  const int64_t rows = values.size();
  const Array held[] = {bounds_for(values, rows), bounds_for(limits, rows), bounds_for(starts, rows),
                        bounds_for(ends, rows)};
  const int64_t *value = work.read<int64_t>(held[0]), *limit = work.read<int64_t>(held[1]),
                *start = work.read<int64_t>(held[2]), *end = work.read<int64_t>(held[3]);
  return integers(work, rows, [=](int64_t i) {
    int64_t low = start[i] < 0 ? 0 : start[i], high = end[i] > rows ? rows : end[i];
    while (low < high) {
      const int64_t middle = low + (high - low) / 2;
      if (value[middle] > limit[i])
        high = middle;
      else
        low = middle + 1;
    }
    return low;
  });
}

}  // namespace sateen::analytics::frame
