#include "analytics/boost/forest.h"

#include "analytics/boost/growth.cuh"
#include "analytics/boost/quantising.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::boost {
namespace {

/// How much a row counts in one tree.
struct Weights {
  const int32_t* times;
  const double* given;

  SATEEN_ANYWHERE double operator()(int64_t row) const { return times ? times[row] : given ? given[row] : 1; }
};

struct Sapling {
  uint64_t seed;
  Array drawn;
  Held<Pair> pairs;
  Weights weights;
  Statistics statistics;
  Grown grown;
  std::optional<Regrowth> regrowth;
};

/// Rounding alone makes equal targets seem to differ by this much.
double gain_of_rounding(const Scoring& scoring) {
  return 0x1p-14 * scoring.gradient_unit * scoring.gradient_unit / scoring.hessian_unit;
}

/// The middle of a leaf's targets, and how far they reach from there.
struct Spread {
  double middle, reach;
};

Held<int32_t> leaves_of_rows(const Work& work, const Binned& binned, const Grown& grown) {
  const auto [held, steps] = to_device(work, steps_of(grown, grown.tree.values));
  return made<int32_t>(work, binned.rows,
                       [=, bins = work.read<uint8_t>(binned.by_row), stride = int64_t{binned.features}](int64_t i) {
                         int32_t at = 0;
                         while (steps[at].left != at)
                           at = steps[at].left + steps[at].goes_right.has(bins[i * stride + steps[at].feature]);
                         return at;
                       });
}

std::vector<Spread> spreads_of(const Work& work, const Sapling& sapling, const double* target, const int32_t* leaf,
                               int64_t rows) {
  const int64_t nodes = sapling.grown.tree.nodes.size();
  const auto [held, ends] = filled<int64_t>(work, 2 * nodes, ordered(-HUGE_VAL));
  each_row(work, rows, [=, weights = sapling.weights](int64_t i) {
    if (weights(i) == 0) return;
    shared_raise(ends + leaf[i], ordered(target[i])), shared_raise(ends + nodes + leaf[i], ordered(-target[i]));
  });
  const std::vector<int64_t> found = to_vector(work, ends, 2 * nodes);
  std::vector<Spread> spreads(nodes);
  for (int64_t k = 0; k < nodes; ++k)
    if (const double most = from_ordered(found[k]), least = -from_ordered(found[nodes + k]); least <= most)
      spreads[k] = {least + (most - least) / 2, (most - least) / 2};
  return spreads;
}

/// Measures each row's target from the middle of its leaf's, in units of their reach, and so finds the means again.
/// Gives whether some leaf's targets were too close to be told apart, so that the tree is to be grown on.
bool zoom(const Work& work, const Binned& binned, const double* target, double min_gain, Sapling& sapling) {
  Scoring& scoring = sapling.statistics.scoring;
  Tree& tree = sapling.grown.tree;
  const int64_t nodes = tree.nodes.size(), width = scoring.width();
  const double first_reach = scoring.gradient_unit / scoring.hessian_unit;
  const auto [held_leaves, leaf] = leaves_of_rows(work, binned, sapling.grown);
  const std::vector<Spread> spreads = spreads_of(work, sapling, target, leaf, binned.rows);
  const auto [held_spreads, spread] = to_device(work, spreads);
  Pair* const pairs = sapling.pairs.data;
  quantise(
      work, binned.rows, nullptr, scoring, pairs,
      [=, weights = sapling.weights](int64_t i) {
        const auto [middle, reach] = spread[leaf[i]];
        const double own = weights(i);
        return Derivatives{own == 0 || reach == 0 ? 0 : own * ((target[i] - middle) / reach), own};
      },
      [](int64_t) { return true; });
  scoring.rules.min_gain = gain_of_rounding(scoring);
  const auto [held_sums, sums] = filled<int64_t>(work, nodes * width, 0);
  each_row(work, binned.rows, [=](int64_t i) {
    int64_t* const own = sums + leaf[i] * width;
    shared_add(own, pairs[i].hessian), shared_add(own + 1, pairs[i].gradient);
    if (width > 2) shared_add(own + 2, pairs[i].hessian != 0);
  });
  Regrowth next{&sapling.grown, to_vector(work, sums, nodes * width), std::vector<double>(nodes), min_gain};

  bool is_too_coarse = false;
  for (int64_t k = nodes - 1; k >= 0; --k) {
    Node& node = tree.nodes[k];
    if (node.feature >= 0) {
      const double left = tree.nodes[node.left].hessian, right = tree.nodes[node.left + 1].hessian;
      node.hessian = left + right;
      tree.values[k] = (left * tree.values[node.left] + right * tree.values[node.left + 1]) / node.hessian;
      continue;
    }
    const auto [middle, reach] = spreads[k];
    const double gradient = static_cast<double>(next.sums[k * width + 1]) * scoring.gradient_unit;
    tree.values[k] = middle + reach * (gradient / node.hessian);
    next.scales[k] = reach;
    is_too_coarse |= reach > 0 && reach < 0x1p-16 * (sapling.regrowth ? sapling.grown.scales[k] : first_reach);
  }
  sapling.regrowth = std::move(next);
  return is_too_coarse;
}

}  // namespace

