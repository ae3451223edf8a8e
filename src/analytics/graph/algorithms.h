// The algorithms on graphs. Each gives the same result at each run.
//
// Where one takes `out` and `in`, the second is the first reversed, and an undirected graph is both.
#pragma once
#include <optional>

#include "analytics/graph/adjacency.h"

namespace sateen::analytics::graph {

/// The fewest edges from a source to each vertex, or -1 if that is over `limit` or there is no path.
Array depths(const Adjacency& out, const Adjacency& in, const Array& sources, int64_t limit);

/// The vertices as a search with one queue meets them, and each one's parent. The sources differ, and have -1.
std::pair<Array, Array> breadth_first_order(const Adjacency& graph, const Array& sources, int64_t limit);

/// The least weight of a path from a source, or infinity if that is over `limit`. Nothing if they reach a negative
/// cycle.
std::optional<Array> distances(const Adjacency& graph, const Array& sources, double limit);
/// The edges that lie on shortest paths.
Adjacency tight_edges(const Adjacency& graph, const Array& distances);

// Each vertex gets the least vertex of its component.
Array weak_components(const Adjacency& graph, bool is_undirected);
Array strong_components(const Adjacency& out, const Adjacency& in);

/// For each vertex, the sum over its edges of the weight times the target's value.
Array gather_values(const Adjacency& graph, const Array& values);

/// The step x -> kept * x + gather_values(in, shares * x) + sum(leaks * x) * landing + constant.
struct Iteration {
  double kept = 0;
  Array shares;
  std::optional<Array> leaks, landing, constant;
  /// Each x is scaled to a length of 1.
  bool normalises = false;
};
/// Steps until the changes sum to under `tolerance`. Nothing if `limit` steps do not do that.
std::optional<Array> iterate(const Adjacency& in, const Iteration& step, Array start, double tolerance, int64_t limit);

/// The shares of the shortest paths from these sources that pass through each vertex, or along each edge of `out`.
/// Weights are positive, and no edges are parallel.
Array betweenness(const Adjacency& out, const Adjacency& in, const Array& sources, bool of_edges, bool counts_ends);

// These three take an undirected graph with no parallel edges, whose targets ascend.
/// At each vertex. The graph has no loops.
Array triangles(const Adjacency& graph);
/// For each vertex, the sum over its triangles of the product of their weights. The graph has no loops.
Array weighted_triangles(const Adjacency& graph);
/// For each pair, the neighbours of both, which leave out the two themselves, over the neighbours of either.
Array jaccard(const Adjacency& graph, const Array& firsts, const Array& seconds);

/// Of an undirected graph with no loops.
Array core_numbers(const Adjacency& graph);

}  // namespace sateen::analytics::graph
