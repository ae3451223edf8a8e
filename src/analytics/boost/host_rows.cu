#include <bit>

#include "analytics/boost/rows.cuh"

namespace sateen::analytics::boost {
namespace {

/// A bin of a hessian and one gradient.
using Sums = int64_t __attribute__((vector_size(16), aligned(8)));

/// The bins that one task fills, which the second cache holds.
constexpr int32_t kBinsAtOnce = 1 << 14;

class HostRows : public Rows {
 public:
  HostRows(const Binned& binned, const Team* team, bool uses_workers)
      : binned_(binned),
        team_(team),
        workers_(uses_workers ? Work(binned.device()).context().device->processors : 1),
        order_(new int32_t[binned.rows]),
        spare_(new int32_t[binned.rows]) {}

  std::vector<int64_t> start(const Statistics& statistics) override {
    statistics_ = statistics;
    const int width = statistics.scoring.width();
    const std::vector<Piece> pieces = cut_up({{0, binned_.rows}}, 1);
    std::vector<int64_t> sums(width + 1), partial(pieces.size() * width), counts(pieces.size());
    each(pieces.size(), binned_.rows, [&](int64_t k) {
      const auto [first, count] = pieces[k].range;
      int32_t* to = spare_.get() + first;
      std::vector<int64_t> own(width);
      int64_t hessian = 0, gradient = 0;
      for (int32_t row = first; row < first + count; ++row) {
        const Pair pair = statistics.pairs[row];
        *to = row, to += pair.hessian != 0, hessian += pair.hessian, gradient += pair.gradient;
        if (statistics.classes) own[statistics.channel(row)] += pair.gradient;
      }
      own[0] = hessian, counts[k] = to - (spare_.get() + first);
      if (!statistics.classes) own[1] = gradient;
      if (statistics.scoring.counts_rows) own.back() = counts[k];
      std::ranges::copy(own, &partial[k * width]);
    });
    for (size_t k = 0; k < pieces.size(); ++k) {
      std::copy_n(spare_.get() + pieces[k].range.first, counts[k], order_.get() + sums[width]),
          sums[width] += counts[k];
      for (int j = 0; j < width; ++j) sums[j] += partial[k * width + j];
    }
    return sums;
  }

  Findings search(const Batch& batch, const Layout& layout, int32_t slots, bool subtracts) override {
    Findings found{std::vector<Split>(batch.jobs.size()), std::vector<int64_t>(batch.totals.size())};
    if (subtracts) {
      if (const int64_t needed = int64_t{slots} * layout.back(); needed > capacity_)
        histograms_.reset(new Sums[capacity_ = needed]);
      sum_all(batch, layout), search_slots(batch, layout, found);
    } else {
      for (size_t k = 0; k < batch.jobs.size(); ++k) search_directly(batch, k, found);
    }
    return found;
  }

  std::vector<int64_t> divide(const std::vector<Division>& divisions) override {
    std::vector<Range> ranges;
    int64_t all = 0;
    for (const Division& division : divisions) ranges.push_back(division.range), all += division.range.count;
    const std::vector<Piece> pieces = cut_up(ranges, 1);
    std::vector<int32_t> lefts(pieces.size());
    each(pieces.size(), all, [&](int64_t k) { lefts[k] = deal(divisions[pieces[k].owner], pieces[k].range); });
    std::vector<int64_t> counts(divisions.size());
    std::vector<std::pair<int32_t, int32_t>> before(pieces.size());
    for (size_t k = 0; k < pieces.size(); ++k) {
      int64_t& left = counts[pieces[k].owner];
      before[k] = {left, pieces[k].range.first - ranges[pieces[k].owner].first - left}, left += lefts[k];
    }
    each(pieces.size(), all / 4, [&](int64_t k) {
      const int32_t* const dealt = spare_.get() + pieces[k].range.first;
      int32_t* const to = order_.get() + ranges[pieces[k].owner].first;
      std::copy_n(dealt, lefts[k], to + before[k].first);
      std::reverse_copy(dealt + lefts[k], dealt + pieces[k].range.count,
                        to + counts[pieces[k].owner] + before[k].second);
    });
    return counts;
  }

 private:
  struct Piece {
    int32_t owner;
    Range range;
  };

  /// Each range gives at least one piece, and the workers get about two each.
  std::vector<Piece> cut_up(const std::vector<Range>& ranges, int64_t tasks_each) const {
    int64_t all = 0;
    for (const Range& range : ranges) all += range.count;
    const int64_t length = workers_ == 1 ? INT32_MAX : std::max<int64_t>(all * tasks_each / (2 * workers_), 2048);
    std::vector<Piece> pieces;
    for (int32_t owner = 0; const Range& range : ranges) {
      const int64_t count = std::max<int64_t>((range.count + length / 2) / length, 1);
      for (int64_t k = 0; k < count; ++k) {
        const int32_t first = range.count * k / count, end = range.count * (k + 1) / count;
        pieces.push_back({owner, {range.first + first, end - first}});
      }
      ++owner;
    }
    return pieces;
  }

