// Shortest distances, by relaxing the edges of the vertices that have come nearer.
//
// Only those within a horizon are relaxed. The rest wait until none is left there, and then the horizon moves on by a
// step (Davidson and others, 2014). The distances are the one fixed point, so the order of the threads does not show.
#pragma once
#include "analytics/graph/edges.cuh"

namespace sateen::analytics::graph {

/// A step that keeps many threads busy, and has few of them relax an edge again. It is infinite if a weight is
/// negative.
double horizon_step(const Adjacency& graph);

/// Fills `keys` with the `ordered` distances of `count` vertices. False if a path of `longest` edges still shortens.
template <class Graph>
bool relax(const Work& work, const Graph& edges, Vertices sources, int64_t* keys, int64_t count, double step,
           double limit, int64_t longest) {
  fill(work, keys, count, ordered(HUGE_VAL));
  const auto [held_changes, has_changed] = filled<int32_t>(work, count, 0);
  const auto [held_waits, waits] = filled<int32_t>(work, count, 0);
  Queue changed(work, count), near(work, count), far[] = {{work, count}, {work, count}};
  changed.add_if(sources, [=](Vertex v) { return shared_store(keys + v, 0), !claim_if(has_changed + v, 0, 1); });
  int64_t horizon = ordered(step);
  for (int64_t round = 0, pile = 0;; ++round) {
    const Vertices fresh = changed.take();
    near.clear();
    near.add_if(fresh, [=](Vertex v) { return has_changed[v] = 0, keys[v] <= horizon; });
    far[pile].add_if(fresh, [=](Vertex v) { return keys[v] > horizon && !waits[v] && (waits[v] = 1); });
    Vertices frontier = near.take();
    if (frontier.count == 0) {
      const Vertices waiting = far[pile].take();
      const int64_t passed = horizon,
                    nearest = least(work, waiting, [=](Vertex v) { return keys[v] > passed ? keys[v] : INT64_MAX; });
      if (nearest == INT64_MAX) return true;
      horizon = ordered(from_ordered(nearest) + step), pile ^= 1;
      far[pile].clear();
      far[pile].add_if(waiting, [=](Vertex v) { return keys[v] > horizon; });
      near.add_if(waiting, [=](Vertex v) { return keys[v] > passed && keys[v] <= horizon; });
      frontier = near.take();
    }
    if (step == HUGE_VAL && round >= longest) return false;
    changed.clear();
    changed.add_targets_if(edges, frontier, [=](Vertex u, int64_t e, Vertex v) {
      const double distance = from_ordered(shared_load(keys + u)) + edges.weight(e);
      return distance <= limit && shared_lower(keys + v, ordered(distance)) > ordered(distance) &&
             !shared_load(has_changed + v) && !claim_if(has_changed + v, 0, 1);
    });
  }
}

}  // namespace sateen::analytics::graph
