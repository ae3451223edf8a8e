#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {
namespace {

void require_few(int64_t vertices) {
  if (vertices < 0 || vertices >= INT32_MAX)
    fail(Cause::kValue, "a graph has fewer than 2147483647 nodes, not {}", vertices);
}

template <class Holds>
bool holds_for_all(const Work& work, int64_t count, const Holds& holds) {
  const auto [held, fails] = filled<int32_t>(work, 1, 0);
  each_row(work, count, [=](int64_t i) {
    if (!holds(i)) shared_raise(fails, 1);
  });
  return !peek(work, fails);
}

}  // namespace

Vertices vertices_in(const Work& work, const Array& given, int64_t vertices) {
  const Vertex* const list = elements_of<Vertex>(work, given, "a list of nodes");
  if (!holds_for_all(work, given.size(), [=](int64_t i) { return list[i] >= 0 && list[i] < vertices; }))
    fail(Cause::kValue, "a node's number is negative, or not below the count of {}", vertices);
  return {list, given.size()};
}

Adjacency make_adjacency(const Array& starts, const Array& targets) {
  const Work work(starts.device());
  const int64_t vertices = starts.size() - 1, edges = targets.size();
  require_few(vertices);
  const int64_t* const start = elements_of<int64_t>(work, starts, "the starts");
  if (!holds_for_all(work, vertices + 1, [=](int64_t v) {
        return (v > 0 || start[v] == 0) && (v == vertices ? start[v] == edges : start[v] <= start[v + 1]);
      }))
    fail(Cause::kValue, "the starts must ascend from 0 to the {} edges", edges);
  vertices_in(work, targets, vertices);
  return {starts, targets};
}

Adjacency with_weights(Adjacency graph, const Array& weights) {
  elements_of<double>(Work(graph.device()), weights, "the weights", graph.edges());
  graph.weights = weights;
  return graph;
}

Adjacency arrange(int64_t vertices, const Array& sources, const Array& targets, const Array& weights,
                  const Arrangement& how) {
  require_few(vertices);
  const Work work(sources.device());
  const Vertices from = vertices_in(work, sources, vertices), to = vertices_in(work, targets, vertices);
  if (from.count != to.count) fail(Cause::kValue, "there are {} sources and {} targets", from.count, to.count);
  const double* const weight = weights.memory ? elements_of<double>(work, weights, "the weights", from.count) : nullptr;

  // An edge that is not wanted leaves a vertex past the last. The sort is stable, so the last of equals stays last.
  const int bits = libs::primitives::bits_for(vertices), doubling = how.mirrors;
  const int64_t count = from.count << doubling;
  const uint64_t unwanted = static_cast<uint64_t>(vertices) << bits;
  const auto [held_keys, keys] = made<uint64_t>(work, count, [=](int64_t k) {
    const uint64_t u = from[k >> doubling], v = to[k >> doubling];
    const bool is_mirrored = k & doubling;
    return u == v && (how.drops_loops || is_mirrored) ? unwanted : is_mirrored ? v << bits | u : u << bits | v;
  });
  const auto [held_values, values] =
      made<double>(work, weight ? count : 0, [=](int64_t k) { return weight[k >> doubling]; });
  const std::span<uint64_t> all(keys, count);
  if (count > 0 && weight)
    libs::primitives::sort_pairs(all, reinterpret_cast<int64_t*>(values), 2 * bits, work.context());
  if (count > 0 && !weight) libs::primitives::sort_words(all, 0, 2 * bits, work.context());

  const auto is_head = [=](int64_t k) {
    return keys[k] != unwanted && (how.parallel == Parallel::kKeep || k == 0 || keys[k] != keys[k - 1]);
  };
  const Array held_places = starts_of(work, count, is_head);
  const int64_t* const place = work.read<int64_t>(held_places);
  const int64_t edges = peek(work, place + count);
  const bool has_weights = weight || how.parallel == Parallel::kSum;
  const auto [new_targets, target] = unset<Vertex>(work, edges);
  const auto [new_weights, merged] = unset<double>(work, has_weights ? edges : 0);
  each_row(work, count, [=](int64_t k) {
    if (!is_head(k)) return;
    target[place[k]] = keys[k] & ((uint64_t{1} << bits) - 1);
    if (!has_weights) return;
    double all = weight ? values[k] : 1;
    for (int64_t j = k + 1; how.parallel != Parallel::kKeep && j < count && keys[j] == keys[k]; ++j) {
      const double next = weight ? values[j] : 1;
      all = how.parallel == Parallel::kSum ? all + next : how.parallel == Parallel::kLast || next < all ? next : all;
    }
    merged[place[k]] = all;
  });
  const Array starts = tabulate<int64_t>(
      work, vertices + 1, Type::kInt64,
      [=](int64_t v) {
        const int64_t wanted = v << bits, *const sorted = reinterpret_cast<const int64_t*>(keys);
        return place[count == 0 || sorted[0] >= wanted ? 0 : last_at_most(sorted, count, wanted - 1) + 1];
      },
      16);
  return {starts, new_targets, has_weights ? new_weights : Array{}};
}

Array sources_of(const Adjacency& graph) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const auto [sources, source] = unset<Vertex>(work, edges.count);
  each_edge(work, edges, all_of(edges), [=](Vertex v, int64_t e) { source[e] = v; });
  return sources;
}

Adjacency rearranged(const Adjacency& graph, const Arrangement& arrangement) {
  return arrange(graph.vertices(), sources_of(graph), graph.targets, graph.weights, arrangement);
}

Adjacency reversed(const Adjacency& graph) {
  return arrange(graph.vertices(), graph.targets, sources_of(graph), graph.weights, {});
}

Adjacency filtered(const Adjacency& graph, const Array& keeps) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const bool* const is_kept = elements_of<bool>(work, keeps, "the flags", edges.count);
  const Array held_places = starts_of(work, edges.count, [=](int64_t e) { return is_kept[e]; });
  const int64_t* const place = work.read<int64_t>(held_places);
  const int64_t count = peek(work, place + edges.count);
  const auto [targets, target] = unset<Vertex>(work, count);
  const auto [weights, weight] = unset<double>(work, graph.is_weighted() ? count : 0);
  each_row(work, edges.count, [=](int64_t e) {
    if (!is_kept[e]) return;
    target[place[e]] = edges.targets[e];
    if (edges.weights) weight[place[e]] = edges.weights[e];
  });
  return {integers(work, edges.vertices + 1, [=](int64_t v) { return place[edges.starts[v]]; }), targets,
          graph.is_weighted() ? weights : Array{}};
}

}  // namespace sateen::analytics::graph
