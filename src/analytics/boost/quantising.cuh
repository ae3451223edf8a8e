// Derivatives as integers, whose sums are the same in any order.
#pragma once
#include "analytics/boost/rows.cuh"
#include "analytics/sharing.cuh"

namespace sateen::analytics::boost {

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

}  // namespace sateen::analytics::boost
