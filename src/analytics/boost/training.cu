#include "analytics/boost/training.h"

#include "analytics/boost/growth.cuh"
#include "analytics/sharing.cuh"
#include "libs/array/reductions.h"

namespace sateen::analytics::boost {
namespace {

struct Derivatives {
  double gradient, hessian;
};

/// The greatest of `value(i)`, which is not negative. A NaN is greater than all.
template <class Value>
void raise_to_most(const Work& work, int64_t count, int64_t* most, const Value& value) {
  const int64_t run = host_computes(work) ? 1024 : 1;
  each_row(
      work, libs::divide_up(count, run),
      [=](int64_t k) {
        int64_t own[2] = {};
        for (int64_t i = k * run; i < (k + 1) * run && i < count; ++i) {
          const Derivatives found = value(i);
          const int64_t bits[] = {ordered(std::fabs(found.hessian)), ordered(std::fabs(found.gradient))};
          for (int j = 0; j < 2; ++j) own[j] = bits[j] > own[j] ? bits[j] : own[j];
        }
        shared_raise(most, own[0]), shared_raise(most + 1, own[1]);
      },
      run);
}

/// Writes the derivatives in units that give the largest 30 bits, and sets those. A row with none takes no part.
template <class Value, class Keeps>
void quantise(const Work& work, int64_t count, const Team* team, Scoring& scoring, Pair* pairs, const Value& value,
              const Keeps& keeps) {
  const auto [held, found] = filled<int64_t>(work, 2, 0);
  raise_to_most(work, count, found, value);
  std::vector<int64_t> most = to_vector(work, found, 2);
  if (team) team->raise(most);
  if (std::ranges::max(most) >= ordered(1e100))
    fail(Cause::kValue,
         "a gradient is infinite, NaN or above 1e100: check the targets, the weights and the learning rate");
  const auto unit = [](int64_t bits) { return std::ldexp(1, std::ilogb(std::max(from_ordered(bits), 1e-100)) - 29); };
  scoring.hessian_unit = unit(most[0]), scoring.gradient_unit = unit(most[1]);
  each_row(
      work, count, [=, per_hessian = 1 / scoring.hessian_unit, per_gradient = 1 / scoring.gradient_unit](int64_t i) {
        const auto [gradient, hessian] = value(i);
        const auto rounded = [](double x) { return static_cast<int32_t>(x + std::copysign(0.5, x)); };
        const int32_t units = rounded(hessian * per_hessian), takes_part = (gradient != 0 || hessian != 0) & keeps(i);
        pairs[i] = {(units > 1 ? units : 1) * takes_part, rounded(gradient * per_gradient) * takes_part};
      });
}

std::vector<int32_t> all_features(const Binned& binned) {
  std::vector<int32_t> features(binned.features);
  std::iota(features.begin(), features.end(), 0);
  return features;
}

/// A leaf leads to itself.
struct Step {
  int32_t feature, left;
  BinSet goes_right;
  double value;
};

}  // namespace

struct Booster::State {
  std::shared_ptr<const Binned> binned;
  Rules rules;
  std::shared_ptr<Team> team;
  bool shares_features;
  int64_t earlier_rows;
  Array pairs;
  std::unique_ptr<Rows> rows;
  Grown last;

