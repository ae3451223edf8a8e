#include "libs/solver/svd.h"

#include "libs/blas/gemm.h"
#include "libs/solver/eigen.h"
#include "libs/solver/spectral/condense.h"
#include "libs/solver/spectral/host.h"
#include "libs/solver/spectral/steps.h"
#include "libs/solver/spectral/tridiagonal.h"

namespace sateen::libs::solver {
namespace {

/// Returns false if the device's kernels must do the work.
template <class T>
bool gesvd_on_host(Batch<const T> a, Batch<Real<T>> values, Batch<T> u, Batch<T> v, Indices info,
                   const Context& context) {
  const int64_t m = a.rows, n = a.columns, k = values.rows, longer = std::max(m, n);
  const char job = u.columns > k || v.columns > k ? 'A' : u.columns + v.columns > 0 ? 'S' : 'N';
  const int64_t size = (job == 'N' ? 0 : 4 * k * k) + (m + n + 2 * kLapackBlock) * 2 * kLapackBlock;
  const int64_t real_size = !kIsComplex<T> ? 0 : job == 'N' ? 7 * k : k * std::max(5 * k + 7, 2 * (longer + k) + 1);
  if (!goes_to_lapack(context, size, real_size)) return false;
  const Scratch<T> copy(m, n, a.count, context), left(m, job == 'N' ? 0 : job == 'A' ? m : k, a.count, context);
  const Scratch<T> right(job == 'N' ? 0 : job == 'A' ? n : k, n, a.count, context);
  const Buffer<T> work(size, context);
  const Buffer<Real<T>> reals(real_size, context);
  const Buffer<int> integers(8 * k, context);
  copy_matrix<T>(a, copy, context);
  const Batch<T> in = copy, q = left, p = right;
  for_each_on_host(a.count, info, context,
                   [=, work = work.data(), reals = reals.data(), integers = integers.data()](int64_t i) {
                     if (rejects(in[i], Triangle::kBoth, values[i])) return 1;
                     const auto solve = [&](auto... workspace) {
                       return lapack<T>(Routine::gesdd, job, m, n, in[i].data, in.stride, values[i].data, q[i].data,
                                        q.stride, p[i].data, p.stride, work, size, workspace...);
                     };
                     return kIsComplex<T> ? solve(reals, integers) : solve(integers);
                   });
  copy_matrix<T>(left, u, context);
  copy_matrix<T>(right, v, context, {.op = kAdjoint});
  return true;
}

/// The matrix at every second place of a batch.
template <class R>
Batch<R> every_other(Batch<R> all, int64_t first) {
  all.offset += first * all.step, all.step *= 2, all.count /= 2;
  return all;
}

/// The singular triplets of a bidiagonal are the eigenpairs of its Golub-Kahan matrix, which has zeros on the diagonal
/// and the bidiagonal's elements by turns beside it. The halves of two eigenvectors are orthogonal only to within
/// eps / (sigma_i + sigma_j). QR, from the largest value down, removes that at a cost of eps in the residual, and
/// completes the basis where the values are zero.
template <class T>
void decompose_square(const Batch<T>& a, Batch<Real<T>> values, Batch<T> u, Batch<T> v, Indices info,
                      const Context& context) {
  using R = Real<T>;
  const int64_t n = a.rows, count = a.count;
  const Buffer<R> largest = normalize<T>(a, context);
  const Scratch<T> adjoint(n, n, count, context), left_tau(n, 1, count, context), right_tau(n - 1, 1, count, context);
  copy_matrix<T>(a, adjoint, context, {.op = kAdjoint});
  bidiagonalize<T>(a, adjoint, left_tau, right_tau, context);

  const Scratch<R> bands(2 * n, 2, count, context), eigenvalues(n, 1, count, context);
  set_diagonal<R>(bands, 0, context);
  const Tridiagonal<R> golub_kahan{as_row(bands.block(0, 0, 2 * n, 1)), as_row(bands.block(0, 1, 2 * n - 1, 1))};
  for (const int64_t turn : {0, 1}) {
    Batch<R> places = bands.block(turn, 1, 1, n - turn);
    places.stride = 2;
    take_real_parts<T>(turn == 0 ? diagonal_of(a) : diagonal_of<T>(adjoint, 1, 0), places, context);
  }
  if (u.columns + v.columns == 0) {
    bisect<R>(golub_kahan, eigenvalues, context);
  } else {
    const Scratch<R> halves(n, n, 2 * count, context), tau(n, 1, 2 * count, context), signs(1, n, 2 * count, context);
    part_vectors<R>(divide_and_conquer<R>(golub_kahan, eigenvalues, context), halves, context);
    geqrf<R>(halves, tau, context);
    copy_matrix<R>(diagonal_of<R>(halves), signs, context);
    orgqr<R>(halves, tau, context);
    widen<T>(every_other<R>(halves, 0), u, context, every_other<R>(signs, 0));
    widen<T>(every_other<R>(halves, 1), v, context, every_other<R>(signs, 1));
    ormqr<T>(Side::kLeft, kNone, a, left_tau, u, context);
    ormtr<T>(Side::kLeft, Triangle::kLower, kNone, adjoint, right_tau, v, context);
  }
  take_singular_values<R>(eigenvalues, values, context);
  clear(info, count, context);
  restore_scale<R>(values, largest.data(), info, context);
}

template <class T>
void orthonormalize(const Batch<T>& a, const Context& context) {
  const Scratch<T> tau(a.columns, 1, a.count, context);
  geqrf<T>(a, tau, context);
  orgqr<T>(a, tau, context);
}

}  // namespace

template <class T>
void gesvd(Given<Batch<const T>> a, Batch<Real<T>> values, Given<Batch<T>> u, Given<Batch<T>> v, Indices info,
           const Context& context, const Jacobi<Real<T>>* jacobi) {
  const int64_t m = std::max(a.rows, a.columns), n = std::min(a.rows, a.columns);
  const bool is_small = n > 0 && n <= kLargestJacobi;
  if (jacobi && !is_small) report_no_sweeps(*jacobi, a.count, context);
  if (is_empty(a)) return set_diagonal<T>(u, 1, context), set_diagonal<T>(v, 1, context), clear(info, a.count, context);
  if (!(jacobi && is_small) && gesvd_on_host(a, values, u, v, info, context)) return;
  const Jacobi<Real<T>> settings = jacobi ? *jacobi : Jacobi<Real<T>>();
  if (is_small && m == n) return diagonalize<T>(Triangle::kBoth, a, values, u, v, info, settings, context);

  const Scratch<T> tall(m, n, a.count, context);
  copy_matrix<T>(a, tall, context, {.op = a.rows == m ? kNone : kAdjoint});
  if (a.rows != m) std::swap(u, v);
  if (m == n) return decompose_square<T>(tall, values, u, v, info, context);

  const Scratch<T> tau(n, 1, a.count, context), triangle(n, n, a.count, context);
  geqrf<T>(tall, tau, context);
  copy_matrix<T>(tall, triangle, context, {.part = Triangle::kUpper, .rest = Rest::kZero});
  set_diagonal<T>(u, 1, context);
  const Batch<T> top = u.block(0, 0, n, std::min(n, u.columns));
  if (is_small)
    diagonalize<T>(Triangle::kBoth, triangle, values, top, v, info, settings, context);
  else
    decompose_square<T>(triangle, values, top, v, info, context);
  ormqr<T>(Side::kLeft, kNone, tall, tau, u, context);
}

template <class T>
void randomized_svd(Given<Batch<const T>> a, int64_t width, int64_t iterations, Batch<Real<T>> values,
                    Given<Batch<T>> u, Given<Batch<T>> v, Indices info, const Context& context) {
  if (is_empty(a) || values.rows == 0) return clear(info, a.count, context);
  const Scratch<T> range(a.rows, width, a.count, context), image(a.columns, width, a.count, context);
  fill_with_noise<T>(image, context);
  for (int64_t pass = 0; pass <= iterations; ++pass) {
    if (pass > 0) orthonormalize<T>(image, context);
    blas::gemm<T>(kNone, kNone, 1, a, image, 0, range, context);
    orthonormalize<T>(range, context);
    blas::gemm<T>(kAdjoint, kNone, 1, a, range, 0, image, context);
  }
  // Now `a` is nearly range image^H.
  const Scratch<Real<T>> found(width, 1, a.count, context);
  const Scratch<T> mix(width, width, a.count, context);
  gesvd<T>(image, found, image, mix, info, context);
  copy_matrix<Real<T>>(found, values, context);
  copy_matrix<T>(image, v, context);
  if (u.columns > 0) blas::gemm<T>(kNone, kNone, 1, range, columns_of<T>(mix, 0, u.columns), 0, u, context);
}

template <class T>
void gebrd(Given<Batch<T>> a, Batch<Real<T>> diagonal, Batch<Real<T>> beside, Given<Batch<T>> left_tau,
           Given<Batch<T>> right_tau, const Context& context) {
  if (is_empty(a)) return;
  const int64_t m = a.rows, n = a.columns;
  if (const int64_t size = (m + n) * kLapackBlock; goes_to_lapack(context, size, a.stride)) {
    const Buffer<T> work(size, context);
    return for_each_on_host(a.count, {}, context, [=, work = work.data()](int64_t i) {
      return lapack<T>(Routine::gebrd, m, n, a[i].data, a.stride, diagonal[i].data, beside[i].data, left_tau[i].data,
                       right_tau[i].data, work, size);
    });
  }
  const Buffer<Real<T>> largest = normalize<T>(a, context);
  const Scratch<T> adjoint(n, m, a.count, context);
  copy_matrix<T>(a, adjoint, context, {.op = kAdjoint});
  const bool is_tall = m >= n;
  set_diagonal<T>(is_tall ? right_tau : left_tau, 0, context);
  if (is_tall)
    bidiagonalize<T>(a, adjoint, left_tau, right_tau, context);
  else
    bidiagonalize<T>(adjoint, a, right_tau, left_tau, context);
  copy_matrix<T>(corner<T>(adjoint, is_tall, 0), corner(a, 0, is_tall), context,
                 {.op = kAdjoint, .part = Triangle::kLower});
  for (const bool is_beside : {false, true}) {
    const Batch<T> band = diagonal_of(a, is_beside && !is_tall, is_beside && is_tall);
    restore_scale<T>(band, largest.data(), {}, context);
    take_real_parts<T>(band, as_row(is_beside ? beside : diagonal), context);
  }
}

template <class T>
void orgbr(Side side, Given<Batch<T>> a, int64_t breadth, Given<Batch<const T>> tau, const Context& context) {
  if (is_empty(a)) return;
  const auto form = [&](const Batch<T>& q, bool starts_on_diagonal) {
    if (starts_on_diagonal)
      orgqr<T>(q, tau.block(0, 0, breadth, 1), context);
    else
      orgtr<T>(Triangle::kLower, q, tau, context);
  };
  if (side == Side::kLeft) return form(a, a.rows >= breadth);
  const Scratch<T> p(a.columns, a.rows, a.count, context);
  copy_matrix<T>(a, p, context, {.op = kAdjoint});
  form(p, breadth < a.columns);
  copy_matrix<T>(p, a, context, {.op = kAdjoint});
}

#define INSTANTIATE(letter, T)                                                                                   \
  template void gesvd<T>(Batch<const T>, Batch<Real<T>>, Batch<T>, Batch<T>, Indices, const Context&,            \
                         const Jacobi<Real<T>>*);                                                                \
  template void randomized_svd<T>(Batch<const T>, int64_t, int64_t, Batch<Real<T>>, Batch<T>, Batch<T>, Indices, \
                                  const Context&);                                                               \
  template void gebrd<T>(Batch<T>, Batch<Real<T>>, Batch<Real<T>>, Batch<T>, Batch<T>, const Context&);          \
  template void orgbr<T>(Side, Batch<T>, int64_t, Batch<const T>, const Context&);
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::solver
