// What is found from the neighbours that two vertices share.
#include "analytics/graph/algorithms.h"
#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {
namespace {

/// Calls `use(e, f)` with the edges from the two to each. The shorter list is sought in the longer, with doubling
/// steps.
template <class Use>
SATEEN_ANYWHERE void each_common(const Edges& edges, Vertex a, Vertex b, const Use& use) {
  const Vertex few = edges.degree(a) < edges.degree(b) ? a : b, many = few == a ? b : a;
  const int64_t end = edges.end(many);
  for (int64_t e = edges.first(few), f = edges.first(many); e < edges.end(few) && f < end; ++e) {
    const Vertex wanted = edges.targets[e];
    int64_t step = 1;
    for (; f + step < end && edges.targets[f + step] <= wanted; step *= 2) f += step;
    for (step /= 2; step > 0; step /= 2) f += f + step < end && edges.targets[f + step] <= wanted ? step : 0;
    if (edges.targets[f] == wanted) use(e, f);
  }
}

/// Each worker marks one vertex's neighbours at a time, and counts in a table of its own.
Array count_by_marking(const Work& work, const Edges& up) {
  const int64_t count = up.vertices, workers = up.count < 1 << 12 ? 1 : work.context().device->processors;
  const auto [held_counts, counts] = filled<int64_t>(work, workers * count, 0);
  const auto [held_marks, marks] = filled<uint8_t>(work, workers * count, 0);
  constexpr int64_t kRun = 64;
  on_host(work, workers, [=](int64_t worker) {
    int64_t* const found = counts + worker * count;
    uint8_t* const is_near = marks + worker * count;
    for (int64_t run = worker * kRun; run < count; run += workers * kRun)
      for (Vertex u = run; u < std::min(run + kRun, count); ++u) {
        const std::span near(up.address(u), up.degree(u));
        for (const Vertex v : near) is_near[v] = 1, prefetch(up.address(v));
        for (const Vertex v : near) {
          int64_t closed = 0;
          for (const Vertex w : std::span(up.address(v), up.degree(v)))
            if (is_near[w]) ++closed, ++found[w];
          found[u] += closed, found[v] += closed;
        }
        for (const Vertex v : near) is_near[v] = 0;
      }
  });
  return integers(work, count, [=](int64_t v) {
    int64_t sum = 0;
    for (int64_t worker = 0; worker < workers; ++worker) sum += counts[worker * count + v];
    return sum;
  });
}

}  // namespace

Array triangles(const Adjacency& graph) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  // Each edge is kept towards its end of higher degree, which leaves no list long, and each triangle is met once.
  const auto [flags, leads_up] = unset<bool>(work, edges.count);
  each_edge(work, edges, all_of(edges), [=](Vertex u, int64_t e) {
    const Vertex v = edges.targets[e];
    leads_up[e] = edges.degree(u) != edges.degree(v) ? edges.degree(u) < edges.degree(v) : u < v;
  });
  const Adjacency upward = filtered({graph.starts, graph.targets}, flags);
  const Edges up = edges_of(work, upward);
  if (host_computes(work)) return count_by_marking(work, up);
  const auto [result, found] = filled<int64_t>(work, up.vertices, 0);
  each_edge(work, up, all_of(up), [=](Vertex u, int64_t e) {
    int64_t closed = 0;
    each_common(up, u, up.targets[e], [&](int64_t f, int64_t) { ++closed, shared_add(found + up.targets[f], 1); });
    if (closed) shared_add(found + u, closed), shared_add(found + up.targets[e], closed);
  });
  return result;
}

Array weighted_triangles(const Adjacency& graph) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const auto [held, on_edge] = unset<double>(work, edges.count);
  each_edge(work, edges, all_of(edges), [=](Vertex u, int64_t e) {
    double sum = 0;
    each_common(edges, u, edges.targets[e], [&](int64_t f, int64_t g) { sum += edges.weight(f) * edges.weight(g); });
    on_edge[e] = sum * edges.weight(e);
  });
  const auto [result, found] = unset<double>(work, edges.vertices);
  sum_edges(
      work, edges, all_of(edges), [=](Vertex, int64_t e) { return on_edge[e]; },
      [=](Vertex v, double sum) { found[v] = sum / 2; });
  return result;
}

Array jaccard(const Adjacency& graph, const Array& firsts, const Array& seconds) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const Vertices a = vertices_in(work, firsts, edges.vertices), b = vertices_in(work, seconds, edges.vertices);
  if (a.count != b.count) fail(Cause::kValue, "the pairs have {} first nodes and {} second ones", a.count, b.count);
  return made<double>(
             work, a.count,
             [=](int64_t i) {
               int64_t both = 0, others = 0;
               each_common(edges, a[i], b[i], [&](int64_t e, int64_t) {
                 ++both, others += edges.targets[e] != a[i] && edges.targets[e] != b[i];
               });
               return others ? static_cast<double>(others) /
                                   static_cast<double>(edges.degree(a[i]) + edges.degree(b[i]) - both)
                             : 0.0;
             },
             edges.usual_degree())
      .array;
}

}  // namespace sateen::analytics::graph
