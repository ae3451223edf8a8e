#include "libs/blas/batched/qr.h"

#include "libs/blas/batched/lapack.h"
#include "libs/blas/batched/matrices.h"
#include "libs/blas/batched/panels.h"
#include "libs/blas/batched/tuning.h"
#include "libs/blas/level3.h"

namespace sateen::libs::blas {
namespace {

using enum Operation;

/// A product of reflectors as I - Y S^-1 V^H. Y is V times the taus, and S is the part of V^H Y above the diagonal,
/// with ones on it, so nothing is divided by a tau that may be zero.
template <class T>
class BlockReflector {
 public:
  /// Has room for reflectors of this size, and for `breadth` columns or rows to which they are applied.
  BlockReflector(int64_t rows, int64_t width, int64_t breadth, Side side, int64_t count, const Context& context)
      : side_(side),
        context_(context),
        room_(rows, 2 * width, count, context),
        triangle_(width, width, count, context),
        products_(side == Side::kLeft ? width : breadth, side == Side::kLeft ? breadth : width, count, context) {}

  /// Takes the reflectors in these columns of `packed`.
  void load(Batch<const T> packed, Batch<const T> tau, int64_t first, int64_t width) {
    const int64_t rows = packed.rows - first;
    v_ = room_.block(0, 0, rows, width), y_ = room_.block(0, width, rows, width);
    s_ = triangle_.block(0, 0, width, width);
    unpack_reflectors(packed.block(first, first, rows, width), tau.block(first, 0, width, 1), v_, y_, context_);
    gemm<T>(kAdjoint, kNone, 1, v_, y_, 0, s_, context_);
  }

  void apply(Operation op, const Batch<T>& c) const {
    const Batch<T>&left = op == kNone ? y_ : v_, &right = op == kNone ? v_ : y_;
    const bool is_left = side_ == Side::kLeft;
    const Batch<T> w = is_left ? products_.block(0, 0, s_.rows, c.columns) : products_.block(0, 0, c.rows, s_.rows);
    if (is_left)
      gemm<T>(kAdjoint, kNone, 1, right, c, 0, w, context_);
    else
      gemm<T>(kNone, kNone, 1, c, left, 0, w, context_);
    trsm<T>(side_, Triangle::kUpper, op == kNone ? kNone : kAdjoint, Diagonal::kUnit, 1, s_, w, context_);
    if (is_left)
      gemm<T>(kNone, kNone, -1, left, w, 1, c, context_);
    else
      gemm<T>(kNone, kAdjoint, -1, w, right, 1, c, context_);
  }

  /// The top of Y is V's times the taus, so its diagonal holds them.
  void write_triangle(const Batch<T>& t) const {
    set_diagonal<T>(t, 0, context_);
    const auto diagonal = [](Batch<T> a, int64_t size) { return a.stride += 1, a.block(0, 0, 1, size); };
    copy_matrix<T>(diagonal(y_, t.rows), diagonal(t, t.rows), context_);
    trsm<T>(Side::kRight, Triangle::kUpper, kNone, Diagonal::kUnit, 1, s_, t, context_);
  }