  template <class Body>
  void each(int64_t count, int64_t cost, const Body& body) const {
    if (workers_ > 1 && count > 1 && cost > 1 << 13) return now_on_workers(Work(binned_.device()), count, body);
    for (int64_t k = 0; k < count; ++k) body(k);
  }

  const uint8_t* row(int64_t i) const {
    return reinterpret_cast<const uint8_t*>(binned_.by_row.data) + i * binned_.features;
  }
  const uint8_t* column(int64_t f) const {
    return reinterpret_cast<const uint8_t*>(binned_.by_column.data) + f * binned_.rows;
  }

  /// Into the spare rows: those that go left from the start, and the others backwards from the end.
  int32_t deal(const Division& division, Range range) const {
    const uint8_t* const bins = column(division.feature);
    const BinSet set = division.goes_left;
    const int32_t* const rows = order_.get() + range.first;
    int32_t *const first = spare_.get() + range.first, *left = first, *right = first + range.count;
    for (int32_t i = 0; i < range.count; ++i) {
      if (i + 32 < range.count) prefetch(bins + rows[i + 32]);
      const int32_t own = rows[i];
      const bool goes_left = set.has(bins[own]);
      *left = right[-1] = own, left += goes_left, right -= !goes_left;
    }
    return left - first;
  }

  template <class Column>
  void sum_piece(Range range, Sums* histogram, const int32_t* offsets, int count, const Column& column_of) const {
    const int32_t* const rows = order_.get() + range.first;
    const Pair* const pairs = statistics_.pairs;
    const uint8_t* const first_row = row(0);
    const int64_t stride = binned_.features, first = column_of(0), last = column_of(count - 1);
    for (int32_t i = 0; i < range.count; ++i) {
      if (i + 12 < range.count) {
        const uint8_t* const ahead = first_row + rows[i + 12] * stride;
        prefetch(ahead + first), prefetch(ahead + last), prefetch(pairs + rows[i + 12]);
      }
      const uint8_t* const bins = first_row + rows[i] * stride;
      const Sums own = {pairs[rows[i]].hessian, pairs[rows[i]].gradient};
#pragma unroll 4
      for (int j = 0; j < count; ++j) histogram[static_cast<uint32_t>(offsets[j] + bins[column_of(j)])] += own;
    }
  }

  /// Fills the slots of the jobs that have no sibling to subtract.
  void sum_all(const Batch& batch, const Layout& layout) {
    const int64_t breadth = batch.breadth(), size = layout.back();
    std::vector<int32_t> features(breadth), blocks{0};
    for (int32_t j = 0; j < breadth; ++j) {
      features[j] = std::max(batch.features[j], ~batch.features[j]);
      if (j + 1 == breadth || layout[j + 2] - layout[blocks.back()] > kBinsAtOnce) blocks.push_back(j + 1);
    }
    std::vector<Range> ranges;
    std::vector<int64_t*> slots;
    int64_t all = 0;
    for (const Job& job : batch.jobs)
      if (job.sibling < 0)
        ranges.push_back(job.range), slots.push_back(reinterpret_cast<int64_t*>(&histograms_[job.slot * size])),
            all += job.range.count;
    const int64_t block_count = blocks.size() - 1;
    const std::vector<Piece> pieces = cut_up(ranges, block_count);
    // A job's first piece goes into its slot, and the others are added to that.
    extra_.resize(std::max(extra_.size(), (pieces.size() - ranges.size()) * size * 2));
    const auto histogram_of = [&](int64_t k) {
      const int32_t owner = pieces[k].owner;
      return reinterpret_cast<Sums*>(k == 0 || pieces[k - 1].owner != owner ? slots[owner]
                                                                            : &extra_[(k - owner - 1) * size * 2]);
    };
    each(pieces.size() * block_count, all * breadth / 4, [&](int64_t task) {
      const int32_t k = task / block_count, first = blocks[task % block_count], end = blocks[task % block_count + 1];
      Sums* const histogram = histogram_of(k);
      std::fill(histogram + layout[first], histogram + layout[end], Sums{});
      if (features[end - 1] - features[first] == end - 1 - first)
        sum_piece(pieces[k].range, histogram, &layout[first], end - first,
                  [base = int64_t{features[first]}](int64_t j) { return base + j; });
      else
        sum_piece(pieces[k].range, histogram, &layout[first], end - first,
                  [list = &features[first]](int64_t j) { return list[j]; });
    });
    each(workers_, (pieces.size() - ranges.size()) * size, [&](int64_t part) {
      for (size_t k = 1; k < pieces.size(); ++k) {
        if (pieces[k - 1].owner != pieces[k].owner) continue;
        Sums *const to = reinterpret_cast<Sums*>(slots[pieces[k].owner]), *const from = histogram_of(k);
        for (int64_t bin = size * part / workers_; bin < size * (part + 1) / workers_; ++bin) to[bin] += from[bin];
      }
    });
    if (team_) team_->sum(Work(binned_.device()), slots, 2 * size);
  }

