// Trees for boosting. A seed gives the same trees on every device, and on any team of them.
#pragma once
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

}  // namespace sateen::analytics::boost
