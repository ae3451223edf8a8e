// Core numbers, by peeling: all the vertices of the least degree go at once, and then those that this brings down to
// it.
#include "analytics/graph/algorithms.h"
#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {

Array core_numbers(const Adjacency& graph) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const auto [held, degree] = made<int64_t>(work, edges.vertices, [=](int64_t v) { return edges.degree(v); });
  const auto [result, core] = unset<int64_t>(work, edges.vertices);
  Queue peeled(work, edges.vertices), rests[] = {{work, edges.vertices}, {work, edges.vertices}};
  int turn = 0;
  for (Vertices rest = all_of(edges); rest.count > 0; rest = rests[turn].take(), turn ^= 1) {
    const int64_t k = least(work, rest, [=](Vertex v) { return degree[v]; });
    peeled.add_if(rest, [=](Vertex v) { return degree[v] == k && (core[v] = k, true); });
    for (Vertices frontier = peeled.take(); frontier.count > 0; frontier = peeled.take())
      peeled.add_targets_if(edges, frontier, [=](Vertex, int64_t, Vertex v) {
        return shared_load(degree + v) > k && shared_add(degree + v, -1) == k + 1 && (core[v] = k, true);
      });
    rests[turn].clear();
    rests[turn].add_if(rest, [=](Vertex v) { return degree[v] > k; });
  }
  return result;
}

}  // namespace sateen::analytics::graph
