// Growing one tree: which nodes are searched and split, and in what order. Boosting and forests share it.
#pragma once
#include <functional>

#include "analytics/boost/rows.cuh"

namespace sateen::analytics::boost {

struct Plan {
  /// Ascending.
  std::vector<int32_t> features;
  uint64_t seed;
  /// If this is not 0, each node draws so many features, and sums only those. Otherwise all are summed, and so the
  /// larger child's histogram is its parent's less its sibling's.
  int32_t drawn_features = 0;
  const Team* team = nullptr;
  /// Each member has all the rows and searches some of the features, rather than the other way round.
  bool shares_features = false;
  /// It is called between steps.
  std::function<void()> pause;
};

struct Grown {
  Tree tree;
  /// Of each node.
  std::vector<BinSet> goes_left;
};

Grown grow(const Binned& binned, Rows& rows, const Statistics& statistics, const Plan& plan);

/// So many of the features, at random and ascending.
std::vector<int32_t> sample_of(std::vector<int32_t> features, double share, uint64_t seed);

}  // namespace sateen::analytics::boost