 private:
  Side side_;
  Context context_;
  Scratch<T> room_, triangle_, products_;
  Batch<T> v_, y_, s_;
};

/// Room for the triangle that LAPACK's ormqr keeps in its workspace, too.
int64_t workspace_for(int64_t breadth) { return (breadth + 2 * kLapackBlock) * kLapackBlock; }

}  // namespace

template <class T>
void geqrf(Given<Batch<T>> a, Given<Batch<T>> tau, const Context& context) {
  if (is_empty(a)) return;
  if (const int64_t size = workspace_for(a.columns); goes_to_lapack(context, size, a.stride)) {
    const Buffer<T> work(size, context);
    return for_each_on_host(a.count, {}, context, [=, work = work.data()](int64_t i) {
      return lapack<T>(Routine::geqrf, a.rows, a.columns, a[i].data, a.stride, tau[i].data, work, size);
    });
  }
  const Blocking blocking = blocking_for(*context.device);
  const int64_t steps = std::min(a.rows, a.columns);
  Teams teams(a.rows, a.count, blocking.qr_rows, context);
  if (a.columns <= kQrPanel) return factor_qr_panel(a, tau, teams, context);

  BlockReflector<T> reflector(a.rows, std::min(blocking.qr, steps), a.columns, Side::kLeft, a.count, context);
  const auto update = [&](int64_t first, int64_t next, int64_t end) {
    if (next == end) return;
    reflector.load(a, tau, first, next - first);
    reflector.apply(kAdjoint, a.block(first, next, a.rows - first, end - next));
  };
  for (int64_t block = 0; block < steps; block += blocking.qr) {
    const int64_t end = std::min(block + blocking.qr, steps);
    for (int64_t first = block; first < end; first += kQrPanel) {
      const int64_t width = std::min<int64_t>(kQrPanel, end - first);
      factor_qr_panel(a.block(first, first, a.rows - first, width), tau.block(first, 0, width, 1), teams, context);
      update(first, first + width, end);
    }
    update(block, end, a.columns);
  }
}

template <class T>
void ormqr(Side side, Operation op, Given<Batch<const T>> reflectors, Given<Batch<const T>> tau, Given<Batch<T>> c,
           const Context& context) {
  if (is_empty(c) || is_empty(reflectors)) return;
  const bool is_left = side == Side::kLeft;
  const int64_t k = reflectors.columns, breadth = is_left ? c.columns : c.rows;
  if (const int64_t size = workspace_for(breadth); goes_to_lapack(context, size, reflectors.stride, c.stride)) {
    const Buffer<T> work(size, context);
    return for_each_on_host(c.count, {}, context, [=, work = work.data()](int64_t i) {
      return lapack<T>(Routine::ormqr, is_left ? 'L' : 'R', letter_of<T>(op == kNone ? kNone : kAdjoint), c.rows,
                       c.columns, k, reflectors[i].data, reflectors.stride, tau[i].data, c[i].data, c.stride, work,
                       size);
    });
  }
  const int64_t width = std::min(blocking_for(*context.device).qr, k), blocks = (k + width - 1) / width;
  BlockReflector<T> reflector(reflectors.rows, width, breadth, side, c.count, context);
  for (int64_t step = 0; step < blocks; ++step) {
    const int64_t first = (is_left == (op == kNone) ? blocks - 1 - step : step) * width;
    reflector.load(reflectors, tau, first, std::min(width, k - first));
    reflector.apply(op, is_left ? corner(c, first, 0) : corner(c, 0, first));
  }
}

template <class T>
void orgqr(Given<Batch<T>> a, Given<Batch<const T>> tau, const Context& context) {
  if (is_empty(a)) return;
  const int64_t k = tau.rows;
  if (const int64_t size = workspace_for(a.columns); goes_to_lapack(context, size, a.stride)) {
    const Buffer<T> work(size, context);
    return for_each_on_host(a.count, {}, context, [=, work = work.data()](int64_t i) {
      return lapack<T>(Routine::orgqr, a.rows, a.columns, k, a[i].data, a.stride, tau[i].data, work, size);
    });
  }
  const Scratch<T> reflectors(a.rows, k, a.count, context);
  copy_matrix<T>(columns_of(a, 0, k), reflectors, context);
  set_diagonal<T>(a, 1, context);
  if (k == 0) return;
  const int64_t width = std::min(blocking_for(*context.device).qr, k);
  BlockReflector<T> reflector(a.rows, width, a.columns, Side::kLeft, a.count, context);
  // Taken backwards, each block finds the columns before it still those of the identity.
  for (int64_t first = (k - 1) / width * width; first >= 0; first -= width) {
    reflector.load(reflectors, tau, first, std::min(width, k - first));
    reflector.apply(kNone, corner(a, first, first));
  }
}

template <class T>
void larft(Given<Batch<const T>> reflectors, Given<Batch<const T>> tau, Given<Batch<T>> t, const Context& context) {
  if (is_empty(reflectors)) return;
  BlockReflector<T> reflector(reflectors.rows, reflectors.columns, 0, Side::kLeft, t.count, context);
  reflector.load(reflectors, tau, 0, reflectors.columns);
  reflector.write_triangle(t);
}

template <class T>
void gels(Operation op, Given<Batch<T>> a, Given<Batch<T>> b, Indices info, const Context& context) {
  if (is_empty(a)) return set_diagonal<T>(b, 0, context), clear(info, a.count, context);
  if (a.rows < a.columns) {
    const Scratch<T> adjoint(a.columns, a.rows, a.count, context);
    copy_matrix<T>(a, adjoint, context, {.op = kAdjoint});
    gels<T>(op == kNone ? kAdjoint : kNone, adjoint, b, info, context);
    return copy_matrix<T>(adjoint, a, context, {.op = kAdjoint});
  }
  const int64_t n = a.columns;
  const Scratch<T> tau(n, 1, a.count, context);
  geqrf<T>(a, tau, context);
  find_zero_on_diagonal<T>(a, info, context);
  if (is_empty(b)) return;
  if (op == kNone) ormqr<T>(Side::kLeft, kAdjoint, a, tau, b, context);
  trsm<T>(Side::kLeft, Triangle::kUpper, op == kNone ? kNone : kAdjoint, Diagonal::kStored, 1, a.block(0, 0, n, n),
          b.block(0, 0, n, b.columns), context);
  if (op == kNone) return;
  set_diagonal<T>(corner(b, n, 0), 0, context);
  ormqr<T>(Side::kLeft, kNone, a, tau, b, context);
}

#define INSTANTIATE(letter, T)                                                                       \
  template void geqrf<T>(Batch<T>, Batch<T>, const Context&);                                        \
  template void ormqr<T>(Side, Operation, Batch<const T>, Batch<const T>, Batch<T>, const Context&); \
  template void orgqr<T>(Batch<T>, Batch<const T>, const Context&);                                  \
  template void larft<T>(Batch<const T>, Batch<const T>, Batch<T>, const Context&);                  \
  template void gels<T>(Operation, Batch<T>, Batch<T>, Indices, const Context&);
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::blas
