#include "analytics/ml/small_problems.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "libs/array/failure.h"

namespace sateen::analytics::ml {
namespace {

void require_sizes(size_t count, size_t matrix, std::initializer_list<size_t> others) {
  if (matrix != count * count || !std::ranges::all_of(others, [&](size_t size) { return size == count; }))
    libs::array::fail(libs::array::Cause::kValue, "the matrix and the vectors must all be for {} variables", count);
}

}  // namespace

int64_t descend(std::span<const double> gram, std::span<double> slopes, std::span<double> weights,
                const Penalty& penalty, double tolerance, int64_t most_sweeps, uint64_t seed) {
  const size_t count = weights.size();
  require_sizes(count, gram.size(), {slopes.size()});
  std::mt19937_64 random(seed);
  for (int64_t sweep = 1; sweep <= most_sweeps; ++sweep) {
    double largest = 0, largest_step = 0;
    for (size_t turn = 0; turn < count; ++turn) {
      const size_t j = seed ? random() % count : turn;
      const double* const row = &gram[j * count];
      if (row[j] == 0) continue;
      const double pull = slopes[j] + row[j] * weights[j];
      const double weight =
          penalty.keeps_positive && pull < 0
              ? 0
              : std::copysign(std::max(std::abs(pull) - penalty.l1, 0.0), pull) / (row[j] + penalty.l2);
      const double step = weight - weights[j];
      weights[j] = weight, largest = std::max(largest, std::abs(weight)),
      largest_step = std::max(largest_step, std::abs(step));
      if (step == 0) continue;
      for (size_t k = 0; k < count; ++k) slopes[k] -= step * row[k];
    }
    if (largest_step <= tolerance * largest) return sweep;
  }
  return most_sweeps;
}

int64_t optimise_pairs(const Dual& dual, std::span<double> slopes, std::span<double> b, double tolerance,
                       int64_t most_steps) {
  const size_t count = b.size();
  require_sizes(count, dual.kernel.size(), {slopes.size(), dual.lows.size(), dual.highs.size()});
  // What the margin adds to the slope on the way up and on the way down. It is infinite at a bound.
  std::vector<double> ups(count), downs(count), diagonal(count);
  const auto note = [&](size_t k) {
    ups[k] = b[k] >= dual.highs[k] ? -HUGE_VAL : b[k] >= 0 ? -dual.margin : dual.margin;
    downs[k] = b[k] <= dual.lows[k] ? HUGE_VAL : b[k] <= 0 ? dual.margin : -dual.margin;
  };
  for (size_t k = 0; k < count; ++k) note(k), diagonal[k] = dual.kernel[k * count + k];
  for (int64_t step = 0; step < most_steps; ++step) {
    size_t i = 0, j = 0;
    double highest = -HUGE_VAL, widest = 0, gap = 0, curvature = 1;
    for (size_t k = 0; k < count; ++k)
      if (slopes[k] + ups[k] > highest) highest = slopes[k] + ups[k], i = k;
    const double* const first = &dual.kernel[i * count];
    for (size_t k = 0; k < count; ++k) {
      const double own_gap = std::max(highest - slopes[k] - downs[k], 0.0),
                   own_curvature = std::max(diagonal[i] + diagonal[k] - 2 * first[k], 1e-12);
      widest = std::max(widest, own_gap);
      if (own_gap * own_gap * curvature > gap * gap * own_curvature) gap = own_gap, curvature = own_curvature, j = k;
    }
    if (!(widest >= tolerance) || gap == 0) return step;
    const double top = b[i] < 0 ? 0 : dual.highs[i], bottom = b[j] > 0 ? 0 : dual.lows[j];
    const double length = std::min({gap / curvature, top - b[i], b[j] - bottom});
    b[i] = length == top - b[i] ? top : b[i] + length, b[j] = length == b[j] - bottom ? bottom : b[j] - length;
    note(i), note(j);
    const double* const second = &dual.kernel[j * count];
    for (size_t k = 0; k < count; ++k) slopes[k] -= length * (first[k] - second[k]);
  }
  return most_steps;
}

}  // namespace sateen::analytics::ml
