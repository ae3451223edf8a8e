// A graph's edges, by the vertex that they leave. Vertices are numbered in 32 bits, and edges in 64.
#pragma once
#include <utility>

#include "libs/array/array.h"

namespace sateen::analytics::graph {

using libs::array::Array;

/// An undirected graph holds each edge in both directions, and a loop once. Edges may be parallel.
struct Adjacency {
  /// Vertex v has the edges from starts[v] up to starts[v + 1].
  Array starts, targets;
  /// Doubles. With no memory, each is 1.
  Array weights;

  int64_t vertices() const { return starts.size() - 1; }
  int64_t edges() const { return targets.size(); }
  int device() const { return starts.device(); }
  bool is_weighted() const { return weights.memory != nullptr; }
};

/// Checks the arrays, so that no algorithm need.
Adjacency make_adjacency(const Array& starts, const Array& targets);
Adjacency with_weights(Adjacency graph, const Array& weights);

/// What becomes of parallel edges.
enum class Parallel { kKeep, kLast, kSum, kLeast };

struct Arrangement {
  /// Each edge but a loop is also held the other way round.
  bool mirrors = false;
  bool drops_loops = false;
  Parallel parallel = Parallel::kKeep;
};

/// From a list of edges, of which a vertex's are put in the order of their targets. There may be no weights.
Adjacency arrange(int64_t vertices, const Array& sources, const Array& targets, const Array& weights,
                  const Arrangement& arrangement);
Adjacency rearranged(const Adjacency& graph, const Arrangement& arrangement);
Adjacency reversed(const Adjacency& graph);
/// The edges whose flags are set, in their order.
Adjacency filtered(const Adjacency& graph, const Array& keeps);
/// Of each edge.
Array sources_of(const Adjacency& graph);

}  // namespace sateen::analytics::graph
