// The best split of one feature's histogram.
//
// Gradients are integers, so their sums are the same in any order, and no product below is fused with a sum. So every
// device finds the same split.
#pragma once
#include "analytics/boost/bins.h"
#include "analytics/boost/elementary.cuh"
#include "analytics/boost/tree.h"

namespace sateen::analytics::boost {

/// A row's, in units. It takes no part in a tree if its hessian is 0.
struct alignas(8) Pair {
  int32_t hessian, gradient;
};

struct BinSet {
  uint64_t words[kBins / 64];

  SATEEN_ANYWHERE bool has(int bin) const { return words[bin >> 6] >> (bin & 63) & 1; }
  SATEEN_ANYWHERE void add(int bin) { words[bin >> 6] |= uint64_t{1} << (bin & 63); }
};

struct Split {
  double gain = -HUGE_VAL;
  int32_t feature = -1;
  /// Of numbers, the last that goes left.
  int32_t bin = 0;
  BinSet goes_left{};
};

/// A bin's or a node's sums are the hessian, a gradient for each output, and then the rows, if those are counted.
struct Scoring {
  Rules rules;
  double hessian_unit, gradient_unit;
  int32_t outputs = 1;
  bool counts_rows = false;

  SATEEN_ANYWHERE int width() const { return 1 + outputs + counts_rows; }

  SATEEN_ANYWHERE double shrunk(double gradient) const {
    return gradient > rules.l1 ? gradient - rules.l1 : gradient < -rules.l1 ? gradient + rules.l1 : 0;
  }
  SATEEN_ANYWHERE double step(int64_t hessian, int64_t gradient, double l2) const {
    const double free =
        -shrunk(static_cast<double>(gradient) * gradient_unit) / (static_cast<double>(hessian) * hessian_unit + l2);
    return rules.max_step > 0 && std::fabs(free) > rules.max_step ? std::copysign(rules.max_step, free) : free;
  }
  /// Twice what the step takes off the loss.
  SATEEN_ANYWHERE double merit(int64_t hessian, int64_t gradient, double l2) const {
    const double g = shrunk(static_cast<double>(gradient) * gradient_unit),
                 h = static_cast<double>(hessian) * hessian_unit + l2;
    if (rules.max_step == 0) return g * g / h;
    const double taken = step(hessian, gradient, l2);
    return -taken * (2 * g + h * taken);
  }
};

/// One node and one feature.
struct Search {
  const Scoring& scoring;
  const int64_t* totals;
  int64_t rows;
  const int64_t* histogram;
  int size;
  /// Two rows of sums: scratch, and then what the best split sends left.
  int64_t *left, *best_left;
  Split best;

  /// `next(bin)` is the first bin after it that is not empty, or at least `size`.
  template <class Next>
  SATEEN_ANYWHERE void among_numbers(const Next& next) {
    prepare(scoring.rules.l2, scoring.rules.min_leaf_rows);
    const bool has_missing = histogram[0] != 0;
    bool missing_goes_left = false;
    for (int pass = 0; pass <= has_missing; ++pass) {
      clear();
      if (pass == 1) take(0);
      for (int bin = next(0), after; bin < size; bin = after) {
        take(bin), after = next(bin);
        if (improves()) best.bin = last_to_go_left(bin, after), missing_goes_left = pass == 1;
      }
    }
    if (best.bin != 0) send_left(missing_goes_left, best_left[0]);
  }

  /// The empty bins between two are shared out.
  SATEEN_ANYWHERE int last_to_go_left(int bin, int after) const {
    return after < size ? (bin + after - 1) / 2 : size - 1;
  }

  /// Sends the bins up to the best one.
  SATEEN_ANYWHERE void send_left(bool missing_goes_left, int64_t left_hessian) {
    for (int k = 0; k < kBins / 64; ++k)
      best.goes_left.words[k] = best.bin >= 64 * k + 63 ? ~uint64_t{0}
                                : best.bin < 64 * k     ? 0
                                                        : (uint64_t{2} << (best.bin & 63)) - 1;
    // Where none was missing, those to come follow the most.
    if (histogram[0] != 0 ? !missing_goes_left : 2 * left_hessian <= totals[0]) best.goes_left.words[0] ^= 1;
  }

