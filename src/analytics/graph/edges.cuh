// Loops over the edges of some vertices, and the queues that they fill.
//
// A GPU gives each edge a thread, which searches for its vertex, so that no hub holds up the rest. The host gives all
// of a vertex's edges to one thread.
#pragma once
#include "analytics/graph/adjacency.h"
#include "analytics/items.cuh"
#include "analytics/sharing.cuh"

namespace sateen::analytics::graph {

using Vertex = int32_t;
inline constexpr Vertex kNone = -1;

struct Edges {
  const int64_t* starts;
  const Vertex* targets;
  const double* weights;
  int64_t vertices, count;

  SATEEN_ANYWHERE int64_t first(Vertex v) const { return starts[v]; }
  SATEEN_ANYWHERE int64_t end(Vertex v) const { return starts[v + 1]; }
  SATEEN_ANYWHERE int64_t degree(Vertex v) const { return end(v) - first(v); }
  SATEEN_ANYWHERE Vertex target(Vertex, int64_t e) const { return targets[e]; }
  SATEEN_ANYWHERE double weight(int64_t e) const { return weights ? weights[e] : 1; }
  const Vertex* address(Vertex v) const { return targets + first(v); }
  int64_t usual_degree() const { return count / std::max<int64_t>(vertices, 1) + 1; }
};

/// Several copies of a graph, for searches that run side by side. Copy c has the vertices from c * vertices on.
struct CopiedEdges {
  Edges one;

  SATEEN_ANYWHERE Vertex original(Vertex v) const {
    return static_cast<uint32_t>(v) % static_cast<uint32_t>(one.vertices);
  }
  SATEEN_ANYWHERE int64_t first(Vertex v) const { return one.first(original(v)); }
  SATEEN_ANYWHERE int64_t end(Vertex v) const { return one.end(original(v)); }
  SATEEN_ANYWHERE int64_t degree(Vertex v) const { return one.degree(original(v)); }
  SATEEN_ANYWHERE Vertex target(Vertex v, int64_t e) const { return v - original(v) + one.targets[e]; }
  SATEEN_ANYWHERE double weight(int64_t e) const { return one.weight(e); }
  const Vertex* address(Vertex v) const { return one.address(original(v)); }
  int64_t usual_degree() const { return one.usual_degree(); }
};

inline Edges edges_of(const Work& work, const Adjacency& graph) {
  return {work.read<int64_t>(graph.starts), work.read<Vertex>(graph.targets), work.read<double>(graph.weights),
          graph.vertices(), graph.edges()};
}

/// With no list, the first `count` of the graph's.
struct Vertices {
  const Vertex* list;
  int64_t count;

  SATEEN_ANYWHERE Vertex operator[](int64_t i) const { return list ? list[i] : static_cast<Vertex>(i); }
  Vertices part(int64_t first, int64_t end) const { return {list + first, end - first}; }
};

inline Vertices all_of(const Edges& edges) { return {nullptr, edges.vertices}; }

/// Checks that each is one of so many.
Vertices vertices_in(const Work& work, const Array& given, int64_t vertices);

/// Calls `body(first, end)` on the host for runs of items, which are many since their costs differ.
template <class Body>
void each_run(const Work& work, int64_t count, int64_t weight, const Body& body) {
  if (count == 0) return;
  const int64_t parts =
      std::clamp<int64_t>(count * weight >> 13, 1, std::min<int64_t>(count, 64 * work.context().device->processors));
  on_host(work, parts, [=](int64_t part) {
    const Body own = body;
    own(count * part / parts, count * (part + 1) / parts);
  });
}

/// The edges of some vertices, numbered in their order.
template <class Graph>
struct Fan {
  Graph edges;
  Vertices from;
  Array held;
  const int64_t* before;
  int64_t count;

  Fan(const Work& work, const Graph& edges, Vertices from) : edges(edges), from(from) {
    if constexpr (std::is_same_v<Graph, Edges>)
      if (!from.list && from.count == edges.vertices) {
        before = edges.starts, count = edges.count;
        return;
      }
    held = starts_of(work, from.count, [=](int64_t i) { return edges.degree(from[i]); });
    before = work.read<int64_t>(held), count = peek(work, before + from.count);
  }