  void search_slots(const Batch& batch, const Layout& layout, Findings& found) const {
    const int64_t breadth = batch.breadth(), size = layout.back(), count = batch.features.size(),
                  parts = std::min(count, 4 * workers_);
    std::vector<Split> splits(count);
    std::vector<int64_t> left_sums(2 * count);
    each(parts, batch.jobs.size() * size * 4, [&](int64_t part) {
      const Scoring scoring{statistics_.scoring.rules, statistics_.scoring.hessian_unit,
                            statistics_.scoring.gradient_unit};
      for (int64_t item = count * part / parts; item < count * (part + 1) / parts; ++item) {
        const int64_t k = item / breadth, j = item % breadth;
        const Job& job = batch.jobs[k];
        Sums* const histogram = &histograms_[job.slot * size + layout[j]];
        const int bins = layout[j + 1] - layout[j], feature = batch.features[item];
        for (int bin = 0; job.sibling >= 0 && bin < bins; ++bin)
          histogram[bin] -= histograms_[job.sibling * size + layout[j] + bin];
        if (feature < 0) continue;
        int64_t left[2], best_left[2] = {};
        const int64_t totals[] = {batch.totals[2 * k], batch.totals[2 * k + 1]};
        Search search{scoring, totals, job.rows,  reinterpret_cast<int64_t*>(histogram),
                      bins,    left,   best_left, {.feature = feature}};
        search.in_full(binned_.are_categorical[feature]);
        splits[item] = search.best, std::copy_n(best_left, 2, &left_sums[2 * item]);
      }
    });
    for (size_t k = 0; k < batch.jobs.size(); ++k) {
      const int64_t best = k * breadth + best_of(&splits[k * breadth], breadth);
      found.splits[k] = splits[best], std::copy_n(&left_sums[2 * best], 2, &found.left_sums[2 * k]);
    }
  }

  /// Most of a deep tree's nodes have a few rows, so only the bins that they touch are searched and cleared.
  void search_directly(const Batch& batch, int64_t k, Findings& found) {
    const Scoring scoring = statistics_.scoring;
    const int64_t width = scoring.width(), breadth = batch.breadth(), count = batch.jobs[k].range.count;
    const bool is_sparse = count * 64 < binned_.rows;
    const int64_t stride = is_sparse ? binned_.features : 1;
    extra_.resize((kBins + 2) * width), terms_.resize(std::max<size_t>(terms_.size(), count));
    const int32_t* const rows = order_.get() + batch.jobs[k].range.first;
    for (int64_t i = 0; i < count; ++i) {
      terms_[i] = {statistics_.pairs[rows[i]], rows[i], statistics_.channel(rows[i])};
      if (is_sparse) prefetch(row(rows[i]));
    }
    int64_t* const histogram = extra_.data();
    for (const int32_t feature : std::span(&batch.features[k * breadth], breadth)) {
      const uint8_t* const bins = is_sparse ? row(0) + feature : column(feature);
      const auto add = [&](const Term& term) {
        const int bin = bins[term.row * stride];
        int64_t* const sums = histogram + bin * width;
        sums[0] += term.pair.hessian, sums[term.channel] += term.pair.gradient;
        if (scoring.counts_rows) ++sums[width - 1];
        return bin;
      };
      BinSet touched{};
      if (count < kBins) {
        for (const Term& term : std::span(terms_.data(), count)) touched.add(add(term));
      } else {
        for (const Term& term : std::span(terms_.data(), count)) add(term);
        for (int bin = 0; bin < binned_.sizes[feature]; ++bin)
          if (histogram[bin * width]) touched.add(bin);
      }
      uint8_t met[kBins];
      int16_t next[kBins];
      int distinct = 0, last = 0;
      for (int word = 0; word < kBins / 64; ++word)
        for (uint64_t bits = touched.words[word]; bits; bits &= bits - 1)
          met[distinct++] = 64 * word + std::countr_zero(bits);
      for (const int bin : std::span(met, distinct)) next[last] = bin, last = bin;
      next[last] = kBins;
      if (distinct > 1) {
        Search search{scoring,
                      &batch.totals[k * width],
                      count,
                      histogram,
                      binned_.sizes[feature],
                      histogram + kBins * width,
                      &found.left_sums[k * width],
                      {.gain = found.splits[k].gain, .feature = feature}};
        search.among_numbers([&](int bin) { return next[bin]; });
        if (search.best.bin != 0) found.splits[k] = search.best;
      }
      for (const int bin : std::span(met, distinct)) {
        histogram[bin * width] = histogram[bin * width + 1] = histogram[bin * width + width - 1] = 0;
        if (width > 3) std::fill_n(histogram + bin * width, width, 0);
      }
    }
  }

  struct Term {
    Pair pair;
    int32_t row, channel;
  };

  const Binned& binned_;
  const Team* const team_;
  const int64_t workers_;
  Statistics statistics_{};
  std::unique_ptr<int32_t[]> order_, spare_;
  std::unique_ptr<Sums[]> histograms_;
  int64_t capacity_ = 0;
  std::vector<int64_t> extra_;
  std::vector<Term> terms_;
};

}  // namespace

std::unique_ptr<Rows> rows_on_host(const Binned& binned, const Team* team, bool uses_workers) {
  return std::make_unique<HostRows>(binned, team, uses_workers);
}

}  // namespace sateen::analytics::boost
