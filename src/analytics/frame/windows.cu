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
};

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
    const double value = numbers.real(i);
    states[i] = states[2 * rows - 1 - i] = numbers.validity[i] && value - value == 0 ? State{1, value, 0} : State{};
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
    if (whole.count < window.least_count || (whole.count == 0 && statistic != Statistic::kSum)) return NAN;
    if (statistic == Statistic::kVariance)
      return whole.count > correction ? whole.squares / (whole.count - correction) : NAN;
    return statistic == Statistic::kMean ? whole.value / whole.count : whole.value;
  });
}

}  // namespace sateen::analytics::frame
