#include "libs/blas/batched/lu.h"

#include "libs/blas/batched/lapack.h"
#include "libs/blas/batched/look_ahead.h"
#include "libs/blas/batched/matrices.h"
#include "libs/blas/batched/panels.h"
#include "libs/blas/batched/tuning.h"
#include "libs/blas/level3.h"

namespace sateen::libs::blas {
namespace {

using enum Operation;

template <class T>
void getrf_on_host(Batch<T> a, Indices pivots, Indices info, const Context& context) {
  const Buffer<int> narrow(std::min(a.rows, a.columns), context);
  for_each_on_host(a.count, info, context, [=, found = narrow.data(), steps = narrow.size()](int64_t which) {
    const int zero = lapack<T>(Routine::getrf, a.rows, a.columns, a[which].data, a.stride, found);
    for (int64_t i = 0; i < steps; ++i) pivots.set(which, i, found[i]);
    return zero;
  });
}

template <class T>
void swap_rows_on_host(Batch<T> a, Indices pivots, bool backwards, const Context& context) {
  for_each_on_host(a.count, {}, context, [=](int64_t which) {
    for (int64_t j = 0; j < a.columns; ++j)
      for (int64_t step = 0; step < a.rows; ++step) {
        const int64_t i = backwards ? a.rows - 1 - step : step, partner = pivots.get(which, i) - 1;
        if (partner >= 0 && partner < a.rows) std::swap(a[which](i, j), a[which](partner, j));
      }
    return 0;
  });
}

/// Takes a factored panel out of the `target` columns, whose rows have been swapped.
template <class T>
void eliminate(const Batch<T>& a, Columns panel, Columns target, const Context& context) {
  if (target.count == 0) return;
  const Batch<T> top = a.block(panel.first, target.first, panel.count, target.count);
  trsm<T>(Side::kLeft, Triangle::kLower, kNone, Diagonal::kUnit, 1,
          a.block(panel.first, panel.first, panel.count, panel.count), top, context);
  if (const int64_t below = a.rows - panel.end(); below > 0)
    gemm<T>(kNone, kNone, -1, a.block(panel.end(), panel.first, below, panel.count), top, 1,
            a.block(panel.end(), target.first, below, target.count), context);
}

}  // namespace

template <class T>
void getrf(Given<Batch<T>> a, Indices pivots, Indices info, const Context& context) {
  if (is_empty(a)) return clear(info, a.count, context);
  if (pivots && goes_to_lapack(context, a.columns, a.stride)) return getrf_on_host(a, pivots, info, context);
  const Blocking blocking = blocking_for(*context.device);
  Teams teams(a.rows, a.count, blocking.lu_rows, context);
  const auto factor = [&](Columns block, const Context& lane) {
    for (int64_t first = block.first; first < block.end(); first += kLuPanel) {
      const Columns panel{first, std::min<int64_t>(kLuPanel, block.end() - first)};
      factor_lu_panel(a.block(first, first, a.rows - first, panel.count), first, pivots, info, teams, lane);
      swap_rows<T>(columns_of(a, block.first, block.count), pivots,
                   {.first = first, .end = panel.end(), .gap_first = first - block.first, .gap_columns = panel.count},
                   lane);
      eliminate(a, panel, {panel.end(), block.end() - panel.end()}, lane);
    }
  };
  const auto update = [&](Columns block, Columns target, const Context& lane) {
    const Swaps swaps{block.first, block.end()};
    swap_rows<T>(columns_of(a, target.first, target.count), pivots, swaps, lane);
    eliminate(a, block, target, lane);
    if (target.end() == a.columns) swap_rows<T>(columns_of(a, 0, block.first), pivots, swaps, lane);
  };
  run({std::min(a.rows, a.columns), a.columns, blocking.lu, factor, update}, context);
}

template <class T>
void getrs(Operation op, Given<Batch<const T>> factors, Indices pivots, Given<Batch<T>> b, const Context& context) {
  if (is_empty(b)) return;
  const auto permute = [&](bool backwards) {
    if (pivots && context.device->host_may_compute)
      swap_rows_on_host(b, pivots, backwards, context);
    else
      swap_rows<T>(b, pivots, {0, b.rows, backwards ? -1 : 1}, context);
  };
  const auto solve = [&](Triangle part) {
    trsm<T>(Side::kLeft, part, op, part == Triangle::kLower ? Diagonal::kUnit : Diagonal::kStored, 1, factors, b,
            context);
  };
  if (op == kNone)
    permute(false), solve(Triangle::kLower), solve(Triangle::kUpper);
  else
    solve(Triangle::kUpper), solve(Triangle::kLower), permute(true);
}

template <class T>
void getri(Given<Batch<const T>> factors, Indices pivots, Given<Batch<T>> inverse, Indices info,
           const Context& context) {
  if (is_empty(factors)) return clear(info, factors.count, context);
  find_zero_on_diagonal<T>(factors, info, context);
  set_diagonal<T>(inverse, 1, context);
  getrs<T>(kNone, factors, pivots, inverse, context);
}

#define INSTANTIATE(letter, T)                                                          \
  template void getrf<T>(Batch<T>, Indices, Indices, const Context&);                   \
  template void getrs<T>(Operation, Batch<const T>, Indices, Batch<T>, const Context&); \
  template void getri<T>(Batch<const T>, Indices, Batch<T>, Indices, const Context&);
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::blas
