// Exact searches among points, by Minkowski's distances, in memory that grows with the points alone.
//
// Points and queries are dense matrices of doubles. Equally near points come in their own order.
#pragma once
#include <optional>
#include <tuple>

#include "libs/array/array.h"

namespace sateen::analytics::ml {

using libs::array::Array;

class Points {
 public:
  /// A k-d tree suits few dimensions. Without one, Euclid's distances are sifted by products of matrices.
  Points(const Array& points, double power, bool builds_tree);

  /// The distances and the numbers of each query's `count` nearest, the nearest first.
  std::pair<Array, Array> nearest(const Array& queries, int64_t count) const;
  /// Where each query's run starts, and the distances and the numbers of the points that are at most `radius` from it.
  std::tuple<Array, Array, Array> within(const Array& queries, double radius) const;
  /// DBSCAN's: each point's cluster or -1, and whether it is a core. Clusters are in the order of their first cores.
  std::pair<Array, Array> clusters(double radius, double least_weight, const std::optional<Array>& weights) const;

 private:
  void build_tree();
  Array order_for(const Array& queries) const;
  Array for_sifting(const Array& x, bool are_points) const;
  template <class Visitor>
  void search(const Array& queries, const Array& order, const Visitor& visitor) const;

  Array given_;
  double power_;
  /// The points in the order of the tree's leaves, their numbers, and each node's lowest and highest corners.
  Array sorted_, numbers_, boxes_;
  int depth_ = 0;
  /// For sifting: what is taken off each point, the factor after that, and the results as floats.
  Array centre_, floats_;
  double scale_ = 1;
};

}  // namespace sateen::analytics::ml