Array bootstrap(int64_t rows, int64_t draws, const std::optional<Array>& weights, uint64_t seed, int device) {
  const Work work(device);
  const auto [result, counts] = filled<int32_t>(work, rows, 0);
  Array ends;
  if (weights) {
    // In whole numbers, whose running sum is the same on every device.
    const double *const weight = elements_of<double>(work, *weights, "the weights", rows),
                        scale = 0x1p30 / item_of(extreme(libs::array::Reduction::kMaximum, *weights, {})).real;
    ends = starts_of(work, rows, [=](int64_t i) { return static_cast<int64_t>(std::ceil(weight[i] * scale)); });
  }
  each_row(work, draws, [=, start = work.read<int64_t>(ends)](int64_t k) {
    const uint64_t bits = random_bits(seed, k);
    shared_add(counts + (start ? last_at_most(start, rows, bits % start[rows]) : (bits >> 32) * rows >> 32), 1);
  });
  return result;
}

std::vector<Tree> grow_forest(const Binned& binned, const ForestData& data, const Rules& rules, int32_t drawn_features,
                              const std::vector<uint64_t>& seeds, const Stop& stop) {
  const Work work(binned.device());
  if (drawn_features < 1 || drawn_features > binned.features || std::ranges::count(binned.are_categorical, true))
    fail(Cause::kValue, "a forest's node draws from 1 to {} features, and none is categorical", binned.features);
  const int64_t count = binned.rows;
  const int32_t* const classes =
      data.classes ? elements_of<int32_t>(work, data.targets, "the classes", count) : nullptr;
  const double *const target = classes ? nullptr : elements_of<double>(work, data.targets, "the targets", count),
                      *const weight = data.weights && !data.draws
                                          ? elements_of<double>(work, *data.weights, "the weights", count)
                                          : nullptr;
  const bool zooms = data.zooms && target;
  std::vector<Sapling> saplings(seeds.size());
  std::vector<Sapling*> growing;
  for (const uint64_t seed : seeds) {
    Sapling& sapling = *growing.emplace_back(&saplings[growing.size()]);
    const Array drawn = data.draws ? bootstrap(count, data.draws, data.weights, seed, binned.device()) : Array{};
    const Held<Pair> pairs = unset<Pair>(work, count);
    sapling = {seed,
               zooms ? drawn : Array{},
               pairs,
               {work.read<int32_t>(drawn), weight},
               {{rules, 0, 0, std::max(data.classes, 1), rules.min_leaf_rows > 1}, pairs.data, classes}};
    Scoring& scoring = sapling.statistics.scoring;
    quantise(
        work, count, nullptr, scoring, pairs.data,
        [=, weights = sapling.weights](int64_t i) {
          const double own = weights(i);
          return Derivatives{target ? own * target[i] : own, own};
        },
        [](int64_t) { return true; });
    if (target) scoring.rules.min_gain = std::max(rules.min_gain, gain_of_rounding(scoring));
  }

  const auto grow_one = [&](Sapling& sapling, Rows& rows, const std::function<void()>& pause) {
    sapling.grown = grow(binned, rows, sapling.statistics,
                         {.features = all_features(binned),
                          .seed = ~sapling.seed,
                          .drawn_features = drawn_features,
                          .pause = pause,
                          .keeps_bins = zooms,
                          .regrowth = sapling.regrowth ? &*sapling.regrowth : nullptr});
  };
  const auto pause = [&] {
    allow_interruption();
    if (stop.is_wanted) fail(Cause::kValue, "the forest was told to stop growing");
  };
  const std::unique_ptr<Rows> rows = host_computes(work) ? nullptr : rows_on_device(binned, nullptr);
  while (!growing.empty()) {
    std::atomic<bool> lacks_memory = false;
    if (rows)
      for (Sapling* sapling : growing) grow_one(*sapling, *rows, pause);
    else
      now_on_workers(work, growing.size(), [&](int64_t k) {
        try {
          grow_one(*growing[k], *rows_on_host(binned, nullptr, false), nullptr);
        } catch (const std::bad_alloc&) {
          lacks_memory = true;
        }
      });
    if (lacks_memory) throw std::bad_alloc();
    std::erase_if(growing, [&](Sapling* each) { return !zooms || !zoom(work, binned, target, rules.min_gain, *each); });
  }
  std::vector<Tree> trees;
  for (Sapling& sapling : saplings) trees.push_back(std::move(sapling.grown.tree));
  return trees;
}

}  // namespace sateen::analytics::boost