  const Team* row_team() const { return shares_features ? nullptr : team.get(); }
};

Booster::Booster(std::shared_ptr<const Binned> binned, const Rules& rules, std::shared_ptr<Team> team,
                 bool shares_features, int64_t earlier_rows)
    : state_(new State{binned, rules, team, shares_features && team, earlier_rows}) {
  const Work work(binned->device());
  state_->pairs = unset<Pair>(work, binned->rows).array;
  state_->rows = host_computes(work) ? rows_on_host(*binned, state_->row_team(), true)
                                     : rows_on_device(*binned, state_->row_team());
}

Booster::~Booster() = default;

Tree Booster::grow(const Array& gradients, const Sampling& sampling) {
  const Binned& binned = *state_->binned;
  const Work work(binned.device());
  const float* const given = elements_of<float>(work, gradients, "the gradients", 2 * int64_t{binned.rows});
  Pair* const pairs = work.write<Pair>(state_->pairs);
  Statistics statistics{{state_->rules}, pairs};
  quantise(
      work, binned.rows, state_->row_team(), statistics.scoring, pairs,
      [=](int64_t i) { return Derivatives{given[2 * i], given[2 * i + 1]}; },
      [=, earlier = state_->earlier_rows](int64_t i) {
        return sampling.row_share >= 1 || random_share(sampling.row_seed, earlier + i) < sampling.row_share;
      });
  work.stream()->wait();
  const Plan plan{sample_of(all_features(binned), sampling.feature_share, sampling.feature_seed),
                  random_bits(sampling.feature_seed, -1),
                  0,
                  state_->team.get(),
                  state_->shares_features,
                  allow_interruption};
  state_->last = boost::grow(binned, *state_->rows, statistics, plan);
  return state_->last.tree;
}

void Booster::add(const std::vector<double>& values, const Array& margins) const {
  const Binned& binned = *state_->binned;
  const Grown& last = state_->last;
  if (values.empty() || values.size() != last.tree.nodes.size())
    fail(Cause::kValue, "the last tree has {} nodes, not {}", last.tree.nodes.size(), values.size());
  std::vector<Step> list;
  for (int32_t k = 0; const Node& node : last.tree.nodes) {
    Step& step = list.emplace_back(std::max(node.feature, 0), node.feature < 0 ? k : node.left, BinSet{}, values[k]);
    for (int word = 0; node.feature >= 0 && word < kBins / 64; ++word)
      step.goes_right.words[word] = ~last.goes_left[k].words[word];
    ++k;
  }
  const Work work(binned.device());
  elements_of<double>(work, margins, "the margins", binned.rows);
  const auto [held, steps] = to_device(work, list);
  const int64_t rows = binned.rows, stride = binned.features;
  // The host takes several rows down together, since each step waits for the one before.
  const auto walk = [&]<int kRun>() {
    each_row(
        work, libs::divide_up(rows, kRun),
        [=, bins = work.read<uint8_t>(binned.by_row), margin = work.write<double>(margins)](int64_t run) {
          const int64_t first = run * kRun, count = rows - first < kRun ? rows - first : kRun;
          int32_t at[kRun] = {};
          for (int32_t moved = 1; moved;) {
            moved = 0;
            for (int k = 0; k < count; ++k) {
              const Step& step = steps[at[k]];
              const int32_t next = step.left + step.goes_right.has(bins[(first + k) * stride + step.feature]);
              moved |= next ^ at[k], at[k] = next;
            }
          }
          for (int k = 0; k < count; ++k) margin[first + k] += steps[at[k]].value;
        },
        4 * kRun);
  };
  host_computes(work) ? walk.operator()<16>() : walk.operator()<1>();
}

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
  std::vector<Statistics> statistics;
  std::vector<Array> held;
  for (const uint64_t seed : seeds) {
    const Array drawn = data.draws ? bootstrap(count, data.draws, data.weights, seed, binned.device()) : Array{};
    const Held<Pair> pairs = unset<Pair>(work, count);
    held.push_back(pairs.array);
    statistics.push_back({{rules, 0, 0, std::max(data.classes, 1), rules.min_leaf_rows > 1}, pairs.data, classes});
    quantise(
        work, count, nullptr, statistics.back().scoring, pairs.data,
        [=, times = work.read<int32_t>(drawn)](int64_t i) {
          const double own = times ? times[i] : weight ? weight[i] : 1;
          return Derivatives{target ? own * target[i] : own, own};
        },
        [](int64_t) { return true; });
    // Rounding alone makes equal targets seem to differ by this much.
    Scoring& scoring = statistics.back().scoring;
    if (target)
      scoring.rules.min_gain =
          std::max(rules.min_gain, 0x1p-14 * scoring.gradient_unit * scoring.gradient_unit / scoring.hessian_unit);
  }
  std::vector<Tree> trees(seeds.size());
  const auto grow_one = [&](int64_t k, Rows& rows, const std::function<void()>& pause) {
    trees[k] =
        grow(binned, rows, statistics[k],
             {.features = all_features(binned), .seed = ~seeds[k], .drawn_features = drawn_features, .pause = pause})
            .tree;
  };
  if (host_computes(work)) {
    now_on_workers(work, seeds.size(), [&](int64_t k) {
      try {
        grow_one(k, *rows_on_host(binned, nullptr, false), nullptr);
      } catch (const std::bad_alloc&) {
        trees[k] = {};
      }
    });
    if (std::ranges::any_of(trees, [](const Tree& tree) { return tree.nodes.empty(); })) throw std::bad_alloc();
    return trees;
  }
  const std::unique_ptr<Rows> rows = rows_on_device(binned, nullptr);
  const auto pause = [&] {
    allow_interruption();
    if (stop.is_wanted) fail(Cause::kValue, "the forest was told to stop growing");
  };
  for (size_t k = 0; k < seeds.size(); ++k) grow_one(k, *rows, pause);
  return trees;
}

}  // namespace sateen::analytics::boost
