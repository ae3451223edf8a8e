// The power iteration that PageRank, Katz's centrality and the eigenvector's share.
#include "analytics/graph/algorithms.h"
#include "analytics/graph/edges.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::graph {
namespace {

double total(const Array& terms) { return item_of(accumulate(libs::array::Reduction::kSum, terms, {})).real; }

}  // namespace

Array gather_values(const Adjacency& graph, const Array& values) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const double* const x = elements_of<double>(work, values, "the values", edges.vertices);
  const auto [sums, sum] = unset<double>(work, edges.vertices);
  const auto store = [=](Vertex v, double found) { sum[v] = found; };
  if (graph.is_weighted())
    sum_edges(
        work, edges, all_of(edges), [=](Vertex, int64_t e) { return edges.weights[e] * x[edges.targets[e]]; }, store);
  else
    sum_edges(work, edges, all_of(edges), [=](Vertex, int64_t e) { return x[edges.targets[e]]; }, store);
  return sums;
}

std::optional<Array> iterate(const Adjacency& in, const Iteration& step, Array start, double tolerance, int64_t limit) {
  const Work work(in.device());
  const int64_t count = in.vertices();
  const auto given = [&](const std::optional<Array>& x) {
    return x ? elements_of<double>(work, *x, "a vector", count) : nullptr;
  };
  const double *const share = given(step.shares), *const landing = given(step.landing),
                      *const constant = given(step.constant);
  for (Array now = std::move(start); limit > 0; --limit) {
    allow_interruption();
    const double* const x = given(now);
    const double leaked = step.leaks ? item_of(sum_of_products(*step.leaks, now, {})).real : 0, kept = step.kept;
    const Array next = gather_values(in, reals(work, count, [=](int64_t v) { return share[v] * x[v]; }));
    double* const y = work.write<double>(next);
    each_row(work, count, [=](int64_t v) {
      y[v] += kept * x[v] + (landing ? leaked * landing[v] : 0) + (constant ? constant[v] : 0);
    });
    const double length = step.normalises ? std::sqrt(item_of(sum_of_squares(next, {})).real) : 1,
                 scale = length > 0 ? 1 / length : 1;
    const double change = total(reals(work, count, [=](int64_t v) { return std::fabs((y[v] *= scale) - x[v]); }));
    if (change < tolerance) return next;
    if (!std::isfinite(change)) break;
    now = next;
  }
  return {};
}

}  // namespace sateen::analytics::graph
