// Level 3 as products. Triangular and symmetric matrices are halved until a small kernel can take their corners.
#include "libs/blas/level3.h"

#include "libs/blas/host.h"
#include "libs/blas/kernels/steps.h"
#include "libs/blas/level2.h"
#include "libs/common/buffer.h"

namespace sateen::libs::blas {
namespace {

template <class T>
bool is_empty(const Batch<T>& c) {
  return c.rows == 0 || c.columns == 0 || c.count == 0;
}

/// A square matrix of which `part` is stored, and what it acts on from `side`, cut at a multiple of `unit`.
class Halves {
 public:
  Halves(Side side, Triangle part, int64_t order, int64_t unit)
      : side_(side), part_(part), first_((order / 2 + unit - 1) / unit * unit), second_(order - first_) {}

  template <class View>
  View corner(View a, int half) const {
    return half == 0 ? a.block(0, 0, first_, first_) : a.block(first_, first_, second_, second_);
  }
  template <class View>
  View off_diagonal(View a) const {
    return part_ == Triangle::kLower ? a.block(first_, 0, second_, first_) : a.block(0, first_, first_, second_);
  }
  template <class View>
  View lines(View b, int half) const {
    const int64_t start = half == 0 ? 0 : first_, count = half == 0 ? first_ : second_;
    return side_ == Side::kLeft ? b.block(start, 0, count, b.columns) : b.block(0, start, b.rows, count);
  }

