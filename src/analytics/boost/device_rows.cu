#include "analytics/boost/rows.cuh"
#include "analytics/sharing.cuh"

namespace sateen::analytics::boost {
namespace {

constexpr int kThreads = libs::kBlock, kSharedSums = 4096;

/// A block's share of a job's or a division's rows.
struct Piece {
  int32_t owner;
  Range range;
};

/// Shared memory adds 32 bits at once, and 64 only in a loop.
__device__ void add_in_halves(uint32_t* halves, int32_t term) {
  const uint32_t low = term, before = atomicAdd(halves, low), high = (term >> 31) + (before + low < before);
  if (high) atomicAdd(halves + 1, high);
}

struct Summing {
  Statistics statistics;
  const uint8_t* bins;
  const int32_t *order, *features, *layout, *groups;
  const Job* jobs;
  const Piece* pieces;
  int64_t* histograms;
  int32_t stride, breadth, group_count;
};

/// A block takes a piece of rows and a group of features. Few rows, or many classes, go straight to the slot.
__global__ void __launch_bounds__(kThreads) sum_pieces(const Summing given) {
  __shared__ uint32_t halves[2 * kSharedSums];
  const Piece piece = given.pieces[blockIdx.x / given.group_count];
  const int group = blockIdx.x % given.group_count, first = given.groups[group], end = given.groups[group + 1];
  const int width = given.statistics.scoring.width(), base = given.layout[first];
  const int64_t size = int64_t{given.layout[end] - base} * width;
  int64_t* const slot =
      given.histograms + (int64_t{given.jobs[piece.owner].slot} * given.layout[given.breadth] + base) * width;
  const int32_t* const features = given.features + int64_t{piece.owner} * given.breadth;
  const bool gathers = size <= kSharedSums && piece.range.count >= 2 * kThreads;
  for (int k = threadIdx.x; gathers && k < 2 * size; k += kThreads) halves[k] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < piece.range.count; i += kThreads) {
    const int32_t row = given.order[piece.range.first + i], channel = given.statistics.channel(row);
    const Pair pair = given.statistics.pairs[row];
    for (int j = first; j < end; ++j) {
      const int place =
          (given.layout[j] - base + given.bins[int64_t{row} * given.stride + max(features[j], ~features[j])]) * width;
      const auto add = [&](int k, int32_t term) {
        gathers ? add_in_halves(halves + 2 * (place + k), term) : void(shared_add(slot + place + k, term));
      };
      add(0, pair.hessian), add(channel, pair.gradient);
      if (given.statistics.scoring.counts_rows) add(width - 1, 1);
    }
  }
  __syncthreads();
  for (int k = threadIdx.x; gathers && k < size; k += kThreads)
    if (const int64_t sum = uint64_t{halves[2 * k + 1]} << 32 | halves[2 * k]) shared_add(slot + k, sum);
}

/// A warp takes places for its rows from the two ends of a range, and `taken` counts them.
template <class Side>
__global__ void __launch_bounds__(kThreads) deal(const Piece* pieces, const Division* divisions, const int32_t* order,
                                                 int32_t* dealt, int32_t* taken, Side side) {
  const Piece piece = pieces[blockIdx.x];
  const Range whole = divisions[piece.owner].range;
  const int lane = threadIdx.x % 32;
  for (int i = threadIdx.x; i - lane < piece.range.count; i += kThreads) {
    const bool exists = i < piece.range.count;
    const int32_t row = !exists ? 0 : order ? order[piece.range.first + i] : piece.range.first + i;
    const bool goes_left = exists && side(divisions[piece.owner], row);
    const uint32_t lefts = __ballot_sync(~0u, goes_left), rights = __ballot_sync(~0u, exists && !goes_left);
    const int32_t own = lane < 2 ? atomicAdd(taken + 2 * piece.owner + lane, __popc(lane == 0 ? lefts : rights)) : 0;
    const int32_t place = __shfl_sync(~0u, own, !goes_left) + __popc((goes_left ? lefts : rights) & ((1u << lane) - 1));
    if (exists) dealt[whole.first + (goes_left ? place : whole.count - 1 - place)] = row;
  }
}

class DeviceRows : public Rows {
 public:
  DeviceRows(const Binned& binned, const Team* team) : binned_(binned), team_(team) {
    const Work work(binned.device());
    order_ = work.make({binned.rows}, Type::kInt32), spare_ = work.make({binned.rows}, Type::kInt32);
    std::vector<int32_t> sizes = binned.sizes;
    for (size_t f = 0; f < sizes.size(); ++f) sizes[f] *= binned.are_categorical[f] ? -1 : 1;
    signed_sizes_ = to_device(work, sizes).array;
  }

