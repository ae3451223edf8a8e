// Breadth-first search.
//
// While the frontier is small, its edges claim the vertices that they reach. Once it has more edges than a share of
// those that are left, each vertex that is not yet reached looks for a parent instead, and stops at the first (Beamer,
// Asanović and Patterson, 2012).
#include "analytics/graph/algorithms.h"
#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {
namespace {

constexpr int64_t kEdgeShare = 15, kVertexShare = 18;

__global__ void __launch_bounds__(libs::kBlock) mark_reached(const int32_t* depth, int64_t count, uint32_t* words) {
  const int64_t v = int64_t{blockIdx.x} * libs::kBlock + threadIdx.x;
  const uint32_t word = __ballot_sync(~0u, v < count && depth[v] >= 0);
  if (v < count && v % 32 == 0) words[v / 32] = word;
}

/// A bit for each vertex, which a cache can hold.
Array reached_so_far(const Work& work, const int32_t* depth, int64_t count) {
  if (host_computes(work)) return bitmap(work, count, [depth](int64_t v) { return depth[v] >= 0; });
  const auto [held, words] = unset<uint32_t>(work, libs::divide_up(count, 32));
  libs::launch(mark_reached, {dim3(libs::divide_up(count, libs::kBlock)), libs::kBlock}, work.context(), depth, count,
               words);
  return held;
}

int64_t count_edges(const Work& work, const Edges& edges, Vertices from) {
  if (!host_computes(work) || from.count >= 1 << 15 || !work.stream()->is_idle()) return Fan(work, edges, from).count;
  int64_t count = 0;
  for (int64_t i = 0; i < from.count; ++i) count += edges.degree(from[i]);
  return count;
}

/// Fills `order` and `parents` from the sources that the first has, and gives their length.
int64_t search_in_turn(const Edges& edges, Vertex* order, Vertex* parents, int64_t count, int64_t limit) {
  std::vector<bool> is_met(edges.vertices);
  for (int64_t i = 0; i < count; ++i) is_met[order[i]] = true;
  for (int64_t i = 0, depth = 0; depth < limit && i < count && count < edges.vertices; ++depth)
    for (const int64_t level_end = count; i < level_end; ++i) {
      if (i + 4 < count) prefetch(edges.address(order[i + 4]));
      for (int64_t e = edges.first(order[i]), end = edges.end(order[i]); e < end; ++e)
        if (const Vertex v = edges.targets[e]; !is_met[v])
          is_met[v] = true, parents[count] = order[i], order[count++] = v;
    }
  return count;
}

/// The same. A vertex belongs to the first edge that such a search would follow to it.
int64_t search_by_levels(const Work& work, const Edges& edges, Vertex* order, Vertex* parents, int64_t count,
                         int64_t limit) {
  const auto [held, first_edge] = filled<int64_t>(work, edges.vertices, INT64_MAX);
  each_row(work, count, [=](int64_t i) { first_edge[order[i]] = -1; });
  for (int64_t begin = 0, passed = 0, depth = 0; depth < limit && begin < count; ++depth) {
    allow_interruption();
    const Fan fan(work, edges, {order + begin, count - begin});
    const auto [held_places, place] = filled<int64_t>(work, fan.count + 1, 0);
    fan.each(work, [=](Vertex, int64_t e, int64_t k) { shared_lower(first_edge + edges.targets[e], passed + k); });
    fan.each(work, [=](Vertex, int64_t e, int64_t k) { place[k] = first_edge[edges.targets[e]] == passed + k; });
    libs::primitives::exclusive_sum({place, static_cast<size_t>(fan.count + 1)}, work.context());
    fan.each(work, [=](Vertex v, int64_t e, int64_t k) {
      if (place[k + 1] > place[k]) order[count + place[k]] = edges.targets[e], parents[count + place[k]] = v;
    });
    passed += fan.count, begin = count, count += peek(work, place + fan.count);
  }
  return count;
}

}  // namespace

Array depths(const Adjacency& out, const Adjacency& in, const Array& sources, int64_t limit) {
  const Work work(out.device());
  const Edges forward = edges_of(work, out), backward = edges_of(work, in);
  const auto [result, depth] = filled<int32_t>(work, forward.vertices, -1);
  Queue queue(work, forward.vertices);
  queue.add_if(vertices_in(work, sources, forward.vertices),
               [=](Vertex v) { return claim_if(depth + v, -1, 0) == -1; });
  bool looks_back = false;
  int64_t edges_left = forward.count, earlier_count = 0;
  for (int32_t level = 1; level <= limit; ++level) {
    const Vertices frontier = queue.take();
    if (frontier.count == 0) break;
    if (looks_back) {
      looks_back = frontier.count >= earlier_count || frontier.count > forward.vertices / kVertexShare;
    } else {
      const int64_t edges = count_edges(work, forward, frontier);
      edges_left -= edges, looks_back = edges > edges_left / kEdgeShare && edges > forward.vertices / kVertexShare;
    }
    earlier_count = frontier.count;
    if (!looks_back) {
      queue.add_targets_if(forward, frontier, [=](Vertex, int64_t, Vertex v) {
        return shared_load(depth + v) < 0 && claim_if(depth + v, -1, level) == -1;
      });
      continue;
    }
    // A reached neighbour of a vertex that is not yet reached can only be in the frontier.
    const Array held = reached_so_far(work, depth, forward.vertices);
    queue.add_if(
        all_of(backward),
        [=, words = work.read<uint32_t>(held)](Vertex v) {
          if (words[v >> 5] >> (v & 31) & 1) return false;
          for (int64_t e = backward.first(v), end = backward.end(v); e < end; ++e)
            if (const Vertex u = backward.targets[e]; words[u >> 5] >> (u & 31) & 1) return depth[v] = level, true;
          return false;
        },
        4);
  }
  return result;
}

std::pair<Array, Array> breadth_first_order(const Adjacency& graph, const Array& sources, int64_t limit) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const Vertices from = vertices_in(work, sources, edges.vertices);
  const auto [held_order, order] = unset<Vertex>(work, edges.vertices + from.count);
  const auto [held_parents, parents] = unset<Vertex>(work, edges.vertices + from.count);
  each_row(work, from.count, [=](int64_t i) { order[i] = from[i], parents[i] = kNone; });
  work.stream()->wait();
  const int64_t count = host_computes(work) ? search_in_turn(edges, order, parents, from.count, limit)
                                            : search_by_levels(work, edges, order, parents, from.count, limit);
  return {slice(held_order, 0, 0, count), slice(held_parents, 0, 0, count)};
}

}  // namespace sateen::analytics::graph