  /// Calls `body(vertex, edge, number)` on the device.
  template <class Body>
  void each(const Work& work, const Body& body) const {
    libs::for_each(count, work.context(), [body, edges = edges, from = from, before = before](int64_t k) {
      const int64_t i = last_at_most(before, from.count, k);
      body(from[i], edges.first(from[i]) + k - before[i], k);
    });
  }
};

/// Calls `body(vertex, edge)`.
template <class Graph, class Body>
void each_edge(const Work& work, const Graph& edges, Vertices from, const Body& body) {
  if (!host_computes(work))
    return Fan(work, edges, from).each(work, [body](Vertex v, int64_t e, int64_t) { body(v, e); });
  each_run(work, from.count, edges.usual_degree(), [=](int64_t first, int64_t end) {
    for (int64_t i = first; i < end; ++i)
      for (int64_t v = from[i], e = edges.first(v), last = edges.end(v); e < last; ++e) body(v, e);
  });
}

template <class Graph, class Term, class Finish>
__global__ void __launch_bounds__(libs::kBlock)
    sum_in_teams(Graph edges, Vertices from, int team, Term term, Finish finish) {
  const int64_t thread = int64_t{blockIdx.x} * libs::kBlock + threadIdx.x, i = thread / team;
  const int member = threadIdx.x % team;
  decltype(term(0, 0)) sum = 0;
  if (i < from.count)
    for (int64_t v = from[i], e = edges.first(v) + member, end = edges.end(v); e < end; e += team) sum += term(v, e);
  for (int step = team / 2; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
  if (i < from.count && member == 0) finish(from[i], sum);
}

/// Calls `finish(vertex, sum)` with the sum of `term(vertex, edge)`, which is taken in the same order at each run.
template <class Graph, class Term, class Finish>
void sum_edges(const Work& work, const Graph& edges, Vertices from, const Term& term, const Finish& finish) {
  if (!host_computes(work)) {
    const int team = std::bit_ceil<uint64_t>(std::clamp<int64_t>(edges.usual_degree(), 4, 32));
    return libs::launch(sum_in_teams<Graph, Term, Finish>,
                        {dim3(libs::divide_up(from.count * team, libs::kBlock)), libs::kBlock}, work.context(), edges,
                        from, team, term, finish);
  }
  each_run(work, from.count, edges.usual_degree(), [=](int64_t first, int64_t end) {
    for (int64_t i = first; i < end; ++i) {
      const Vertex v = from[i];
      decltype(term(0, 0)) sum = 0;
      for (int64_t e = edges.first(v), last = edges.end(v); e < last; ++e) sum += term(v, e);
      finish(v, sum);
    }
  });
}

/// Vertices join it in no fixed order.
class Queue {
 public:
  Queue(const Work& work, int64_t capacity)
      : work_(work), items_(unset<Vertex>(work, capacity)), size_(filled<int64_t>(work, 1, 0)) {}

  /// Those that have joined since the last call. It waits for them.
  Vertices take() {
    allow_interruption();
    const int64_t first = std::exchange(taken_, peek(work_, size_.data));
    return {items_.data + first, taken_ - first};
  }
  /// What was taken stays in place until more join.
  void clear() { fill(work_, size_.data, 1, taken_ = 0); }

  /// Adds each vertex of which `picks(vertex)` holds.
  template <class Picks>
  void add_if(Vertices from, const Picks& picks, int64_t weight = 1) {
    const End end{items_.data, size_.data};
    if (!host_computes(work_))
      return libs::for_each(from.count, work_.context(), [=](int64_t i) {
        if (picks(from[i])) end.push(from[i]);
      });
    each_run(work_, from.count, weight, [=](int64_t first, int64_t last) {
      Batch batch(end);
      for (int64_t i = first; i < last; ++i)
        if (picks(from[i])) batch.push(from[i]);
    });
  }

  /// Adds the target of each edge of which `picks(vertex, edge, target)` holds.
  template <class Graph, class Picks>
  void add_targets_if(const Graph& edges, Vertices from, const Picks& picks) {
    const End end{items_.data, size_.data};
    if (!host_computes(work_))
      return Fan(work_, edges, from).each(work_, [=](Vertex v, int64_t e, int64_t) {
        if (const Vertex target = edges.target(v, e); picks(v, e, target)) end.push(target);
      });
    each_run(work_, from.count, edges.usual_degree(), [=](int64_t first, int64_t last) {
      Batch batch(end);
      for (int64_t i = first; i < last; ++i) {
        if (i + 4 < last) prefetch(edges.address(from[i + 4]));
        for (int64_t v = from[i], e = edges.first(v), stop = edges.end(v); e < stop; ++e)
          if (const Vertex target = edges.target(v, e); picks(v, e, target)) batch.push(target);
      }
    });
  }

 private:
  struct End {
    Vertex* items;
    int64_t* size;

    SATEEN_ANYWHERE void push(Vertex v) const { items[shared_add(size, 1)] = v; }
  };

  /// The host's threads take many places at once.
  class Batch {
   public:
    explicit Batch(End end) : end_(end) {}
    ~Batch() { flush(); }
    void push(Vertex v) {
      if (count_ == std::size(waiting_)) flush();
      waiting_[count_++] = v;
    }

   private:
    void flush() { std::copy_n(waiting_, count_, end_.items + shared_add(end_.size, count_)), count_ = 0; }

    End end_;
    size_t count_ = 0;
    Vertex waiting_[256];
  };

  const Work& work_;
  Held<Vertex> items_;
  Held<int64_t> size_;
  int64_t taken_ = 0;
};

/// The least of `key(vertex)`, or INT64_MAX of none. It waits.
template <class Key>
int64_t least(const Work& work, Vertices among, const Key& key) {
  const auto [held, found] = filled<int64_t>(work, 1, INT64_MAX);
  each_row(work, among.count, [=](int64_t i) { shared_lower(found, key(among[i])); });
  return peek(work, found);
}

}  // namespace sateen::analytics::graph
