#include "analytics/graph/algorithms.h"
#include "analytics/graph/relaxing.cuh"

namespace sateen::analytics::graph {

double horizon_step(const Adjacency& graph) {
  if (!graph.is_weighted() || graph.edges() == 0) return 1;
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const auto [held, is_negative] = filled<int32_t>(work, 1, 0);
  each_row(work, edges.count, [=](int64_t e) {
    if (edges.weights[e] < 0) shared_raise(is_negative, 1);
  });
  if (peek(work, is_negative)) return HUGE_VAL;
  // A median, which a few huge weights do not move.
  constexpr int64_t kSample = 127;
  const auto [held_sample, sample] =
      made<double>(work, kSample, [=](int64_t k) { return edges.weights[random_bits(0, k) % edges.count]; });
  std::vector<double> weights = to_vector(work, sample, kSample);
  std::ranges::sort(weights);
  const double breadth = host_computes(work) ? 4 : 32;
  return std::min(weights[kSample / 2] * breadth / static_cast<double>(edges.usual_degree()), 1e300);
}

std::optional<Array> distances(const Adjacency& graph, const Array& sources, double limit) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const auto [held, keys] = unset<int64_t>(work, edges.vertices);
  if (!relax(work, edges, vertices_in(work, sources, edges.vertices), keys, edges.vertices, horizon_step(graph), limit,
             edges.vertices))
    return {};
  return reals(work, edges.vertices, [=](int64_t v) { return from_ordered(keys[v]); });
}

Adjacency tight_edges(const Adjacency& graph, const Array& distances) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const double* const distance = elements_of<double>(work, distances, "the distances", edges.vertices);
  const auto [flags, is_tight] = unset<bool>(work, edges.count);
  each_edge(work, edges, all_of(edges), [=](Vertex u, int64_t e) {
    const double end = distance[edges.targets[e]];
    is_tight[e] = end < HUGE_VAL && distance[u] + edges.weight(e) == end;
  });
  return filtered({graph.starts, graph.targets}, flags);
}

}  // namespace sateen::analytics::graph
