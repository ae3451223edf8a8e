// Brandes' algorithm: count the shortest paths from a source outwards, and then share out the targets inwards.
//
// The host gives each worker sources of its own. A GPU takes many sources at once, on copies of the graph, and a vertex
// sums over its own edges, so no atomic adds floats.
#include <queue>

#include "analytics/graph/algorithms.h"
#include "analytics/graph/relaxing.cuh"

namespace sateen::analytics::graph {
namespace {

struct Request {
  Edges out, in;
  Vertices sources;
  bool of_edges, counts_ends;

  int64_t results() const { return of_edges ? out.count : out.vertices; }
  /// What a reached vertex scores, of which the source depends on `dependency` targets.
  SATEEN_ANYWHERE double score(bool is_source, double dependency) const {
    return is_source ? (counts_ends ? dependency : 0) : dependency + counts_ends;
  }
};

/// Whether an edge is on a shortest path. A weight that is lost in rounding leads nowhere.
SATEEN_ANYWHERE bool is_tight(double from, double weight, double to) {
  return from + weight == to && from < to && to < HUGE_VAL;
}

class SerialSearch {
 public:
  explicit SerialSearch(const Request& request) : request_(request), edges_(request.out), states_(edges_.vertices) {}

  void add(Vertex source, double* scores) {
    states_[source] = {0, 1};
    edges_.weights ? search_by_weight(source) : search_by_level(source);
    for (auto v = order_.rbegin(); v != order_.rend(); ++v) {
      State& own = states_[*v];
      double shares = 0;
      for (int64_t e = edges_.first(*v), end = edges_.end(*v); e < end; ++e) {
        const State& next = states_[edges_.targets[e]];
        const double share = is_tight(own.distance, edges_.weight(e), next.distance) ? next.paths : 0;
        shares += share;
        if (request_.of_edges) scores[e] += own.paths * share;
      }
      if (!request_.of_edges) scores[*v] += request_.score(*v == source, own.paths * shares);
      own.paths = 1 / own.paths + shares;
    }
    for (const Vertex v : order_) states_[v] = {};
    order_.clear();
  }

 private:
  /// On the way in, `paths` becomes what each path to the vertex is worth.
  struct State {
    double distance = HUGE_VAL, paths = 0;
  };

  void search_by_level(Vertex source) {
    order_.push_back(source);
    for (size_t i = 0; i < order_.size(); ++i) {
      const Vertex v = order_[i];
      const State offered{states_[v].distance + 1, states_[v].paths};
      for (int64_t e = edges_.first(v), end = edges_.end(v); e < end; ++e) {
        State& next = states_[edges_.targets[e]];
        if (next.distance > offered.distance) next.distance = offered.distance, order_.push_back(edges_.targets[e]);
        next.paths += next.distance == offered.distance ? offered.paths : 0;
      }
    }
  }

  void search_by_weight(Vertex source) {
    for (heap_.push({0, source}); !heap_.empty();) {
      const auto [distance, v] = heap_.top();
      heap_.pop();
      if (distance > states_[v].distance) continue;
      order_.push_back(v);
      for (int64_t e = edges_.first(v), end = edges_.end(v); e < end; ++e) {
        State& next = states_[edges_.targets[e]];
        const double offered = distance + edges_.weights[e];
        if (offered < next.distance) next = {offered, 0}, heap_.push({offered, edges_.targets[e]});
        if (is_tight(distance, edges_.weights[e], next.distance)) next.paths += states_[v].paths;
      }
    }
  }

