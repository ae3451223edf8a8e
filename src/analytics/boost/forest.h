// Trees for forests. A seed gives the same trees on every device.
#pragma once
#include <atomic>
#include <optional>

#include "analytics/boost/bins.h"
#include "analytics/boost/tree.h"

namespace sateen::analytics::boost {

struct ForestData {
  /// Doubles, or the numbers of so many classes.
  Array targets;
  int32_t classes;
  std::optional<Array> weights;
  /// A tree draws this many rows, each as likely as its weight says. With 0, it takes each once.
  int64_t draws;
  /// The targets have detail that is lost in units of the largest. Leaves are then grown on, in units of their own.
  bool zooms = false;
};

/// How many times each row is drawn.
Array bootstrap(int64_t rows, int64_t draws, const std::optional<Array>& weights, uint64_t seed, int device);

/// Any thread may set it. Trees that the host steers then end at their next level, with an error.
struct Stop {
  std::atomic<bool> is_wanted = false;
};

/// One for each seed. A node's values are its mean, or its classes' shares. The CPU grows each on one worker.
std::vector<Tree> grow_forest(const Binned& binned, const ForestData& data, const Rules& rules, int32_t drawn_features,
                              const std::vector<uint64_t>& seeds, const Stop& stop);

}  // namespace sateen::analytics::boost