  /// What is missing goes right, with the categories that have fewer rows than the smoothing.
  SATEEN_ANYWHERE void among_categories() {
    const Rules& rules = scoring.rules;
    if (size - 1 <= rules.max_one_hot) {
      prepare(rules.l2, rules.min_leaf_rows);
      for (int bin = 1; bin < size; ++bin)
        if (clear(), take(bin), improves()) best.goes_left = {}, best.goes_left.add(bin);
      return;
    }
    uint8_t order[kBins];
    float ratios[kBins];
    int count = 0;
    for (int bin = 1; bin < size; ++bin) {
      const auto hessian = static_cast<double>(histogram[2 * bin]);
      if (hessian * static_cast<double>(rows) < rules.category_smoothing * static_cast<double>(totals[0])) continue;
      // One that is too light to be a leaf says nothing, and goes in the middle.
      const auto ratio =
          hessian == 0 || hessian * scoring.hessian_unit < rules.min_hessian
              ? 0
              : static_cast<float>(static_cast<double>(histogram[2 * bin + 1]) * scoring.gradient_unit /
                                   (hessian * scoring.hessian_unit + rules.category_smoothing + rules.l2));
      int place = count++;
      for (; place > 0 && ratios[place - 1] > ratio; --place)
        ratios[place] = ratios[place - 1], order[place] = order[place - 1];
      ratios[place] = ratio, order[place] = bin;
    }
    prepare(rules.l2 + rules.category_l2,
            rules.min_category_rows > rules.min_leaf_rows ? rules.min_category_rows : rules.min_leaf_rows);
    for (int pass = 0; pass < 2; ++pass) {
      BinSet taken{};
      clear();
      for (int k = 0; k < count && k < rules.max_members; ++k) {
        const int bin = order[pass == 0 ? k : count - 1 - k];
        if (take(bin), taken.add(bin), improves()) best.goes_left = taken;
      }
    }
  }

  SATEEN_ANYWHERE void in_full(bool is_categorical) {
    if (is_categorical) return among_categories();
    among_numbers([this](int bin) {
      do ++bin;
      while (bin < size && histogram[bin * scoring.width()] == 0);
      return bin;
    });
  }

  // What `prepare` works out.
  double l2, merit_before;
  int64_t least_hessian, least_rows;

  SATEEN_ANYWHERE void prepare(double given_l2, int64_t min_rows) {
    double least = scoring.rules.min_hessian / scoring.hessian_unit;
    if (!scoring.counts_rows && min_rows > 1)
      least = std::fmax(
          least, (static_cast<double>(min_rows) - 0.5) * static_cast<double>(totals[0]) / static_cast<double>(rows));
    l2 = given_l2, least_rows = min_rows,
    least_hessian = static_cast<int64_t>(std::fmin(std::fmax(std::ceil(least), 1.0), 0x1p62));
    merit_before = scoring.rules.criterion == Criterion::kNewton ? scoring.merit(totals[0], totals[1], scoring.rules.l2)
                   : scoring.rules.criterion == Criterion::kEntropy ? order_of([&](int k) { return totals[k]; })
                                                                    : 0;
  }

  /// Of the split that sends `sums(k)` left. It is -HUGE_VAL if the rules forbid that.
  template <class Sums>
  SATEEN_ANYWHERE double gain_of(const Sums& sums) const {
    const int last = scoring.width() - 1;
    const int64_t hessian = sums(0);
    if (hessian < least_hessian || totals[0] - hessian < least_hessian) return -HUGE_VAL;
    if (scoring.counts_rows && (sums(last) < least_rows || totals[last] - sums(last) < least_rows)) return -HUGE_VAL;
    if (scoring.rules.criterion == Criterion::kNewton)
      return scoring.merit(hessian, sums(1), l2) + scoring.merit(totals[0] - hessian, totals[1] - sums(1), l2) -
             merit_before;
    if (scoring.rules.criterion == Criterion::kEntropy)
      return order_of(sums) + order_of([&](int k) { return totals[k] - sums(k); }) - merit_before;
    const auto near = static_cast<double>(hessian), far = static_cast<double>(totals[0] - hessian);
    double squares = 0;
    for (int k = 1; k <= scoring.outputs; ++k) {
      const double apart = static_cast<double>(sums(k)) * far - static_cast<double>(totals[k] - sums(k)) * near;
      squares += apart * apart;
    }
    return squares * (scoring.gradient_unit * scoring.gradient_unit) /
           (near * far * (near + far) * scoring.hessian_unit);
  }

 private:
  SATEEN_ANYWHERE void clear() {
    for (int k = 0; k < scoring.width(); ++k) left[k] = 0;
  }
  SATEEN_ANYWHERE void take(int bin) {
    const int width = scoring.width();
    left[0] += histogram[bin * width], left[1] += histogram[bin * width + 1];
    for (int k = 2; k < width; ++k) left[k] += histogram[bin * width + k];
  }

  /// The weight times the entropy in bits, negated.
  template <class Sums>
  SATEEN_ANYWHERE double order_of(const Sums& sums) const {
    double found = 0;
    for (int k = 1; k <= scoring.outputs; ++k)
      if (sums(k) > 0)
        found += static_cast<double>(sums(k)) *
                 binary_logarithm(static_cast<double>(sums(k)) / static_cast<double>(sums(0)));
    return found * scoring.hessian_unit;
  }

  SATEEN_ANYWHERE bool improves() {
    const double found = gain_of([this](int k) { return left[k]; });
    if (!(found > best.gain)) return false;
    best.gain = found;
    for (int k = 0; k < scoring.width(); ++k) best_left[k] = left[k];
    return true;
  }
};

}  // namespace sateen::analytics::boost
