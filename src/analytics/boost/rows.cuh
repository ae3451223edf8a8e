// The rows of a growing tree, where each node's lie side by side, and the passes over them. A device does these passes
// in kernels, and the host on its workers or on one thread.
#pragma once
#include <memory>
#include <span>

#include "analytics/boost/splits.cuh"
#include "analytics/boost/team.h"
#include "analytics/items.cuh"

namespace sateen::analytics::boost {

struct Range {
  int32_t first, count;
};

/// A node whose best split is wanted.
struct Job {
  Range range;
  /// On all of a team's devices.
  int64_t rows;
  /// Where its histogram goes. If it has a `sibling`, the parent's is there, and that slot's is taken off it.
  int32_t slot, sibling = -1;

  /// Whether its rows are summed into a slot.
  bool is_summed() const { return slot >= 0 && sibling < 0; }
};

struct Batch {
  std::vector<Job> jobs;
  std::vector<int64_t> totals;
  /// The same number for each job. One that is negative is the complement of a feature that is summed but not searched.
  std::vector<int32_t> features;

  int64_t breadth() const { return features.size() / jobs.size(); }
};

/// For each job.
struct Findings {
  std::vector<Split> splits;
  std::vector<int64_t> left_sums;
};

struct Division {
  Range range;
  int32_t feature;
  BinSet goes_left;
};

struct Statistics {
  Scoring scoring;
  const Pair* pairs;
  /// The output that each row's gradient is for, if there are several.
  const int32_t* classes = nullptr;

  SATEEN_ANYWHERE int channel(int32_t row) const { return 1 + (classes ? classes[row] : 0); }
};

/// Where each of a job's features begins in its slot, and then the slot's size, in bins.
using Layout = std::vector<int32_t>;

class Rows {
 public:
  virtual ~Rows() = default;

  /// Takes the rows that have a hessian. Gives their sums, and then their count.
  virtual std::vector<int64_t> start(const Statistics& statistics) = 0;
  /// Slots keep their histograms from one call to the next if `subtracts`, and then all jobs have the same features.
  virtual Findings search(const Batch& batch, const Layout& layout, int32_t slots, bool subtracts) = 0;
  /// Gives how many rows go left in each.
  virtual std::vector<int64_t> divide(const std::vector<Division>& divisions) = 0;
};

/// With a team, whose members have different rows, histograms are summed over it.
std::unique_ptr<Rows> rows_on_device(const Binned& binned, const Team* team);
/// Unless it `uses_workers`, it makes no call of the runtime, and so may itself run on a worker.
std::unique_ptr<Rows> rows_on_host(const Binned& binned, const Team* team, bool uses_workers);

/// Calls `body(i)` on the CPU device's workers, and waits. Nothing interrupts that, so it may use the caller's
/// variables.
template <class Body>
void now_on_workers(const Work& work, int64_t count, const Body& body) {
  libs::on_workers(count, work.context(), [&body](int64_t i) { body(i); });
  libs::array::ensure(cudaStreamSynchronize(work.context().stream));
}

/// Keeps the first of the best.
SATEEN_ANYWHERE int64_t best_of(const Split* splits, int64_t count) {
  int64_t best = 0;
  for (int64_t k = 1; k < count; ++k) best = splits[k].gain > splits[best].gain ? k : best;
  return best;
}

}  // namespace sateen::analytics::boost
