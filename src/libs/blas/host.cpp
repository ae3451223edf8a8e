#include "libs/blas/host.h"

#include <algorithm>
#include <cstdio>

#include "libs/blas/level2.h"
#include "libs/common/openblas.h"

namespace sateen::libs::blas {
namespace {

using openblas::call;
using openblas::Routine;

char letter(Operation op) { return "NTC"[static_cast<int>(op)]; }
char letter(Triangle part) { return part == Triangle::kLower ? 'L' : 'U'; }
char letter(Side side) { return side == Side::kLeft ? 'L' : 'R'; }
char letter(Diagonal diagonal) { return diagonal == Diagonal::kUnit ? 'U' : 'N'; }

/// OpenBLAS refuses a stride of less than 1, even for an empty matrix.
template <class T>
int64_t stride_of(const Batch<T>& a) {
  return std::max({a.stride, a.rows, int64_t{1}});
}

bool has_openblas() {
  static const bool has = [] {
    if (openblas::is_available()) return true;
    std::fputs("sateen: libopenblas.so.0 is not installed, so dense linear algebra on the CPU will be slow\n", stderr);
    return false;
  }();
  return has;
}

/// Queues `work(i)` for each matrix of `out`, if the host may do it.
template <class Work, class T, class... Inputs>
bool for_each_matrix(const Context& context, const Work& work, const Batch<T>& out, const Inputs&... inputs) {
  const auto fits = [](const auto& a) { return openblas::takes(a.rows, a.columns, a.stride); };
  if (!context.device->host_may_compute || !fits(out) || !(fits(inputs) && ...) || !has_openblas()) return false;
  if (out.rows == 0 || out.columns == 0 || out.count == 0) return true;
  enqueue_on_host(
      [work, count = out.count] {
        for (int64_t i = 0; i < count; ++i) work(i);
      },
      context);
  return true;
}

/// c = beta c. Some of OpenBLAS's routines read the factors even if alpha is 0, or c even if beta is.
template <class T>
void scale(T beta, Matrix<T> c) {
  if (beta == T(1)) return;
  for (int64_t j = 0; j < c.columns; ++j)
    for (int64_t i = 0; i < c.rows; ++i) c(i, j) = beta == T(0) ? T(0) : beta * c(i, j);
}

/// A product, of which any block can be formed.
template <class T>
struct Factors {
  Operation op_a, op_b;
  T alpha;
  Matrix<const T> a, b;

  /// `out` is the block that starts at (row, column).
  void multiply(int64_t row, int64_t column, T beta, Matrix<T> out) const {
    const int64_t depth = op_a == Operation::kNone ? a.columns : a.rows;
    if (out.rows == 0 || out.columns == 0) return;
    if (depth == 0 || alpha == T(0)) return scale(beta, out);
    call<T>(Routine::gemm, letter(op_a), letter(op_b), out.rows, out.columns, depth, alpha,
            op_a == Operation::kNone ? &a(row, 0) : &a(0, row), a.stride,
            op_b == Operation::kNone ? &b(0, column) : &b(column, 0), b.stride, beta, out.data, out.stride);
  }

