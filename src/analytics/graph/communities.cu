#include "analytics/graph/communities.h"

#include "analytics/graph/moves.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::graph {
namespace {

double total(const Array& terms) { return item_of(accumulate(libs::array::Reduction::kSum, terms, {})).real; }

/// The same labels, numbered in the order of their first members, and their count. Each given is below `bound`.
std::pair<Held<Vertex>, int64_t> renumbered(const Work& work, Vertices labels, int64_t bound) {
  const auto [held_firsts, first] = filled<Vertex>(work, bound, INT32_MAX);
  each_row(work, labels.count, [=](int64_t v) { shared_lower(first + labels[v], v); });
  const Array held_places = starts_of(work, labels.count, [=](int64_t v) { return first[labels[v]] == v; });
  const int64_t* const place = work.read<int64_t>(held_places);
  return {made<Vertex>(work, labels.count, [=](int64_t v) { return place[first[labels[v]]]; }),
          peek(work, place + labels.count)};
}

}  // namespace

Communities::Communities(const Adjacency& graph, bool is_undirected, double resolution) : resolution_(resolution) {
  const Work work(graph.device());
  const Edges edges = edges_of(work, graph);
  const double magnitude = total(reals(work, edges.count, [=](int64_t e) { return std::fabs(edges.weight(e)); }));
  if (!std::isfinite(magnitude)) fail(Cause::kValue, "the weights must be finite");
  const int shift = magnitude > 0 ? 49 - std::ilogb(magnitude) : 0;

  // An undirected graph counts as one with both directions, and so with each loop twice.
  const auto [whole_weights, whole] = unset<double>(work, edges.count);
  each_edge(work, edges, all_of(edges), [=](Vertex v, int64_t e) {
    whole[e] = std::rint(std::ldexp(edges.weight(e), shift)) * (is_undirected && edges.targets[e] == v ? 2 : 1);
  });
  total_ = total(whole_weights);
  const auto [leaving, out] = unset<int64_t>(work, edges.vertices);
  sum_edges(
      work, edges, all_of(edges), [=](Vertex, int64_t e) { return whole[e]; },
      [=](Vertex v, double sum) { out[v] = static_cast<int64_t>(sum); });
  leaving_ = reaching_ = leaving;
  const Adjacency scaled{graph.starts, graph.targets, whole_weights};
  if (is_undirected) {
    const auto [flags, is_link] = unset<bool>(work, edges.count);
    each_edge(work, edges, all_of(edges),
              [=](Vertex v, int64_t e) { is_link[e] = edges.targets[e] != v, whole[e] *= 2; });
    links_ = filtered(scaled, flags);
  } else {
    const auto [reaching, in] = filled<int64_t>(work, edges.vertices, 0);
    each_row(work, edges.count, [=](int64_t e) { shared_add(in + edges.targets[e], static_cast<int64_t>(whole[e])); });
    reaching_ = reaching;
    links_ = rearranged(scaled, {.mirrors = true, .drops_loops = true, .parallel = Parallel::kSum});
  }
  labels_ = made<Vertex>(work, edges.vertices, [](int64_t v) { return v; }).array;
  guesses_ = libs::array::copy(labels_);
}

void Communities::merge(const Array& labels) {
  const Work work(labels_.device());
  const Edges links = edges_of(work, links_);
  elements_of<Vertex>(work, labels, "the labels", links.vertices);
  const auto [numbered, count] = renumbered(work, vertices_in(work, labels, links.vertices), links.vertices);
  const Vertex* const label = numbered.data;

  const auto [leaving, out] = filled<int64_t>(work, count, 0);
  const auto [reaching, in] = filled<int64_t>(work, count, 0);
  const auto [held_guesses, guess] = unset<Vertex>(work, count);
  const Strengths earlier{work.write<int64_t>(leaving_), work.write<int64_t>(reaching_)};
  each_row(work, links.vertices, [=, earlier_guess = work.read<Vertex>(guesses_)](int64_t v) {
    Strengths{out, in}.add(label[v], earlier, v), shared_store(guess + label[v], earlier_guess[v]);
  });

  // Only the links that leave a community are sorted.
  const auto [flags, crosses] = unset<bool>(work, links.count);
  each_edge(work, links, all_of(links), [=](Vertex v, int64_t e) { crosses[e] = label[v] != label[links.targets[e]]; });
  const Adjacency crossing = filtered(links_, flags);
  const auto relabelled = [&](const Array& vertices) {
    return made<Vertex>(work, vertices.size(),
                        [=, vertex = work.read<Vertex>(vertices)](int64_t i) { return label[vertex[i]]; })
        .array;
  };
  links_ = arrange(count, relabelled(sources_of(crossing)), relabelled(crossing.targets), crossing.weights,
                   {.parallel = Parallel::kSum});
  labels_ = relabelled(labels_), leaving_ = leaving, reaching_ = reaching;
  guesses_ = renumbered(work, {guess, count}, links.vertices).first.array;
}

bool Communities::advance(bool refines, uint64_t seed) {
  if (total_ == 0 || links_.edges() == 0) return false;
  const Work work(labels_.device());
  const Level level{edges_of(work, links_),
                    {work.write<int64_t>(leaving_), work.write<int64_t>(reaching_)},
                    resolution_ / total_,
                    random_bits(seed, level_++)};
  move_vertices(work, level, work.write<Vertex>(guesses_));
  merge(refines ? refine(work, level, work.read<Vertex>(guesses_)) : guesses_);
  return links_.vertices() < level.links.vertices;
}

double Communities::modularity() const {
  const Work work(labels_.device());
  const double expected =
      total(reals(work, links_.vertices(),
                  [out = work.read<int64_t>(leaving_), in = work.read<int64_t>(reaching_), all = total_](int64_t c) {
                    return static_cast<double>(out[c]) / all * (static_cast<double>(in[c]) / all);
                  }));
  return (total_ - (links_.edges() ? total(links_.weights) / 2 : 0)) / total_ - resolution_ * expected;
}

}  // namespace sateen::analytics::graph
