#include "analytics/disjoint_sets.cuh"
#include "analytics/graph/algorithms.h"
#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {
namespace {

/// One depth-first search, with a stack of its own (Pearce's form of Tarjan's). Each vertex gets one of its component.
void search_depth_first(const Edges& edges, Vertex* label) {
  struct Visit {
    Vertex vertex;
    int32_t number;
    int64_t edge;
  };
  std::vector<int32_t> low(edges.vertices, 0);
  std::vector<Visit> path;
  std::vector<Vertex> open;
  int32_t count = 0;
  const auto enter = [&](Vertex v) { path.push_back({v, low[v] = ++count, edges.first(v)}), open.push_back(v); };
  for (Vertex start = 0; start < edges.vertices; ++start) {
    if (!low[start]) enter(start);
    while (!path.empty()) {
      auto& [v, number, e] = path.back();
      for (; e < edges.end(v) && low[edges.targets[e]]; ++e) low[v] = std::min(low[v], low[edges.targets[e]]);
      if (e < edges.end(v)) {
        enter(edges.targets[e]);
        continue;
      }
      if (low[v] == number)
        for (Vertex member = kNone; member != v; open.pop_back())
          member = open.back(), label[member] = v, low[member] = INT32_MAX;
      path.pop_back();
    }
  }
}

/// The same, in rounds. Each vertex takes the highest colour that reaches it, and a colour's owner then searches back
/// within it. No component spans two colours, so later rounds keep within them; and colours are random, so rounds are
/// few.
void colour_and_search_back(const Work& work, const Edges& out, const Edges& in, Vertex* label) {
  const int64_t count = out.vertices;
  const auto [held_parts, part] = filled<uint64_t>(work, count, 0);
  const auto [held_colours, colour] = unset<uint64_t>(work, count);
  const auto [held_marks, is_queued] = filled<int32_t>(work, count, 0);
  Queue open(work, count), queues[] = {{work, count}, {work, count}};
  for (uint64_t round = 0;; ++round) {
    open.clear();
    open.add_if(all_of(out), [=](Vertex v) { return label[v] == kNone; });
    const Vertices left = open.take();
    if (left.count == 0) return;
    const auto own_colour = [=](Vertex v) { return random_bits(round, v) << 32 | v; };
    each_row(work, left.count, [=](int64_t i) { colour[left[i]] = own_colour(left[i]); });
    int turn = 0;
    for (Vertices frontier = left; frontier.count > 0; frontier = queues[turn].take(), turn ^= 1) {
      each_row(work, frontier.count, [=](int64_t i) { is_queued[frontier[i]] = 0; });
      queues[turn].clear();
      queues[turn].add_targets_if(out, frontier, [=](Vertex u, int64_t, Vertex v) {
        const uint64_t offered = shared_load(colour + u);
        return label[v] == kNone && part[v] == part[u] && shared_raise(colour + v, offered) < offered &&
               !claim_if(is_queued + v, 0, 1);
      });
    }
    Queue& found = queues[0];
    found.clear();
    found.add_if(left,
                 [=](Vertex v) { return part[v] = colour[v], colour[v] == own_colour(v) && (label[v] = v, true); });
    for (Vertices frontier = found.take(); frontier.count > 0; frontier = found.take())
      found.add_targets_if(in, frontier, [=](Vertex u, int64_t, Vertex v) {
        return part[v] == part[u] && shared_load(label + v) == kNone &&
               claim_if(label + v, kNone, static_cast<Vertex>(part[u])) == kNone;
      });
  }
}

}  // namespace

Array weak_components(const Adjacency& graph, bool is_undirected) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const auto [held, parents] = made<Vertex>(work, edges.vertices, [](int64_t v) { return v; });
  const DisjointSets sets{parents};
  Vertices rest = all_of(edges);
  Queue outside(work, edges.vertices);
  if (is_undirected && edges.count > 0) {
    // Two edges of each vertex join most of a giant component, whose other edges can then be left to their far ends.
    each_row(
        work, edges.vertices,
        [=](int64_t v) {
          for (int64_t e = edges.first(v); e < edges.end(v) && e < edges.first(v) + 2; ++e)
            sets.join(v, edges.targets[e]);
        },
        4);
    outside.add_if(all_of(edges), [=](Vertex v) { return sets.root(v) != sets.root(edges.targets[edges.count / 2]); });
    rest = outside.take();
  }
  each_edge(work, edges, rest, [=](Vertex v, int64_t e) { sets.join(v, edges.targets[e]); });
  return made<Vertex>(work, edges.vertices, [=](int64_t v) { return sets.root(v); }).array;
}

Array strong_components(const Adjacency& out, const Adjacency& in) {
  const Work work(out.device());
  const int64_t count = out.vertices();
  const Edges forward = edges_of(work, out), backward = edges_of(work, in);
  const auto [labels, label] =
      made<Vertex>(work, count, [=](int64_t v) { return forward.degree(v) && backward.degree(v) ? kNone : v; });
  work.stream()->wait();
  host_computes(work) ? search_depth_first(forward, label) : colour_and_search_back(work, forward, backward, label);
  const auto [held, first] = filled<Vertex>(work, count, INT32_MAX);
  each_row(work, count, [=](int64_t v) { shared_lower(first + label[v], v); });
  each_row(work, count, [=](int64_t v) { label[v] = first[label[v]]; });
  return labels;
}

}  // namespace sateen::analytics::graph