  /// Halves the diagonal block at `first` until what a full product wastes is little.
  void multiply_triangle(Triangle part, int64_t first, T beta, Matrix<T> c) const {
    constexpr int64_t kSmall = 32;
    const bool is_lower = part == Triangle::kLower;
    if (const int64_t order = std::min(c.rows, c.columns); order > kSmall || c.rows != c.columns) {
      const int64_t half = c.rows != c.columns ? order : (order / 2 + kSmall - 1) / kSmall * kSmall;
      multiply_triangle(part, first, beta, c.block(0, 0, half, half));
      if (is_lower)
        multiply(first + half, first, beta, c.block(half, 0, c.rows - half, half));
      else
        multiply(first, first + half, beta, c.block(0, half, half, c.columns - half));
      if (half < order) multiply_triangle(part, first + half, beta, c.block(half, half, order - half, order - half));
      return;
    }
    std::array<T, kSmall * kSmall> room;
    const Matrix<T> product{room.data(), c.rows, c.columns, kSmall};
    multiply(first, first, 0, product);
    for (int64_t j = 0; j < c.columns; ++j)
      for (int64_t i = is_lower ? j : 0; i < (is_lower ? c.rows : j + 1); ++i)
        c(i, j) = beta == T(0) ? product(i, j) : product(i, j) + beta * c(i, j);
  }
};

template <class T>
bool apply_triangle(Routine routine, Side side, Triangle part, Operation op, Diagonal diagonal, Scalar<T> alpha,
                    Batch<const T> a, Batch<const T> b, Batch<T> c, const Context& context) {
  const auto work = [=](int64_t i) {
    if (alpha.get() == T(0)) return scale(T(0), c[i]);
    if (b[i].data != c[i].data)
      for (int64_t j = 0; j < c.columns; ++j) std::copy_n(&b[i](0, j), c.rows, &c[i](0, j));
    call<T>(routine, letter(side), letter(part), letter(op), letter(diagonal), c.rows, c.columns, alpha.get(),
            a[i].data, a.stride, c[i].data, c.stride);
  };
  return for_each_matrix(context, work, c, a);
}

/// An update of rank k, or with a second factor 2k.
template <class T, class Alpha, class Beta, class... Second>
bool update(Routine routine, char transposed, Triangle part, Operation op, Alpha alpha, Batch<const T> a, Beta beta,
            Batch<T> c, const Context& context, Second... b) {
  const auto work = [=](int64_t i) {
    const int64_t depth = alpha.get() == decltype(alpha.get())(0) ? 0 : op == Operation::kNone ? a.columns : a.rows;
    const auto factor = [&](const Batch<const T>& m) { return std::tuple(depth ? m[i].data : nullptr, stride_of(m)); };
    std::apply(
        [&](auto... factors) {
          call<T>(routine, letter(part), op == Operation::kNone ? 'N' : transposed, c.rows, depth, alpha.get(),
                  factors..., beta.get(), c[i].data, c.stride);
        },
        std::tuple_cat(factor(a), factor(b)...));
  };
  return for_each_matrix(context, work, c, a, b...);
}

/// What BLAS takes for a vector's address.
template <class T>
T* lowest(Vector<T> x) {
  return &x[x.stride < 0 ? x.size - 1 : 0];
}

/// Queues `work(letter of the triangle)`, if `a` is a whole triangle in dense storage.
template <class T, class Work>
bool for_dense_triangle(const Context& context, const Work& work, Band<const T> a, Vector<const T> x, Vector<T> y) {
  if (a.growth != 0 || a.below + a.above < a.rows - 1 || a.stride < a.rows || x.stride == 0 || y.stride == 0)
    return false;
  const char part = letter(a.above == 0 ? Triangle::kLower : Triangle::kUpper);
  return for_each_matrix(
      context, [=](int64_t) { work(part); }, Batch<T>(as_row(y)), as_row(x),
      Matrix<const T>{a.data, a.rows, a.rows, a.stride});
}

template <class T>
bool apply_triangle(Routine routine, Operation op, Diagonal diagonal, Band<const T> a, Vector<T> x,
                    const Context& context) {
  const auto work = [=](char part) {
    call<T>(routine, part, letter(op), letter(diagonal), x.size, a.data, a.stride, lowest(x), x.stride);
  };
  return for_dense_triangle<T>(context, work, a, x, x);
}

}  // namespace

template <class T>
bool OnHost<T>::gemm(Operation op_a, Operation op_b, Scalar<T> alpha, In a, In b, Scalar<T> beta, Batch<T> c,
                     const Context& context, Triangle part) {
  const auto work = [=](int64_t i) {
    Factors<T> factors{op_a, op_b, alpha.get(), {}, {}};
    // A table of factors that are not read need not exist.
    if (factors.alpha != T(0) && a.rows != 0 && a.columns != 0) factors.a = a[i], factors.b = b[i];
    if (part == Triangle::kBoth)
      factors.multiply(0, 0, beta.get(), c[i]);
    else
      factors.multiply_triangle(part, 0, beta.get(), c[i]);
  };
  return for_each_matrix(context, work, c, a, b);
}

template <class T>
bool OnHost<T>::trsm(Side side, Triangle part, Operation op, Diagonal diagonal, Scalar<T> alpha, In a, Batch<T> b,
                     const Context& context) {
  return apply_triangle<T>(Routine::trsm, side, part, op, diagonal, alpha, a, b, b, context);
}

template <class T>
bool OnHost<T>::trmm(Side side, Triangle part, Operation op, Diagonal diagonal, Scalar<T> alpha, In a, In b, Batch<T> c,
                     const Context& context) {
  return apply_triangle<T>(Routine::trmm, side, part, op, diagonal, alpha, a, b, c, context);
}

template <class T>
bool OnHost<T>::symm(Symmetry symmetry, Side side, Triangle part, Scalar<T> alpha, In a, In b, Scalar<T> beta,
                     Batch<T> c, const Context& context) {
  const Routine routine = kIsComplex<T> && symmetry == Symmetry::kHermitian ? Routine::hemm : Routine::symm;
  const auto work = [=](int64_t i) {
    if (alpha.get() == T(0)) return scale(beta.get(), c[i]);
    call<T>(routine, letter(side), letter(part), c.rows, c.columns, alpha.get(), a[i].data, a.stride, b[i].data,
            b.stride, beta.get(), c[i].data, c.stride);
  };
  return for_each_matrix(context, work, c, a, b);
}

template <class T>
bool OnHost<T>::syrk(Triangle part, Operation op, Scalar<T> alpha, In a, Scalar<T> beta, Batch<T> c,
                     const Context& context) {
  return update(Routine::syrk, 'T', part, op, alpha, a, beta, c, context);
}

template <class T>
bool OnHost<T>::herk(Triangle part, Operation op, Scalar<Real<T>> alpha, In a, Scalar<Real<T>> beta, Batch<T> c,
                     const Context& context) {
  return update(kIsComplex<T> ? Routine::herk : Routine::syrk, 'C', part, op, alpha, a, beta, c, context);
}

template <class T>
bool OnHost<T>::syr2k(Triangle part, Operation op, Scalar<T> alpha, In a, In b, Scalar<T> beta, Batch<T> c,
                      const Context& context) {
  return update(Routine::syr2k, 'T', part, op, alpha, a, beta, c, context, b);
}

template <class T>
bool OnHost<T>::her2k(Triangle part, Operation op, Scalar<T> alpha, In a, In b, Scalar<Real<T>> beta, Batch<T> c,
                      const Context& context) {
  return update(kIsComplex<T> ? Routine::her2k : Routine::syr2k, 'C', part, op, alpha, a, beta, c, context, b);
}

template <class T>
bool OnHost<T>::gemv(Operation op, Scalar<T> alpha, In a, In x, Scalar<T> beta, Batch<T> y, const Context& context) {
  const auto work = [=](int64_t i) {
    scale(beta.get(), y[i]);
    if (alpha.get() == T(0) || x.columns == 0) return;
    call<T>(Routine::gemv, letter(op), a.rows, a.columns, alpha.get(), a[i].data, a.stride, lowest(x[i].row(0)),
            x.stride, T(1), lowest(y[i].row(0)), y.stride);
  };
  return x.stride != 0 && y.stride != 0 && for_each_matrix(context, work, y, a, x);
}

template <class T>
bool OnHost<T>::symv(Symmetry symmetry, Scalar<T> alpha, Band<const T> a, Vector<const T> x, Scalar<T> beta,
                     Vector<T> y, const Context& context) {
  const auto work = [=](char part) {
    scale(beta.get(), as_row(y));
    if (alpha.get() == T(0)) return;
    call<T>(Routine::symv, part, y.size, alpha.get(), a.data, a.stride, lowest(x), x.stride, T(1), lowest(y), y.stride);
  };
  return (!kIsComplex<T> || symmetry == Symmetry::kHermitian) && for_dense_triangle(context, work, a, x, y);
}

template <class T>
bool OnHost<T>::trmv(Operation op, Diagonal diagonal, Band<const T> a, Vector<T> x, const Context& context) {
  return apply_triangle(Routine::trmv, op, diagonal, a, x, context);
}

template <class T>
bool OnHost<T>::trsv(Operation op, Diagonal diagonal, Band<const T> a, Vector<T> x, const Context& context) {
  return apply_triangle(Routine::trsv, op, diagonal, a, x, context);
}

#define INSTANTIATE(letter, T) template struct OnHost<T>;
SATEEN_EACH_PRECISION(INSTANTIATE)
#undef INSTANTIATE

}  // namespace sateen::libs::blas