  std::vector<int64_t> start(const Statistics& statistics) override {
    const Work work(binned_.device());
    statistics_ = statistics;
    const int64_t count = dealt(work, {{{0, binned_.rows}}}, nullptr,
                                [=](const Division&, int32_t row) { return statistics.pairs[row].hessian != 0; })[0];
    const int64_t width = statistics.scoring.width(), rows = binned_.rows, threads = std::min<int64_t>(rows, 1 << 15);
    const auto [held, sums] = filled<int64_t>(work, width + 1, 0);
    libs::for_each(threads, work.context(), [=](int64_t thread) {
      int64_t hessian = 0, gradients[4] = {};
      for (int64_t row = thread; row < rows; row += threads) {
        const int channel = statistics.channel(row);
        const Pair pair = statistics.pairs[row];
        hessian += pair.hessian;
        for (int k = 0; k < 4; ++k) gradients[k] += channel == k + 1 ? pair.gradient : 0;
        if (channel > 4) shared_add(sums + channel, pair.gradient);
      }
      shared_add(sums, hessian);
      for (int k = 0; k < 4; ++k)
        if (gradients[k]) shared_add(sums + k + 1, gradients[k]);
    });
    std::vector<int64_t> found = to_vector(work, sums, width + 1);
    std::fill(found.begin() + 1 + statistics.scoring.outputs, found.end(), count);
    return found;
  }

  Findings search(const Batch& batch, const Layout& layout, int32_t slots, bool) override {
    const Work work(binned_.device());
    const Scoring scoring = statistics_.scoring;
    const int64_t width = scoring.width(), size = layout.back() * width, breadth = batch.breadth(),
                  count = batch.jobs.size();
    if (!histograms_.memory || histograms_.size() < slots * size)
      histograms_ = {}, histograms_ = work.make({slots * size}, Type::kInt64);
    int64_t* const histograms = work.write<int64_t>(histograms_);
    const auto [held_jobs, jobs] = to_device(work, batch.jobs);
    const auto [held_features, features] = to_device(work, batch.features);
    const auto [held_layout, offsets] = to_device(work, layout);
    const auto [held_totals, totals] = to_device(work, batch.totals);

    libs::for_each(count * size, work.context(), [=](int64_t i) {
      if (const Job& job = jobs[i / size]; job.sibling < 0) histograms[job.slot * size + i % size] = 0;
    });
    sum_all(work, batch, layout,
            {statistics_, work.read<uint8_t>(binned_.by_row), work.read<int32_t>(order_), features, offsets, nullptr,
             jobs, nullptr, histograms, binned_.features, static_cast<int32_t>(breadth)});
    if (std::ranges::any_of(batch.jobs, [](const Job& job) { return job.sibling >= 0; }))
      libs::for_each(count * size, work.context(), [=](int64_t i) {
        if (const Job& job = jobs[i / size]; job.sibling >= 0)
          histograms[job.slot * size + i % size] -= histograms[job.sibling * size + i % size];
      });

    const auto [held_splits, splits] = unset<Split>(work, count * (breadth + 1));
    const auto [held_sums, sums] = unset<int64_t>(work, count * (2 * breadth + 1) * width);
    libs::for_each(count * breadth, work.context(), [=, signed_size = work.read<int32_t>(signed_sizes_)](int64_t item) {
      const int64_t k = item / breadth;
      const int32_t feature = features[item], bins = feature < 0 ? 0 : signed_size[feature];
      Search search{scoring,
                    totals + k * width,
                    jobs[k].rows,
                    histograms + jobs[k].slot * size + offsets[item % breadth] * width,
                    bins < 0 ? -bins : bins,
                    sums + (count + 2 * item) * width,
                    sums + (count + 2 * item + 1) * width,
                    {.feature = feature}};
      if (feature >= 0) search.in_full(bins < 0);
      splits[count + item] = search.best;
    });
    libs::for_each(count, work.context(), [=](int64_t k) {
      const int64_t item = k * breadth + best_of(splits + count + k * breadth, breadth);
      splits[k] = splits[count + item];
      for (int64_t j = 0; j < width; ++j)
        sums[k * width + j] = splits[k].gain > -HUGE_VAL ? sums[(count + 2 * item + 1) * width + j] : 0;
    });
    return {to_vector(work, splits, count), to_vector(work, sums, count * width)};
  }

