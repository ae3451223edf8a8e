#include <functional>

#include "analytics/boost/warp_search.cuh"

namespace sateen::analytics::boost {
namespace {

constexpr int kThreads = libs::kBlock, kSharedSums = 4096;

/// A block's share of a job's or a division's rows.
struct Piece {
  int32_t owner;
  Range range;
};

/// Several lists that go to the device in one copy, since each copy costs as much as a small node's kernels.
class Parcel {
 public:
  /// `address` is set when they are sent.
  template <class T>
  void add(const std::vector<T>& list, const T*& address) {
    const size_t first = words_.size();
    words_.resize(first + libs::divide_up(list.size() * sizeof(T), sizeof(int64_t)));
    std::ranges::copy(std::as_bytes(std::span(list)), reinterpret_cast<std::byte*>(words_.data() + first));
    setters_.emplace_back([first, &address](const int64_t* all) { address = reinterpret_cast<const T*>(all + first); });
  }
  void send(const Work& work) {
    sent_ = to_device(work, words_);
    for (const auto& set : setters_) set(sent_.data);
  }

 private:
  std::vector<int64_t> words_;
  std::vector<std::function<void(const int64_t*)>> setters_;
  Held<int64_t> sent_;
};

struct Summing : Histograms {
  const int32_t* groups;
  const Piece* pieces;
  int32_t group_count;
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

  Findings search(const Batch& batch, const Layout& layout, int32_t slots, bool subtracts) override {
    const Work work(binned_.device());
    const int64_t width = statistics_.scoring.width(), size = layout.back() * width, breadth = batch.breadth(),
                  count = batch.jobs.size();
    const bool are_copied = width <= kWidestCopied;
    std::vector<Job> jobs = batch.jobs;
    // Most of a deep tree's nodes have a few rows, and need no slot.
    if (!subtracts && are_copied) {
      slots = 0;
      for (Job& job : jobs) job.slot = job.range.count <= kMostRowsWithoutSlot ? -1 : slots++;
    }
    if (histograms_.size() < slots * size || !histograms_.memory)
      histograms_ = {}, histograms_ = work.make({std::max<int64_t>(slots * size, 1)}, Type::kInt64);

    Summing summing{{.statistics = statistics_,
                     .bins = work.read<uint8_t>(binned_.by_row),
                     .order = work.read<int32_t>(order_),
                     .histograms = work.write<int64_t>(histograms_),
                     .stride = binned_.features,
                     .breadth = static_cast<int32_t>(breadth)}};
    std::vector<int32_t> summed;
    for (const Job& job : jobs)
      if (job.is_summed()) summed.push_back(job.slot);
    const std::vector<int32_t> groups = groups_of(layout);
    summing.group_count = groups.size() - 1;
    const std::vector<Piece> pieces = pieces_of(jobs, summing.group_count, work.context().device->processors);
    const int32_t* fresh = nullptr;
    const int64_t* totals = nullptr;
    Parcel parcel;
    parcel.add(jobs, summing.jobs), parcel.add(batch.features, summing.features), parcel.add(layout, summing.layout);
    parcel.add(groups, summing.groups), parcel.add(pieces, summing.pieces);
    parcel.add(summed, fresh), parcel.add(batch.totals, totals), parcel.send(work);

    libs::for_each(summed.size() * size, work.context(),
                   [=, all = summing.histograms](int64_t i) { all[fresh[i / size] * size + i % size] = 0; });
    libs::launch(sum_pieces, {dim3(pieces.size() * summing.group_count), kThreads}, work.context(), summing);
    if (team_) {
      std::vector<int64_t*> places;
      for (const int32_t slot : summed) places.push_back(summing.histograms + slot * size);
      team_->sum(work, places, size);
    }

    const auto [held_splits, splits] = unset<Split>(work, count * breadth);
    const auto [held_sums, sums] = unset<int64_t>(work, count * breadth * width);
    const int warps = are_copied ? std::min<int64_t>(kMostSearchers, kWidestCopied / width) : kMostSearchers;
    libs::launch(search_features,
                 {dim3(libs::divide_up(count * breadth, warps)), dim3(32 * warps),
                  are_copied ? warps * kBins * width * sizeof(int64_t) : 0},
                 work.context(),
                 Searching{summing, work.read<int32_t>(signed_sizes_), totals, count * breadth, splits, sums});
    return best_of_each(work, count, breadth, splits, sums);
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

  /// Where each group of features begins, such that shared memory holds a group's sums.
  std::vector<int32_t> groups_of(const Layout& layout) const {
    const int64_t width = statistics_.scoring.width(), breadth = layout.size() - 1;
    std::vector<int32_t> groups{0};
    for (int32_t j = 0; j < breadth; ++j)
      if (j + 1 == breadth || (layout[j + 2] - layout[groups.back()]) * width > kSharedSums ||
          j + 1 - groups.back() == 32)
        groups.push_back(j + 1);
    return groups;
  }

  static std::vector<Piece> pieces_of(const std::vector<Job>& jobs, int64_t groups, int processors) {
    int64_t all = 0;
    for (const Job& job : jobs) all += job.is_summed() ? job.range.count : 0;
    const int32_t length = std::clamp<int64_t>(all * groups / (12 * processors), 1024, 1 << 16);
    std::vector<Piece> pieces;
    for (int32_t k = 0; k < std::ssize(jobs); ++k)
      if (jobs[k].is_summed()) cut_up(k, jobs[k].range, length, pieces);
    return pieces;
  }

  Findings best_of_each(const Work& work, int64_t count, int64_t breadth, const Split* splits,
                        const int64_t* sums) const {
    constexpr int64_t kWords = sizeof(Split) / sizeof(int64_t);
    const int64_t width = statistics_.scoring.width();
    const auto [held, words] = unset<int64_t>(work, count * (kWords + width));
    libs::for_each(count, work.context(), [=](int64_t k) {
      const int64_t item = k * breadth + best_of(splits + k * breadth, breadth);
      reinterpret_cast<Split*>(words)[k] = splits[item];
      for (int64_t j = 0; j < width; ++j)
        words[count * kWords + k * width + j] = splits[item].gain > -HUGE_VAL ? sums[item * width + j] : 0;
    });
    const std::vector<int64_t> all = to_vector(work, words, held.size());
    Findings found{std::vector<Split>(count), {all.begin() + count * kWords, all.end()}};
    std::memcpy(static_cast<void*>(found.splits.data()), all.data(), count * sizeof(Split));
    return found;
  }

  template <class Side>
  std::vector<int64_t> dealt(const Work& work, const std::vector<Division>& divisions, const int32_t* from,
                             const Side& side) {
    constexpr int32_t kLength = 8 * kThreads;
    std::vector<Piece> list;
    for (int32_t k = 0; const Division& division : divisions) cut_up(k++, division.range, kLength, list);
    const Piece* pieces = nullptr;
    const Division* given = nullptr;
    const int32_t* taken = nullptr;
    Parcel parcel;
    parcel.add(list, pieces), parcel.add(divisions, given);
    parcel.add(std::vector<int32_t>(2 * divisions.size()), taken), parcel.send(work);
    int32_t *const spare = work.write<int32_t>(spare_), *const order = work.write<int32_t>(order_);
    libs::launch(deal<Side>, {dim3(list.size()), kThreads}, work.context(), pieces, given, from, spare,
                 const_cast<int32_t*>(taken), side);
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
