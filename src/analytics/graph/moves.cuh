// Moves of vertices to the neighbouring community that adds most to the modularity.
//
// Vertices are taken in a random order, a few dozen batches to a pass. Those of a batch choose at once, from the state
// before it, and all sums are of integers. So a seed gives the same moves on any number of threads.
#pragma once
#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {

/// The weight that leaves a vertex or a community, and that reaches it.
struct Strengths {
  int64_t *leaving, *reaching;

  SATEEN_ANYWHERE void add(Vertex to, const Strengths& given, Vertex from, int sign = 1) const {
    shared_add(leaving + to, sign * given.leaving[from]), shared_add(reaching + to, sign * given.reaching[from]);
  }
};

struct Level {
  Edges links;
  Strengths strengths;
  /// The resolution over the graph's weight.
  double penalty;
  uint64_t seed;
};

/// Moves vertices until none gains by it.
void move_vertices(const Work& work, const Level& level, Vertex* community);

/// Splits each community into connected parts, by merging its vertices afresh. Gives each vertex's part.
Array refine(const Work& work, const Level& level, const Vertex* community);

}  // namespace sateen::analytics::graph
