// A device's search for splits: a warp takes one feature of one node, and each lane tries every 32nd bin. It finds what
// `Search` finds alone, ties included.
#pragma once
#include "analytics/boost/rows.cuh"
#include "analytics/sharing.cuh"

namespace sateen::analytics::boost {
namespace {

/// A histogram of up to so many sums a bin is searched in shared memory. Only forests have wider ones, and those are
/// searched in their slots, which are not used again.
constexpr int kWidestCopied = 16;
constexpr int kMostSearchers = 4;
/// A warp sums so many by itself.
constexpr int kMostRowsWithoutSlot = 512;

/// Shared memory adds 32 bits at once, and 64 only in a loop.
__device__ void add_in_halves(uint32_t* halves, int32_t term) {
  const uint32_t low = term, before = atomicAdd(halves, low), high = (term >> 31) + (before + low < before);
  if (high) atomicAdd(halves + 1, high);
}

struct Histograms {
  Statistics statistics;
  const uint8_t* bins;
  const int32_t *order, *features, *layout;
  const Job* jobs;
  int64_t* histograms;
  int32_t stride, breadth;

  __device__ int64_t* in_slot(int32_t slot, int place) const {
    return histograms + (int64_t{slot} * layout[breadth] + layout[place]) * statistics.scoring.width();
  }
};

struct Searching : Histograms {
  /// A categorical feature's is negative.
  const int32_t* signed_sizes;
  const int64_t* totals;
  int64_t items;
  // For each job and feature.
  Split* splits;
  int64_t* left_sums;
};

/// Makes a job's histogram of one feature in `copy`, unless that is null, and gives where it is.
__device__ int64_t* histogram_of(const Histograms& given, const Job& job, int place, int32_t feature, int64_t* copy) {
  const Scoring& scoring = given.statistics.scoring;
  const int lane = threadIdx.x % 32, width = scoring.width();
  const int size = (given.layout[place + 1] - given.layout[place]) * width;
  if (job.slot >= 0) {
    int64_t* const slot = given.in_slot(job.slot, place);
    if (!copy) return slot;
    for (int k = lane; k < size; k += 32) {
      if (job.sibling >= 0) slot[k] -= given.in_slot(job.sibling, place)[k];
      copy[k] = slot[k];
    }
    return copy;
  }
  for (int k = lane; k < size; k += 32) copy[k] = 0;
  __syncwarp();
  for (int i = lane; i < job.range.count; i += 32) {
    const int32_t row = given.order[job.range.first + i];
    const Pair pair = given.statistics.pairs[row];
    auto* const halves = reinterpret_cast<uint32_t*>(copy + given.bins[int64_t{row} * given.stride + feature] * width);
    add_in_halves(halves, pair.hessian), add_in_halves(halves + 2 * given.statistics.channel(row), pair.gradient);
    if (scoring.counts_rows) add_in_halves(halves + 2 * (width - 1), 1);
  }
  return copy;
}

/// Each bin that is not empty gets the sums of those from the first up to it, without the missing.
__device__ void add_up(int64_t* histogram, int size, int width) {
  const int lane = threadIdx.x % 32;
  for (int first = 0, latest = 0; first < size; first += 32) {
    const int bin = first + lane;
    const bool is_used = bin > 0 && bin < size && histogram[bin * width] != 0;
    const uint32_t used = __ballot_sync(~0u, is_used);
    if (!used) continue;
    for (int k = 0; k < width; ++k) {
      long long sum = is_used ? histogram[bin * width + k] : 0;
      for (int step = 1; step < 32; step *= 2) {
        const long long earlier = __shfl_up_sync(~0u, sum, step);
        sum += lane >= step ? earlier : 0;
      }
      if (is_used) histogram[bin * width + k] = sum + (latest ? histogram[latest * width + k] : 0);
    }
    latest = first + 31 - __clz(used);
    __syncwarp();
  }
}

/// Every lane is left with the best split, and its sums go to `left_sums`.
__device__ void among_running_sums(Search& search, int64_t* left_sums) {
  const int lane = threadIdx.x % 32, width = search.scoring.width();
  const int64_t* const histogram = search.histogram;
  // A choice is a bin, and kBins more if the missing go left.
  const auto sums_of = [&](int choice) {
    return [=](int k) { return histogram[choice % kBins * width + k] + (choice >= kBins ? histogram[k] : 0); };
  };
  search.prepare(search.scoring.rules.l2, search.scoring.rules.min_leaf_rows);
  double gain = -HUGE_VAL;
  int chosen = 0;
  for (int pass = 0; pass <= (histogram[0] != 0); ++pass)
    for (int bin = lane; bin < search.size; bin += 32)
      if (bin > 0 && histogram[bin * width] != 0)
        if (const double found = search.gain_of(sums_of(pass * kBins + bin)); found > gain)
          gain = found, chosen = pass * kBins + bin;
  for (int step = 16; step > 0; step /= 2) {
    const double other_gain = __shfl_xor_sync(~0u, gain, step);
    const int other = __shfl_xor_sync(~0u, chosen, step);
    if (other_gain > gain || (other_gain == gain && other < chosen)) gain = other_gain, chosen = other;
  }
  if (chosen == 0) return;

  int after = search.size;
  for (int first = chosen % kBins + 1; first < search.size && after == search.size; first += 32)
    if (const uint32_t used = __ballot_sync(~0u, first + lane < search.size && histogram[(first + lane) * width] != 0))
      after = first + __ffs(used) - 1;
  search.best.gain = gain, search.best.bin = search.last_to_go_left(chosen % kBins, after);
  search.send_left(chosen >= kBins, sums_of(chosen)(0));
  for (int k = lane; k < width; k += 32) left_sums[k] = sums_of(chosen)(k);
}

__global__ void __launch_bounds__(32 * kMostSearchers) search_features(const __grid_constant__ Searching given) {
  extern __shared__ int64_t copies[];
  const Scoring& scoring = given.statistics.scoring;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, width = scoring.width();
  const int64_t item = int64_t{blockIdx.x} * (blockDim.x / 32) + warp, k = item / given.breadth;
  if (item >= given.items) return;
  const Job job = given.jobs[k];
  const int32_t feature = given.features[item], size = feature < 0 ? 0 : given.signed_sizes[feature];
  int64_t* const histogram = histogram_of(given, job, item % given.breadth, feature,
                                          width <= kWidestCopied ? copies + warp * kBins * width : nullptr);
  __syncwarp();
  int64_t* const left_sums = given.left_sums + item * width;
  const int64_t* const totals = given.totals + k * width;
  if (size < 0) {
    if (lane != 0) return;
    int64_t left[2];
    Search search{scoring, totals, job.rows, histogram, -size, left, left_sums, {.feature = feature}};
    search.among_categories();
    given.splits[item] = search.best;
    return;
  }
  Search search{scoring, totals, job.rows, histogram, size, nullptr, nullptr, {.feature = feature}};
  add_up(histogram, size, width);
  among_running_sums(search, left_sums);
  if (lane == 0) given.splits[item] = search.best;
}

}  // namespace
}  // namespace sateen::analytics::boost
