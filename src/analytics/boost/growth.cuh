// Growing one tree: which nodes are searched and split, and in what order. Boosting and forests share it.
#pragma once
#include <functional>

#include "analytics/boost/rows.cuh"

namespace sateen::analytics::boost {

struct Grown {
  Tree tree;
  /// Of each node.
  std::vector<BinSet> goes_left;
  /// After a regrowth, what each node's gradients were divided by.
  std::vector<double> scales;
};

/// A forest's tree is grown on from its leaves, each with gradients on a scale of its own. Its values then mean
/// nothing.
struct Regrowth {
  const Grown* earlier;
  /// Those of each node, of which the leaves' are read.
  std::vector<int64_t> sums;
  std::vector<double> scales;
  /// What a split must gain when its scale is taken out.
  double min_gain;
};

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
  /// Otherwise a tree that draws features has no `goes_left`.
  bool keeps_bins = false;
  const Regrowth* regrowth = nullptr;
};

Grown grow(const Binned& binned, Rows& rows, const Statistics& statistics, const Plan& plan);

/// A leaf leads to itself.
struct Step {
  int32_t feature, left;
  BinSet goes_right;
  double value;
};

/// The tree as binned rows go down it, with these values for its nodes.
std::vector<Step> steps_of(const Grown& grown, const std::vector<double>& values);

std::vector<int32_t> all_features(const Binned& binned);
/// So many of the features, at random and ascending.
std::vector<int32_t> sample_of(std::vector<int32_t> features, double share, uint64_t seed);

}  // namespace sateen::analytics::boost
