// Trees for boosting and for forests. A seed gives the same trees on every device, and on any team of them.
#pragma once
#include <atomic>
#include <memory>

#include "analytics/boost/bins.h"
#include "analytics/boost/team.h"
#include "analytics/boost/tree.h"

namespace sateen::analytics::boost {

struct Sampling {
  double row_share = 1, feature_share = 1;
  uint64_t row_seed = 0, feature_seed = 0;
};

class Booster {
 public:
  /// Unless a team `shares_features`, each member has rows of its own, which follow `earlier_rows` of the others'.
  Booster(std::shared_ptr<const Binned> binned, const Rules& rules, std::shared_ptr<Team> team, bool shares_features,
          int64_t earlier_rows);
  Booster(const Booster&) = delete;
  ~Booster();

  /// Each row has a gradient and a hessian, as two floats. The tree's values are whole steps.
  Tree grow(const Array& gradients, const Sampling& sampling);
  /// Adds to each row's margin what `values` has for its leaf of the last tree.
  void add(const std::vector<double>& values, const Array& margins) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ForestData {
  /// Doubles, or the numbers of so many classes.
  Array targets;
  int32_t classes;
  std::optional<Array> weights;
  /// A tree draws this many rows, each as likely as its weight says. With 0, it takes each once.
  int64_t draws;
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
