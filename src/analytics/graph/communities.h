// Communities of high modularity, level by level: Louvain's method, and Leiden's.
#pragma once
#include "analytics/graph/adjacency.h"

namespace sateen::analytics::graph {

class Communities {
 public:
  /// Each vertex starts alone.
  Communities(const Adjacency& graph, bool is_undirected, double resolution);

  /// Merges communities into the next level's, and says whether any merged. With `refines`, each is connected.
  bool advance(bool refines, uint64_t seed);
  /// Merges them as these say: one for each community, and below their count.
  void merge(const Array& labels);

  /// Of the graph's vertices, numbered in the order of their first members.
  const Array& labels() const { return labels_; }
  double modularity() const;

 private:
  /// Between the communities, for both directions at once, with no loops. Weights are whole numbers that sum to under
  /// 2^52, so that doubles and integers both add them exactly, in any order.
  Adjacency links_;
  /// The weight that leaves each community's members, and that reaches them.
  Array leaving_, reaching_;
  /// The larger communities that Leiden's method starts the next level from.
  Array guesses_;
  Array labels_;
  double total_ = 0, resolution_;
  int level_ = 0;
};

}  // namespace sateen::analytics::graph
