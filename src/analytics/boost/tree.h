// Decision trees on the host, and the rules that they are grown by.
#pragma once
#include <cstdint>
#include <vector>

namespace sateen::analytics::boost {

/// Python reads these as NumPy's records.
struct Node {
  enum Flags : int32_t { kMissingGoesLeft = 1, kIsCategorical = 2, kZeroIsMissing = 4, kNanIsZero = 8 };

  /// It is -1 in a leaf.
  int32_t feature = -1;
  /// It comes after this node, and the right child comes next.
  int32_t left = 0;
  /// A number goes left if it is at most this.
  double threshold = 0;
  double gain = 0, hessian = 0;
  int64_t rows = 0;
  int32_t flags = 0;
  /// How many categories go left.
  int32_t members = 0;
};

struct Tree {
  std::vector<Node> nodes;
  /// The same number for each node.
  std::vector<double> values;
  /// Those of each categorical node in turn, ascending.
  std::vector<int32_t> members;
};

/// Boosting takes Newton's steps. A forest lowers the squared error, which of classes is Gini's impurity, or the
/// entropy.
enum class Criterion : int32_t { kNewton, kSquares, kEntropy };

/// A limit of 0 is none.
struct Rules {
  Criterion criterion = Criterion::kNewton;
  int32_t max_depth = 0, max_leaves = 0;
  /// The leaf that gains most is split first, rather than the shallowest.
  bool is_leaf_wise = false;
  double l1 = 0, l2 = 0, max_step = 0;
  /// A split must gain more.
  double min_gain = 0;
  double min_hessian = 0;
  /// Boosting reckons a leaf's rows from its share of the hessians.
  int64_t min_leaf_rows = 1, min_split_rows = 2;
  /// Of the tree's features, and then of the level's.
  double level_share = 1, node_share = 1;
  /// With more categories than this, they are sorted by their gradients, and up to `max_members` go left.
  int32_t max_one_hot = 4, max_members = 64;
  double category_smoothing = 0, category_l2 = 0;
  int64_t min_category_rows = 0;
};

}  // namespace sateen::analytics::boost
