#include "libs/array/factorisations.h"

#include "libs/array/copying.h"
#include "libs/array/precisions.h"
#include "libs/array/reductions.h"
#include "libs/array/transfer.h"
#include "libs/array/work.h"
#include "libs/solver/cholesky.h"
#include "libs/solver/eigen.h"
#include "libs/solver/svd.h"

namespace sateen::libs::array {
namespace {

/// Column-major matrices of our own, which LAPACK's routines overwrite.
struct Stack {
  Array array;

  Stack(const Dims& batch, int64_t rows, int64_t columns, Type type, int device) {
    Dims shape = batch;
    shape.insert(shape.end(), {columns, rows});
    array = transposed(empty(shape, type, device));
  }
  Stack(const Array& x, Type type) : array(transposed(converted(transposed(x), type))) {}
  explicit Stack(const Array& x) : Stack(x, precision_for(x.type)) {}

  Dims batch() const { return {array.shape.begin(), array.shape.end() - 2}; }
  int64_t count() const { return checked_size(batch()); }
  int64_t rows() const { return array.shape[array.rank() - 2]; }
  int64_t columns() const { return array.shape.back(); }
  int64_t least() const { return std::min(rows(), columns()); }
  bool is_empty() const { return array.size() == 0; }

  Stack like(int64_t height, int64_t width, Type type) const { return {batch(), height, width, type, array.device()}; }
  Array first_column() const { return without_axis(array, array.rank() - 1); }
  blas::Indices indices() const { return {reinterpret_cast<int*>(array.data), rows()}; }
  template <class T>
  Batch<T> as() const {
    return {Matrix<T>{reinterpret_cast<T*>(array.data), rows(), columns(), std::max<int64_t>(rows(), 1)}, count(),
            rows() * columns()};
  }
};

void require_square(const char* operation, const Array& x) {
  if (x.rank() < 2 || x.shape[x.rank() - 2] != x.shape.back())
    fail(Cause::kLinearAlgebra, "{} needs square matrices, but the shape is {}", operation, text_of(x.shape));
}

void require_success(const Stack& info, const char* failure) {
  if (item_of(holds_for(false, info.array, {})).whole != 0) fail(Cause::kLinearAlgebra, "{}", failure);
}

void set_identity(const Array& x) {
  assign(x, constant(Number::of(0), x.type));
  assign(diagonal(x, 0), constant(Number::of(1), x.type));
}

}  // namespace

std::pair<Array, Array> lu_diagonal(const Array& x) {
  require_square("a determinant", x);
  const Work work(x.device());
  const Stack a(x), pivots = a.like(a.rows(), 1, Type::kInt32), info = a.like(1, 1, Type::kInt32);
  if (!a.is_empty())
    with_precision(a.array.type,
                   [&]<class T>(T) { blas::getrf<T>(a.as<T>(), pivots.indices(), info.indices(), work.context()); });
  return {diagonal(a.array, 0), pivots.first_column()};
}

Array solve(const Array& a, const Array& b) {
  require_square("solving", a);
  if (b.rank() < 2 || b.shape[b.rank() - 2] != a.shape.back())
    fail(Cause::kValue, "matrices of shape {} do not match right-hand sides of shape {}", text_of(a.shape),
         text_of(b.shape));
  const Work work(a.device());
  work.read(b);
  const Type type = precision_for(promote(a.type, b.type));
  const Dims batch = broadcast(Dims(a.shape.begin(), a.shape.end() - 2), Dims(b.shape.begin(), b.shape.end() - 2));
  const int64_t n = a.shape.back();
  const Stack factors(batch, n, n, type, a.device()), x = factors.like(n, b.shape.back(), type);
  if (x.is_empty()) return x.array;
  assign(transposed(factors.array), transposed(a)), assign(transposed(x.array), transposed(b));
  const Stack pivots = x.like(n, 1, Type::kInt32), info = x.like(1, 1, Type::kInt32);
  with_precision(type, [&]<class T>(T) {
    blas::getrf<T>(factors.as<T>(), pivots.indices(), info.indices(), work.context());
    blas::getrs<T>(Operation::kNone, factors.as<T>(), pivots.indices(), x.as<T>(), work.context());
  });
  Array result = dense(x.array);
  require_success(info, "the matrix is singular");
  return result;
}

Array cholesky(const Array& x) {
  require_square("cholesky", x);
  const Work work(x.device());
  const Stack a(x), info = a.like(1, 1, Type::kInt32);
  if (a.is_empty()) return a.array;
  with_precision(a.array.type,
                 [&]<class T>(T) { solver::potrf<T>(Triangle::kLower, a.as<T>(), info.indices(), work.context()); });
  require_success(info, "the matrix is not positive definite");
  return a.array;
}

std::pair<Array, Array> qr(const Array& x, bool is_complete) {
  const Work work(x.device());
  const Stack a(x), tau = a.like(a.least(), 1, a.array.type);
  const Stack q = a.like(a.rows(), is_complete ? a.rows() : a.least(), a.array.type);
  const int down = x.rank() - 2, across = down + 1;
  if (is_complete) set_identity(q.array);
  if (!a.is_empty())
    with_precision(a.array.type, [&]<class T>(T) {
      blas::geqrf<T>(a.as<T>(), tau.as<T>(), work.context());
      assign(slice(q.array, across, 0, a.least()), slice(a.array, across, 0, a.least()));
      blas::orgqr<T>(q.as<T>(), tau.as<T>(), work.context());
    });
  return {dense(q.array), slice(a.array, down, 0, q.columns())};
}

std::pair<Array, Array> eigh(const Array& x, bool wants_vectors) {
  require_square("an eigenproblem", x);
  const Work work(x.device());
  const Stack a(x), values = a.like(a.rows(), 1, real_type(a.array.type)), info = a.like(1, 1, Type::kInt32);
  if (!a.is_empty()) {
    with_precision(a.array.type, [&]<class T>(T) {
      solver::syevd<T>(wants_vectors ? solver::Job::kVectors : solver::Job::kValues, Triangle::kLower, a.as<T>(),
                       values.as<Real<T>>(), info.indices(), work.context());
    });
    require_success(info, "the eigenvalues did not converge, as happens if the matrix is not finite");
  }
  return {values.first_column(), wants_vectors ? dense(a.array) : a.array};
}

std::tuple<Array, Array, Array> svd(const Array& x, Vectors vectors) {
  const Work work(x.device());
  const Stack a(x), values = a.like(a.least(), 1, real_type(a.array.type)), info = a.like(1, 1, Type::kInt32);
  const auto side = [&](int64_t rows) {
    return a.like(rows, vectors == Vectors::kNone ? 0 : vectors == Vectors::kThin ? a.least() : rows, a.array.type);
  };
  const Stack u = side(a.rows()), v = side(a.columns());
  if (a.is_empty()) {
    set_identity(u.array), set_identity(v.array);
  } else {
    with_precision(a.array.type, [&]<class T>(T) {
      solver::gesvd<T>(a.as<T>(), values.as<Real<T>>(), u.as<T>(), v.as<T>(), info.indices(), work.context());
    });
    require_success(info, "the singular values did not converge, as happens if the matrix is not finite");
  }
  return {dense(u.array), values.first_column(), v.array};
}

}  // namespace sateen::libs::array
