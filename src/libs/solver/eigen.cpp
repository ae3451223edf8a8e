#include "libs/solver/eigen.h"

#include "libs/blas/level3.h"
#include "libs/solver/cholesky.h"
#include "libs/solver/spectral/condense.h"
#include "libs/solver/spectral/host.h"
#include "libs/solver/spectral/steps.h"
#include "libs/solver/spectral/tridiagonal.h"

namespace sateen::libs::solver {
namespace {

/// Returns false if the device's kernels must do the work.
template <class T>
bool syevd_on_host(Job job, Triangle part, Batch<T> a, Batch<Real<T>> values, Indices info, const Context& context) {
  const int64_t n = a.rows, size = (job == Job::kVectors ? 2 * n * n : 0) + (n + 2 * kLapackBlock) * 2 * kLapackBlock;
  if (!goes_to_lapack(context, size, a.stride)) return false;
  const Buffer<T> work(size, context);
  const Buffer<Real<T>> reals(kIsComplex<T> ? size : 0, context);
  const Buffer<int> integers(5 * n + 3, context);
  for_each_on_host(a.count, info, context,
                   [=, work = work.data(), reals = reals.data(), integers = integers.data()](int64_t i) {
                     if (rejects(a[i], part, values[i])) return 1;
                     const auto solve = [&](auto... workspace) {
                       return lapack<T>(Routine::syevd, job == Job::kVectors ? 'V' : 'N', letter_of(part), n, a[i].data,
                                        a.stride, values[i].data, workspace..., integers, 5 * n + 3);
                     };
                     return kIsComplex<T> ? solve(work, size, reals, size) : solve(work, size);
                   });
  return true;
}

/// LAPACK's upper form is the lower form of the matrix with its rows and columns reversed.
blas::Copying reversal(Triangle form, Triangle part = Triangle::kBoth, Rest rest = Rest::kKept) {
  return {
      .part = part, .rest = rest, .flips_rows = form == Triangle::kUpper, .flips_columns = form == Triangle::kUpper};
}

}  // namespace

template <class T>
void syevd(Job job, Triangle part, Given<Batch<T>> a, Batch<Real<T>> values, Indices info, const Context& context,
           const Jacobi<Real<T>>* jacobi) {
  using R = Real<T>;
  const int64_t n = a.rows;
  if (n > 0 && n <= kLargestJacobi && (jacobi || !goes_to_lapack(context, a.stride)))
    return diagonalize<T>(part, a, values, job == Job::kVectors ? a : Batch<T>(), {}, info,
                          jacobi ? *jacobi : Jacobi<R>(), context);
  if (jacobi) report_no_sweeps(*jacobi, a.count, context);
  if (!is_empty(a) && syevd_on_host(job, part, a, values, info, context)) return;
  clear(info, a.count, context);
  if (is_empty(a)) return;

  const Scratch<T> work(n, n, a.count, context), tau(n - 1, 1, a.count, context);
  copy_matrix<T>(a, work, context, {.part = part, .rest = Rest::kMirrored});
  const Buffer<R> largest = normalize<T>(work, context);
  tridiagonalize<T>(work, tau, context);
  const Scratch<R> bands(n, 2, a.count, context);
  const Batch<R> diagonal = as_row(bands.block(0, 0, n, 1)), beside = as_row(bands.block(0, 1, n - 1, 1));
  take_real_parts<T>(diagonal_of<T>(work), diagonal, context);
  take_real_parts<T>(diagonal_of<T>(work, 1, 0), beside, context);
  if (job == Job::kValues) {
    bisect<R>({diagonal, beside}, values, context);
  } else {
    widen<T>(divide_and_conquer<R>({diagonal, beside}, values, context), a, context);
    ormtr<T>(Side::kLeft, Triangle::kLower, kNone, work, tau, a, context);
  }
  restore_scale<R>(values, largest.data(), info, context);
}

template <class T>
void sygvd(Pencil pencil, Job job, Triangle part, Given<Batch<T>> a, Given<Batch<T>> b, Batch<Real<T>> values,
           Indices info, const Context& context, const Jacobi<Real<T>>* jacobi) {
  if (is_empty(a)) return syevd<T>(job, part, a, values, info, context, jacobi);
  const Buffer<int64_t> failures(a.count, context);
  potrf<T>(part, b, failures.data(), context);
  // With b = L L^H, the problem becomes that of L^-1 a L^-H, or of L^H a L.
  const Operation plain = part == Triangle::kLower ? kNone : kAdjoint, adjoint = plain == kNone ? kAdjoint : kNone;
  const Scratch<T> work(a.rows, a.rows, a.count, context);
  const auto divide = [&](Side side, Operation op) {
    blas::trsm<T>(side, part, op, Diagonal::kStored, 1, b, work, context);
  };
  const auto multiply = [&](Side side, Operation op) {
    blas::trmm<T>(side, part, op, Diagonal::kStored, 1, b, work, work, context);
  };
  copy_matrix<T>(a, work, context, {.part = part, .rest = Rest::kMirrored});
  if (pencil == Pencil::kAxBx)
    divide(Side::kLeft, plain), divide(Side::kRight, adjoint);
  else
    multiply(Side::kLeft, adjoint), multiply(Side::kRight, plain);
  syevd<T>(job, part, work, values, info, context, jacobi);
  override_info(failures.data(), a.rows, info, a.count, context);
  if (job == Job::kValues) return;
  if (pencil == Pencil::kBAx)
    multiply(Side::kLeft, plain);
  else
    divide(Side::kLeft, adjoint);
  copy_matrix<T>(work, a, context, {.unless = failures.data()});
}

template <class T>
void sytrd(Triangle part, Given<Batch<T>> a, Batch<Real<T>> diagonal, Batch<Real<T>> beside, Given<Batch<T>> tau,
           const Context& context) {
  if (is_empty(a)) return;
  const int64_t n = a.rows;
  if (const int64_t size = n * kLapackBlock; goes_to_lapack(context, size, a.stride)) {
    const Buffer<T> work(size, context);
    return for_each_on_host(a.count, {}, context, [=, work = work.data()](int64_t i) {
      return lapack<T>(Routine::sytrd, letter_of(part), n, a[i].data, a.stride, diagonal[i].data, beside[i].data,
                       tau[i].data, work, size);
    });
  }
  const Scratch<T> work(n, n, a.count, context), own_tau(n - 1, 1, a.count, context);
  copy_matrix<T>(a, work, context, reversal(part, part, Rest::kMirrored));
  const Buffer<Real<T>> largest = normalize<T>(work, context);
  tridiagonalize<T>(work, own_tau, context);
  for (const int64_t row : {0, 1}) restore_scale<T>(diagonal_of<T>(work, row, 0), largest.data(), {}, context);
  copy_matrix<T>(work, a, context, reversal(part, Triangle::kLower));
  copy_matrix<T>(own_tau, tau, context, reversal(part));
  take_real_parts<T>(diagonal_of(a), as_row(diagonal), context);
  take_real_parts<T>(diagonal_of(a, part == Triangle::kLower, part == Triangle::kUpper), as_row(beside), context);
}

template <class T>
void ormtr(Side side, Triangle part, Operation op, Given<Batch<const T>> reflectors, Given<Batch<const T>> tau,
           Given<Batch<T>> c, const Context& context) {
  const int64_t n = reflectors.rows;
  const bool is_left = side == Side::kLeft;
  if (is_empty(c) || n <= 1) return;
  if (part == Triangle::kLower)
    return ormqr<T>(side, op, reflectors.block(1, 0, n - 1, n - 1), tau, corner(c, is_left, !is_left), context);
  const Scratch<T> lower(n, n, c.count, context), own_tau(n - 1, 1, c.count, context);
  const Scratch<T> reversed(c.rows, c.columns, c.count, context);
  const blas::Copying flip{.flips_rows = is_left, .flips_columns = !is_left};
  copy_matrix<T>(reflectors, lower, context, reversal(part, part, Rest::kZero));
  copy_matrix<T>(tau, own_tau, context, reversal(part));
  copy_matrix<T>(c, reversed, context, flip);
  ormtr<T>(side, Triangle::kLower, op, lower, own_tau, reversed, context);
  copy_matrix<T>(reversed, c, context, flip);
}

template <class T>
void orgtr(Triangle part, Given<Batch<T>> a, Given<Batch<const T>> tau, const Context& context) {
  const Scratch<T> reflectors(a.rows, a.rows, a.count, context);
  copy_matrix<T>(a, reflectors, context, {.part = part, .rest = Rest::kZero});
  set_diagonal<T>(a, 1, context);
  ormtr<T>(Side::kLeft, part, kNone, reflectors, tau, a, context);
}

#define INSTANTIATE(letter, T)                                                                                      \
  template void syevd<T>(Job, Triangle, Batch<T>, Batch<Real<T>>, Indices, const Context&, const Jacobi<Real<T>>*); \
  template void sygvd<T>(Pencil, Job, Triangle, Batch<T>, Batch<T>, Batch<Real<T>>, Indices, const Context&,        \
                         const Jacobi<Real<T>>*);                                                                   \
  template void sytrd<T>(Triangle, Batch<T>, Batch<Real<T>>, Batch<Real<T>>, Batch<T>, const Context&);             \
  template void ormtr<T>(Side, Triangle, Operation, Batch<const T>, Batch<const T>, Batch<T>, const Context&);      \
  template void orgtr<T>(Triangle, Batch<T>, Batch<const T>, const Context&);
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::solver