  const Request request_;
  const Edges edges_;
  std::vector<State> states_;
  std::vector<Vertex> order_;
  std::priority_queue<std::pair<double, Vertex>, std::vector<std::pair<double, Vertex>>, std::greater<>> heap_;
};

Array on_workers(const Work& work, const Request& request) {
  const int64_t size = request.results(), count = request.sources.count;
  const int64_t workers = std::clamp<int64_t>(count, 1, work.context().device->processors);
  const auto [held, scores] = filled<double>(work, workers * size, 0);
  const int64_t at_once = workers * (1 + (int64_t{1} << 24) / (request.out.count + request.out.vertices + 1));
  for (int64_t first = 0; first < count; first += at_once) {
    on_host(work, workers, [=](int64_t worker) {
      SerialSearch search(request);
      for (int64_t i = first + worker; i < std::min(first + at_once, count); i += workers)
        search.add(request.sources[i], scores + worker * size);
    });
    work.stream()->wait(), allow_interruption();
  }
  return reals(work, size, [=](int64_t i) {
    double sum = 0;
    for (int64_t worker = 0; worker < workers; ++worker) sum += scores[worker * size + i];
    return sum;
  });
}

void add_side_by_side(const Work& work, const Request& request, Vertices sources, double step, double* scores) {
  const int64_t vertices = request.out.vertices, count = sources.count * vertices;
  const CopiedEdges out{request.out}, in{request.in};
  const auto [held_starts, start] =
      made<Vertex>(work, sources.count, [=](int64_t copy) { return copy * vertices + sources[copy]; });
  const auto [held_keys, keys] = unset<int64_t>(work, count);
  relax(work, out, {start, sources.count}, keys, count, step, HUGE_VAL, vertices);
  const auto leads = [=](Vertex u, double weight, Vertex v) {
    return is_tight(from_ordered(keys[u]), weight, from_ordered(keys[v]));
  };

  // A vertex joins a level once all of its predecessors have.
  const auto [held_awaited, awaited] = unset<int32_t>(work, count);
  sum_edges(
      work, in, {nullptr, count},
      [=](Vertex v, int64_t e) -> int32_t { return leads(in.target(v, e), in.weight(e), v); },
      [=](Vertex v, int32_t sum) { awaited[v] = sum; });
  const auto [held_paths, paths] = filled<double>(work, count, 0);
  const auto [held_worths, worth] = filled<double>(work, count, 0);
  Queue queue(work, count);
  queue.add_if({start, sources.count}, [=](Vertex v) { return paths[v] = 1, true; });
  std::vector<Vertices> levels;
  for (Vertices level = queue.take(); level.count > 0; level = queue.take()) {
    if (!levels.empty())
      sum_edges(
          work, in, level,
          [=](Vertex v, int64_t e) { return leads(in.target(v, e), in.weight(e), v) ? paths[in.target(v, e)] : 0; },
          [=](Vertex v, double sum) { paths[v] = sum; });
    levels.push_back(level);
    queue.add_targets_if(out, level, [=](Vertex u, int64_t e, Vertex v) {
      return leads(u, out.weight(e), v) && shared_add(awaited + v, -1) == 1;
    });
  }
  const auto share = [=](Vertex u, int64_t e) {
    return leads(u, out.weight(e), out.target(u, e)) ? worth[out.target(u, e)] : 0;
  };
  const auto [held_own, own_score] = filled<double>(work, count, 0);
  for (auto level = levels.rbegin(); level != levels.rend(); ++level)
    sum_edges(work, out, *level, share, [=](Vertex v, double shares) {
      worth[v] = 1 / paths[v] + shares, own_score[v] = request.score(v == start[v / vertices], paths[v] * shares);
    });

  if (request.of_edges)
    return each_edge(work, request.out, all_of(request.out), [=](Vertex u, int64_t e) {
      for (int64_t v = u; v < count; v += vertices) scores[e] += paths[v] * share(v, e);
    });
  each_row(work, vertices, [=](int64_t u) {
    for (int64_t v = u; v < count; v += vertices) scores[u] += own_score[v];
  });
}

}  // namespace

Array betweenness(const Adjacency& out, const Adjacency& in, const Array& sources, bool of_edges, bool counts_ends) {
  const Work work(out.device());
  const Request request{edges_of(work, out), edges_of(work, in), vertices_in(work, sources, out.vertices()), of_edges,
                        counts_ends};
  if (host_computes(work)) return on_workers(work, request);
  const auto [result, scores] = filled<double>(work, request.results(), 0);
  const int64_t at_once = 1 + (int64_t{1} << 23) / (out.vertices() + 1);
  const double step = horizon_step(out);
  for (int64_t first = 0; first < sources.size(); first += at_once)
    add_side_by_side(work, request, request.sources.part(first, std::min(first + at_once, sources.size())), step,
                     scores);
  return result;
}

}  // namespace sateen::analytics::graph
