#include "libs/solver/cholesky.h"

#include "libs/blas/batched/lapack.h"
#include "libs/blas/batched/look_ahead.h"
#include "libs/blas/batched/tuning.h"
#include "libs/blas/level3.h"
#include "libs/solver/cholesky_panel.h"

namespace sateen::libs::solver {
namespace {

using blas::Columns, blas::for_each_on_host, blas::goes_to_lapack, blas::lapack, blas::letter_of, blas::Routine;

/// Takes factored columns out of the `target` ones; for an upper triangle, these are rows.
template <class T>
void subtract(Triangle part, const Batch<T>& a, Columns done, Columns target, const Context& context) {
  if (target.count == 0) return;
  const int64_t at = target.first, reach = a.rows - at;
  if (part == Triangle::kLower)
    blas::gemm<T>(kNone, kAdjoint, -1, a.block(at, done.first, reach, done.count),
                  a.block(at, done.first, target.count, done.count), 1, a.block(at, at, reach, target.count), context,
                  part);
  else
    blas::gemm<T>(kAdjoint, kNone, -1, a.block(done.first, at, done.count, target.count),
                  a.block(done.first, at, done.count, reach), 1, a.block(at, at, target.count, reach), context, part);
}

template <class T>
void potrf_on_host(Triangle part, Batch<T> a, Indices info, const Context& context) {
  for_each_on_host(a.count, info, context, [=](int64_t which) {
    const int failure = lapack<T>(Routine::potrf, letter_of(part), a.rows, a[which].data, a.stride);
    // OpenBLAS takes NaN for a positive number.
    for (int i = 0; i < (failure ? failure : a.rows); ++i)
      if (std::isnan(real(a[which](i, i)))) return i + 1;
    return failure;
  });
}

/// The whole of `inverse` gets that of the triangle.
template <class T>
void invert(Triangle part, Diagonal diagonal, const Batch<T>& a, const Batch<T>& inverse, Indices info,
            const Context& context) {
  if (diagonal == Diagonal::kUnit)
    clear(info, a.count, context);
  else
    blas::find_zero_on_diagonal<T>(a, info, context);
  set_diagonal<T>(inverse, 1, context);
  blas::trsm<T>(Side::kLeft, part, kNone, diagonal, 1, a, inverse, context);
}

/// `triangle` has zeros in its other half.
template <class T>
void square(Triangle part, const Batch<T>& triangle, const Batch<T>& product, const Context& context) {
  blas::herk<T>(part, part == Triangle::kUpper ? kNone : kAdjoint, 1, triangle, 0, product, context);
}

}  // namespace

template <class T>
void potrf(Triangle part, Given<Batch<T>> a, Indices info, const Context& context) {
  constexpr int64_t kWidth = kCholeskyPanel<T>;
  if (is_empty(a)) return clear(info, a.count, context);
  if (goes_to_lapack(context, a.stride)) return potrf_on_host(part, a, info, context);
  if (a.rows <= kWidth) return factor_cholesky_panel(part, a, 0, a, info, context);
  const Scratch<T> tiles(kWidth, a.rows, a.count, context);
  const auto factor = [&](Columns block, const Context& lane) {
    for (int64_t first = block.first; first < block.end(); first += kWidth) {
      const Columns panel{first, std::min(kWidth, block.end() - first)};
      factor_cholesky_panel<T>(part, a, first, tiles, info, lane);
      subtract(part, a, panel, {panel.end(), block.end() - panel.end()}, lane);
    }
  };
  const auto update = [&](Columns done, Columns target, const Context& lane) { subtract(part, a, done, target, lane); };
  blas::run({a.rows, a.rows, blas::blocking_for(*context.device).cholesky, factor, update}, context);
  place_tiles<T>(part, tiles, a, context);
}

template <class T>
void potrs(Triangle part, Given<Batch<const T>> factor, Given<Batch<T>> b, const Context& context) {
  if (is_empty(b)) return;
  for (const bool is_adjoint : {part == Triangle::kUpper, part == Triangle::kLower})
    blas::trsm<T>(Side::kLeft, part, is_adjoint ? kAdjoint : kNone, Diagonal::kStored, 1, factor, b, context);
}

template <class T>
void potri(Triangle part, Given<Batch<T>> a, Indices info, const Context& context) {
  if (is_empty(a)) return clear(info, a.count, context);
  if (goes_to_lapack(context, a.stride))
    return for_each_on_host(a.count, info, context, [=](int64_t i) {
      return lapack<T>(Routine::potri, letter_of(part), a.rows, a[i].data, a.stride);
    });
  const Scratch<T> inverse(a.rows, a.rows, a.count, context), product(a.rows, a.rows, a.count, context);
  invert<T>(part, Diagonal::kStored, a, inverse, info, context);
  square<T>(part, inverse, product, context);
  copy_matrix<T>(product, a, context, {.part = part, .unless = info});
}

template <class T>
void trtri(Triangle part, Diagonal diagonal, Given<Batch<T>> a, Indices info, const Context& context) {
  if (is_empty(a)) return clear(info, a.count, context);
  if (goes_to_lapack(context, a.stride))
    return for_each_on_host(a.count, info, context, [=](int64_t i) {
      return lapack<T>(Routine::trtri, letter_of(part), diagonal == Diagonal::kUnit ? 'U' : 'N', a.rows, a[i].data,
                       a.stride);
    });
  const Scratch<T> inverse(a.rows, a.rows, a.count, context);
  invert<T>(part, diagonal, a, inverse, info, context);
  // A diagonal of ones is not stored.
  const int64_t skipped = diagonal == Diagonal::kUnit, size = a.rows - skipped;
  const int64_t row = part == Triangle::kLower ? skipped : 0, column = skipped - row;
  copy_matrix<T>(inverse.block(row, column, size, size), a.block(row, column, size, size), context,
                 {.part = part, .unless = info});
}

template <class T>
void lauum(Triangle part, Given<Batch<T>> a, const Context& context) {
  if (is_empty(a)) return;
  if (goes_to_lapack(context, a.stride))
    return for_each_on_host(a.count, {}, context, [=](int64_t i) {
      return lapack<T>(Routine::lauum, letter_of(part), a.rows, a[i].data, a.stride);
    });
  const Scratch<T> triangle(a.rows, a.rows, a.count, context);
  copy_matrix<T>(a, triangle, context, {.part = part, .rest = Rest::kZero});
  square<T>(part, triangle, a, context);
}

#define INSTANTIATE(letter, T)                                                   \
  template void potrf<T>(Triangle, Batch<T>, Indices, const Context&);           \
  template void potrs<T>(Triangle, Batch<const T>, Batch<T>, const Context&);    \
  template void potri<T>(Triangle, Batch<T>, Indices, const Context&);           \
  template void trtri<T>(Triangle, Diagonal, Batch<T>, Indices, const Context&); \
  template void lauum<T>(Triangle, Batch<T>, const Context&);
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::solver