  std::vector<int64_t> divide(const std::vector<Division>& divisions) override {
    const Work work(binned_.device());
    return dealt(work, divisions, work.read<int32_t>(order_),
                 [bins = work.read<uint8_t>(binned_.by_column), rows = int64_t{binned_.rows}](const Division& division,
                                                                                              int32_t row) {
                   return division.goes_left.has(bins[division.feature * rows + row]);
                 });
  }

 private:
  static void cut_up(int32_t owner, Range range, int32_t length, std::vector<Piece>& pieces) {
    for (int32_t first = 0; first < range.count; first += length)
      pieces.push_back({owner, {range.first + first, std::min(length, range.count - first)}});
  }

  void sum_all(const Work& work, const Batch& batch, const Layout& layout, Summing summing) const {
    const int64_t width = statistics_.scoring.width(), size = layout.back() * width;
    std::vector<int32_t> groups{0};
    for (int32_t j = 0; j < summing.breadth; ++j)
      if (j + 1 == summing.breadth || (layout[j + 2] - layout[groups.back()]) * width > kSharedSums ||
          j + 1 - groups.back() == 32)
        groups.push_back(j + 1);
    summing.group_count = groups.size() - 1;
    int64_t all = 0;
    for (const Job& job : batch.jobs) all += job.sibling < 0 ? job.range.count : 0;
    const int32_t length =
        std::clamp<int64_t>(all * summing.group_count / (12 * work.context().device->processors), 2048, 1 << 16);
    std::vector<Piece> pieces;
    std::vector<int64_t*> slots;
    for (int32_t k = 0; const Job& job : batch.jobs) {
      if (job.sibling < 0) cut_up(k, job.range, length, pieces), slots.push_back(summing.histograms + job.slot * size);
      ++k;
    }
    const Held<Piece> held_pieces = to_device(work, pieces);
    const Held<int32_t> held_groups = to_device(work, groups);
    summing.pieces = held_pieces.data, summing.groups = held_groups.data;
    libs::launch(sum_pieces, {dim3(pieces.size() * summing.group_count), kThreads}, work.context(), summing);
    if (team_) team_->sum(work, slots, size);
  }

  template <class Side>
  std::vector<int64_t> dealt(const Work& work, const std::vector<Division>& divisions, const int32_t* from,
                             const Side& side) {
    constexpr int32_t kLength = 8 * kThreads;
    std::vector<Piece> list;
    for (int32_t k = 0; const Division& division : divisions) cut_up(k++, division.range, kLength, list);
    const auto [held_pieces, pieces] = to_device(work, list);
    const Held<Division> given = to_device(work, divisions);
    const auto [held_taken, taken] = filled<int32_t>(work, 2 * divisions.size(), 0);
    int32_t *const spare = work.write<int32_t>(spare_), *const order = work.write<int32_t>(order_);
    libs::launch(deal<Side>, {dim3(list.size()), kThreads}, work.context(), pieces, given.data, from, spare, taken,
                 side);
    libs::for_each(list.size() * kThreads, work.context(), [=](int64_t thread) {
      const Range range = pieces[thread / kThreads].range;
      for (int32_t i = range.first + thread % kThreads; i < range.first + range.count; i += kThreads)
        order[i] = spare[i];
    });
    const std::vector<int32_t> both = to_vector(work, taken, 2 * divisions.size());
    std::vector<int64_t> counts(divisions.size());
    for (size_t k = 0; k < counts.size(); ++k) counts[k] = both[2 * k];
    return counts;
  }

  const Binned& binned_;
  const Team* const team_;
  Statistics statistics_{};
  /// A categorical feature's size is negative.
  Array order_, spare_, signed_sizes_, histograms_;
};

}  // namespace

std::unique_ptr<Rows> rows_on_device(const Binned& binned, const Team* team) {
  return std::make_unique<DeviceRows>(binned, team);
}

}  // namespace sateen::analytics::boost
