#include "analytics/boost/bins.h"

#include <cfloat>

#include "analytics/items.cuh"
#include "libs/array/reductions.h"
#include "libs/array/sorting.h"

namespace sateen::analytics::boost {
namespace {

SATEEN_ANYWHERE double between(double low, double high) {
  const double middle = low / 2 + high / 2;
  return low == -HUGE_VAL ? -DBL_MAX : middle >= low && middle < high ? middle : low;
}

template <class T>
void fill_bins(const Work& work, const T* x, const double* cuts, const uint8_t* is_categorical, const Binned& binned) {
  const int64_t rows = binned.rows, features = binned.features;
  uint8_t *const by_row = work.write<uint8_t>(binned.by_row), *const by_column = work.write<uint8_t>(binned.by_column);
  // The host takes a feature of many rows at once, and so has many searches under way, in cuts that a cache holds.
  const auto fill_runs = [&]<int kRun>() {
    each_row(
        work, libs::divide_up(rows, kRun),
        [=](int64_t run) {
          const int64_t first = run * kRun, count = rows - first < kRun ? rows - first : kRun;
          for (int64_t f = 0; f < features; ++f) {
            const double* const cut = cuts + f * kBins;
            double values[kRun];
            int below[kRun] = {};
            for (int k = 0; k < count; ++k) values[k] = x[(first + k) * features + f];
            for (int step = kBins / 2; step > 0; step /= 2)
              for (int k = 0; k < count; ++k) below[k] += (cut[below[k] + step - 1] < values[k]) * step;
            for (int k = 0; k < count; ++k) {
              const bool has_bin =
                  is_categorical[f] ? values[k] == cut[below[k]] && values[k] < HUGE_VAL : values[k] == values[k];
              by_row[(first + k) * features + f] = by_column[f * rows + first + k] = has_bin ? below[k] + 1 : 0;
            }
          }
        },
        kRun * features);
  };
  host_computes(work) ? fill_runs.template operator()<64>() : fill_runs.template operator()<1>();
}

/// `values` has `count` sorted ones for each feature, with NaN last, and `mass(i)` is an integer.
template <class Mass>
void cut_evenly(const Work& work, const double* values, int64_t features, int64_t count, const Mass& mass, int most,
                double* cuts) {
  const int64_t size = features * count;
  const Array held_masses = starts_of(work, size, [=](int64_t i) { return values[i] == values[i] ? mass(i) : 0; });
  const Array held_runs = starts_of(work, size, [=](int64_t i) {
    return values[i] == values[i] && (i == 0 || values[i] != values[i - 1] || i % count == 0);
  });
  const int64_t *const masses = work.read<int64_t>(held_masses), *const runs = work.read<int64_t>(held_runs);
  // Where each run of equal values begins.
  const auto [held_firsts, firsts] = unset<int64_t>(work, size + 1);
  each_row(work, size + 1, [=](int64_t i) {
    if (i == size || runs[i + 1] > runs[i]) firsts[runs[i]] = i;
  });
  each_row(
      work, features,
      [=](int64_t f) {
        const auto before = [&](int64_t run) { return masses[firsts[run]]; };
        const int64_t end = runs[(f + 1) * count];
        // A bin ends once it has its share of what is left, or before a value that is a share by itself.
        for (int64_t made = 0, first = runs[f * count]; made + 1 < most && first < end; ++made) {
          const int64_t taken = before(first), twice_share = 2 * (before(end) - taken) / (most - made);
          int64_t next = first + 1;
          for (int64_t high = end; next < high;) {
            const int64_t run = (next + high) / 2;
            if (end - run < most - made || before(run) + before(run + 1) - 2 * taken > twice_share)
              high = run;
            else
              next = run + 1;
          }
          if ((first = next) < end) cuts[f * kBins + made] = between(values[firsts[next] - 1], values[firsts[next]]);
        }
      },
      16 * kBins);
}

}  // namespace

Array find_cuts(const Array& sample, const std::optional<Array>& weights, int most) {
  const Work work(sample.device());
  if (sample.rank() != 2 || most < 2 || most >= kBins)
    fail(Cause::kValue, "cuts need a matrix, and from 2 to 255 bins");
  const int64_t features = sample.shape[0], count = sample.shape[1];
  const Array held_order = weights ? libs::array::dense(argsort(sample, 1, false)) : Array{},
              sorted = libs::array::dense(sort(sample, 1, false));
  const double* const values = elements_of<double>(work, sorted, "the sample");
  const double* const weight = weights ? elements_of<double>(work, *weights, "the weights", count) : nullptr;
  // Weights become whole numbers, whose running sum is the same on every device.
  const double heaviest = weight && count ? item_of(extreme(libs::array::Reduction::kMaximum, *weights, {})).real : 1;
  const double scale = std::ldexp(1, 29 - std::ilogb(std::max(heaviest, 1e-290)));
  const int64_t* const order = work.read<int64_t>(held_order);
  const auto [held, cuts] = filled<double>(work, features * kBins, HUGE_VAL);
  const int64_t at_once = std::max<int64_t>((host_computes(work) ? 1 << 18 : 1 << 24) / (count + 1), 1);
  for (int64_t first = 0; first < features; first += at_once)
    cut_evenly(
        work, values + first * count, std::min(at_once, features - first), count,
        [=](int64_t i) {
          return weight ? static_cast<int64_t>(std::ceil(weight[order[first * count + i]] * scale)) : 1;
        },
        most, cuts + first * kBins);
  return reshape(held, {features, kBins});
}

Binned::Binned(const Array& x, const Array& given_cuts, std::vector<bool> categorical)
    : are_categorical(std::move(categorical)) {
  const Work work(x.device());
  if (x.rank() != 2 || x.shape[1] != std::ssize(are_categorical))
    fail(Cause::kValue, "the matrix must have {} columns", are_categorical.size());
  if (x.shape[0] > INT32_MAX - (1 << 16) || x.shape[1] >= 1 << 22)
    fail(Cause::kValue, "a device grows trees on up to 2147418111 rows and 4194303 features, not {} and {}", x.shape[0],
         x.shape[1]);
  rows = x.shape[0], features = x.shape[1];
  const double* const cut = elements_of<double>(work, given_cuts, "the cuts", int64_t{features} * kBins);
  cuts = to_vector(work, cut, given_cuts.size());
  for (auto first = cuts.begin(); first != cuts.end(); first += kBins) {
    const int64_t count = std::find(first, first + kBins, HUGE_VAL) - first;
    sizes.push_back(count + (are_categorical[sizes.size()] ? 1 : 2));
    if (sizes.back() > kBins || !std::is_sorted(first, first + kBins))
      fail(Cause::kValue, "the cuts are too many, or out of order");
  }
  by_row = work.make({rows, features}, Type::kUint8), by_column = work.make({features, rows}, Type::kUint8);
  const auto [held, is_categorical] =
      to_device(work, std::vector<uint8_t>(are_categorical.begin(), are_categorical.end()));
  if (x.type == Type::kFloat32)
    fill_bins(work, elements_of<float>(work, x, "the matrix"), cut, is_categorical, *this);
  else
    fill_bins(work, elements_of<double>(work, x, "the matrix"), cut, is_categorical, *this);
}

}  // namespace sateen::analytics::boost
