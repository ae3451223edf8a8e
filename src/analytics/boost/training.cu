#include "analytics/boost/training.h"

#include "analytics/boost/growth.cuh"
#include "analytics/boost/quantising.cuh"

namespace sateen::analytics::boost {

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
  const Work work(binned.device());
  elements_of<double>(work, margins, "the margins", binned.rows);
  const auto [held, steps] = to_device(work, steps_of(last, values));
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

}  // namespace sateen::analytics::boost
