// The steps that cannot run side by side. They work on the host, on a small matrix that a device has made of all the
// rows.
#pragma once
#include <cstdint>
#include <span>

namespace sateen::analytics::ml {

struct Penalty {
  double l1, l2;
  bool keeps_positive;
};

/// Coordinate descent on w'Gw / 2 - w'c + l1 |w| + l2 w'w / 2. `slopes` holds c - Gw, and follows the weights.
/// Gives the sweeps that it took for no weight to move by `tolerance` of the largest. A seed that is not 0 picks at
/// random.
int64_t descend(std::span<const double> gram, std::span<double> slopes, std::span<double> weights,
                const Penalty& penalty, double tolerance, int64_t most_sweeps, uint64_t seed);

/// The dual of a support vector machine: b'Kb / 2 - b't + margin |b|, with each b between its bounds, and their sum
/// kept.
struct Dual {
  std::span<const double> kernel, lows, highs;
  double margin;
};

/// Sequential minimal optimisation, with pairs chosen to second order (Fan, Chen and Lin, 2005). `slopes` holds t - Kb.
/// Gives the steps that it took for no pair to be `tolerance` apart.
int64_t optimise_pairs(const Dual& dual, std::span<double> slopes, std::span<double> coefficients, double tolerance,
                       int64_t most_steps);

}  // namespace sateen::analytics::ml