 private:
  Side side_;
  Triangle part_;
  int64_t first_, second_;
};

/// c = alpha op(a) b + beta c, or with op(a) on the right.
template <class T>
void multiply_from(Side side, Operation op, Given<Scalar<T>> alpha, Given<Batch<const T>> a, Given<Batch<const T>> b,
                   Given<Scalar<T>> beta, Given<Batch<T>> c, const Context& context) {
  if (side == Side::kLeft)
    gemm<T>(op, Operation::kNone, alpha, a, b, beta, c, context);
  else
    gemm<T>(Operation::kNone, op, alpha, b, a, beta, c, context);
}

template <class T>
void apply_triangle(TriangleUse use, Scalar<T> alpha, bool scales, Batch<const T> a, Batch<const T> b, Batch<T> c,
                    const Context& context) {
  const int64_t small = small_order<T>(*context.device);
  if (a.rows <= small) return apply_small_triangle(use, alpha, scales, a, b, c, context);
  const Halves halves(use.side, use.part, a.rows, small);
  // The later half depends on the earlier.
  const int earlier = use.runs_forward() ? 0 : 1, later = 1 - earlier;
  const auto apply = [&](int half, bool scales_half) {
    apply_triangle(use, alpha, scales_half, halves.corner(a, half), halves.lines(b, half), halves.lines(c, half),
                   context);
  };
  const auto couple = [&](Scalar<T> factor, Scalar<T> kept) {
    multiply_from<T>(use.side, use.op, factor, halves.off_diagonal(a), halves.lines(b, earlier), kept,
                     halves.lines(c, later), context);
  };
  if (use.solves) {
    apply(earlier, scales);
    if (!alpha.is_known_to_be(0)) couple(-1, scales ? alpha : 1);
    apply(later, false);
  } else {
    apply(later, true);
    couple(alpha, 1);
    apply(earlier, true);
  }
}

template <class T>
Operation mirror_operation(Symmetry symmetry) {
  return kIsComplex<T> && symmetry == Symmetry::kHermitian ? Operation::kAdjoint : Operation::kTranspose;
}

/// c = alpha a b' + beta c, in `part`.
template <class T>
void update(Symmetry symmetry, Triangle part, Operation op, Scalar<T> alpha, Batch<const T> a, Batch<const T> b,
            Scalar<T> beta, Batch<T> c, const Context& context) {
  const Operation turned = mirror_operation<T>(symmetry);
  if (op == Operation::kNone)
    gemm<T>(Operation::kNone, turned, alpha, a, b, beta, c, context, part);
  else
    gemm<T>(turned, Operation::kNone, alpha, a, b, beta, c, context, part);
}

}  // namespace

template <class T>
void trsm(Side side, Triangle part, Operation op, Diagonal diagonal, Given<Scalar<T>> alpha, Given<Batch<const T>> a,
          Given<Batch<T>> b, const Context& context) {
  if (is_empty(b) || OnHost<T>::trsm(side, part, op, diagonal, alpha, a, b, context)) return;
  const bool is_one_vector = side == Side::kLeft && b.columns == 1 && b.count == 1 && !a.table && !b.table;
  if (is_one_vector && alpha.is_known_to_be(1) && a.rows > small_order<T>(*context.device))
    return trsv<T>(op, diagonal, Band<const T>::dense(a[0], part), b[0].column(0), context);
  apply_triangle<T>({side, part, op, diagonal, true}, alpha, true, a, b, b, context);
}

template <class T>
void trmm(Side side, Triangle part, Operation op, Diagonal diagonal, Given<Scalar<T>> alpha, Given<Batch<const T>> a,
          Given<Batch<const T>> b, Given<Batch<T>> c, const Context& context) {
  if (is_empty(c) || OnHost<T>::trmm(side, part, op, diagonal, alpha, a, b, c, context)) return;
  apply_triangle<T>({side, part, op, diagonal, false}, alpha, true, a, b, c, context);
}

template <class T>
void symm(Symmetry symmetry, Side side, Triangle part, Given<Scalar<T>> alpha, Given<Matrix<const T>> a,
          Given<Matrix<const T>> b, Given<Scalar<T>> beta, Given<Matrix<T>> c, const Context& context) {
  if (is_empty<T>(c) || OnHost<T>::symm(symmetry, side, part, alpha, a, b, beta, c, context)) return;
  if (alpha.is_known_to_be(0)) return multiply_from<T>(side, Operation::kNone, alpha, a, b, beta, c, context);
  // The largest corner that is filled out in scratch memory.
  const int64_t largest = context.device->is_cpu ? 256 : sizeof(T) == 16 ? 2048 : 4096;
  if (a.rows <= largest) {
    const int64_t stride = (a.rows + 15) / 16 * 16;
    const Buffer<T> room(stride * a.rows, context);
    const Matrix<T> whole{room.data(), a.rows, a.rows, stride};
    mirror(symmetry, part, a, whole, context);
    return multiply_from<T>(side, Operation::kNone, alpha, whole, b, beta, c, context);
  }
  const Halves halves(side, part, a.rows, largest);
  for (const int half : {0, 1}) {
    symm<T>(symmetry, side, part, alpha, halves.corner(a, half), halves.lines(b, half), beta, halves.lines(c, half),
            context);
    const bool is_as_stored = (half == 1) == ((part == Triangle::kLower) == (side == Side::kLeft));
    multiply_from<T>(side, is_as_stored ? Operation::kNone : mirror_operation<T>(symmetry), alpha,
                     halves.off_diagonal(a), halves.lines(b, 1 - half), 1, halves.lines(c, half), context);
  }
}

template <class T>
void syrkx(Triangle part, Operation op, Given<Scalar<T>> alpha, Given<Batch<const T>> a, Given<Batch<const T>> b,
           Given<Scalar<T>> beta, Given<Batch<T>> c, const Context& context) {
  update<T>(Symmetry::kSymmetric, part, op, alpha, a, b, beta, c, context);
}

template <class T>
void herkx(Triangle part, Operation op, Given<Scalar<T>> alpha, Given<Batch<const T>> a, Given<Batch<const T>> b,
           Given<Scalar<Real<T>>> beta, Given<Batch<T>> c, const Context& context) {
  with_real_diagonal(c, context, [&] {
    update<T>(Symmetry::kHermitian, part, op, alpha, a, b, Conjugate<T>(beta, context).scalar, c, context);
  });
}

template <class T>
void syrk(Triangle part, Operation op, Given<Scalar<T>> alpha, Given<Batch<const T>> a, Given<Scalar<T>> beta,
          Given<Batch<T>> c, const Context& context) {
  if (!OnHost<T>::syrk(part, op, alpha, a, beta, c, context)) syrkx<T>(part, op, alpha, a, a, beta, c, context);
}

template <class T>
void herk(Triangle part, Operation op, Given<Scalar<Real<T>>> alpha, Given<Batch<const T>> a,
          Given<Scalar<Real<T>>> beta, Given<Batch<T>> c, const Context& context) {
  if (OnHost<T>::herk(part, op, alpha, a, beta, c, context)) return;
  herkx<T>(part, op, Conjugate<T>(alpha, context).scalar, a, a, beta, c, context);
}

template <class T>
void syr2k(Triangle part, Operation op, Given<Scalar<T>> alpha, Given<Batch<const T>> a, Given<Batch<const T>> b,
           Given<Scalar<T>> beta, Given<Batch<T>> c, const Context& context) {
  if (OnHost<T>::syr2k(part, op, alpha, a, b, beta, c, context)) return;
  syrkx<T>(part, op, alpha, a, b, beta, c, context);
  syrkx<T>(part, op, alpha, b, a, 1, c, context);
}

template <class T>
void her2k(Triangle part, Operation op, Given<Scalar<T>> alpha, Given<Batch<const T>> a, Given<Batch<const T>> b,
           Given<Scalar<Real<T>>> beta, Given<Batch<T>> c, const Context& context) {
  if (OnHost<T>::her2k(part, op, alpha, a, b, beta, c, context)) return;
  with_real_diagonal(c, context, [&] {
    update<T>(Symmetry::kHermitian, part, op, alpha, a, b, Conjugate<T>(beta, context).scalar, c, context);
    update<T>(Symmetry::kHermitian, part, op, Conjugate<T>(alpha, context).scalar, b, a, 1, c, context);
  });
}

// An explicit instantiation must spell its function's type, so the compiler is asked for that.
#define INSTANTIATE_ONE(name, T) template decltype(name<T>) name<T>;
#define INSTANTIATE(letter, T) \
  INSTANTIATE_ONE(trsm, T)     \
  INSTANTIATE_ONE(trmm, T)     \
  INSTANTIATE_ONE(symm, T)     \
  INSTANTIATE_ONE(syrk, T)     \
  INSTANTIATE_ONE(herk, T)     \
  INSTANTIATE_ONE(syr2k, T) INSTANTIATE_ONE(her2k, T) INSTANTIATE_ONE(syrkx, T) INSTANTIATE_ONE(herkx, T)
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::blas
