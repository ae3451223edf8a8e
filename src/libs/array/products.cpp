// BLAS is column-major, so it sees each matrix transposed, and is asked for b' a'.
#include "libs/array/products.h"

#include "libs/array/copying.h"
#include "libs/array/kernels/integer_product.h"
#include "libs/array/precisions.h"
#include "libs/array/reductions.h"
#include "libs/array/work.h"
#include "libs/blas/gemm.h"
#include "libs/blas/level2.h"
#include "libs/blas/mixed_gemm.h"

namespace sateen::libs::array {
namespace {

Dims with_matrix(Dims batch, int64_t rows, int64_t columns) {
  batch.insert(batch.end(), {rows, columns});
  return batch;
}

/// The transposes of an array's matrices, as an operation on column-major ones.
struct Factor {
  Array array;
  Operation operation;
  int64_t rows, columns, stride, step;

  static Factor of(const Array& x) {
    const int down = x.rank() - 2, across = down + 1;
    const Runs batch = x.runs(0, down);
    const int64_t step = batch.empty() ? 0 : batch[0].stride;
    for (const auto [fast, slow] : {std::pair(across, down), std::pair(down, across)}) {
      const int64_t stride = x.shape[slow] == 1 ? x.shape[fast] : x.strides[slow];
      if (batch.size() <= 1 && step >= 0 && (x.shape[fast] == 1 || x.strides[fast] == 1) && stride >= x.shape[fast])
        return {x,   fast == across ? Operation::kNone : Operation::kTranspose, x.shape[fast], x.shape[slow], stride,
                step};
    }
    return of(copy(x));
  }

  template <class T>
  Matrix<const T> matrix(const Work& work) const {
    return {work.read<T>(array), rows, columns, stride};
  }
  template <class T>
  Vector<const T> vector(const Work& work) const {
    return {work.read<T>(array), rows * columns, columns == 1 ? 1 : stride};
  }
  blas::AnyBatch halves(const Work& work) const { return {CUDA_R_16F, work.read(array), nullptr, stride, step}; }
};

template <class T>
void multiply_as(const Work& work, const Factor& a, const Factor& b, const Array& c, int64_t count) {
  const int64_t m = c.shape[c.rank() - 2], n = c.shape.back();
  T* out = work.write<T>(c);
  const Operation undone = a.operation == Operation::kNone ? Operation::kTranspose : Operation::kNone;
  if (count == 1 && n == 1)
    return blas::gemv<T>(undone, 1, a.matrix<T>(work), b.vector<T>(work), 0, Vector<T>{out, m}, work.context());
  if (count == 1 && m == 1)
    return blas::gemv<T>(b.operation, 1, b.matrix<T>(work), a.vector<T>(work), 0, Vector<T>{out, n}, work.context());
  blas::gemm<T>(b.operation, a.operation, 1, {b.matrix<T>(work), count, b.step}, {a.matrix<T>(work), count, a.step}, 0,
                {Matrix<T>{out, n, m, n}, count, m * n}, work.context());
}

/// Both have the same batch and type, and no dimension is empty.
Array multiply_matrices(const Array& a, const Array& b, const Dims& batch) {
  const Work work(a.device());
  const int64_t count = checked_size(batch), m = a.shape[a.rank() - 2], k = a.shape.back(), n = b.shape.back();
  if (!is_floating(a.type)) {
    const Array left = dense(as_type(a, Type::kInt64)), right = dense(as_type(b, Type::kInt64));
    const Array c = work.make(with_matrix(batch, m, n), Type::kInt64);
    kernels::multiply({count, m, k, n, work.read<uint64_t>(left), work.read<uint64_t>(right), work.write<uint64_t>(c)},
                      work.context());
    return as_type(c, a.type);
  }
  const Factor left = Factor::of(a), right = Factor::of(b);
  Array c = work.make(with_matrix(batch, m, n), a.type);
  if (a.type != Type::kFloat16) {
    with_precision(a.type, [&]<class T>(T) { multiply_as<T>(work, left, right, c, count); });
    return c;
  }
  constexpr float kOne = 1, kZero = 0;
  const blas::AnyBatch out{CUDA_R_16F, c.data, nullptr, n, m * n};
  blas::multiply({right.operation, left.operation, n, m, k, count, right.halves(work), left.halves(work), out, out,
                  CUDA_R_32F, &kOne, &kZero},
                 work.context());
  return c;
}

}  // namespace

Array matmul(const Array& a, const Array& b) {
  if (a.rank() == 0 || b.rank() == 0 || a.shape.back() != b.shape[std::max(b.rank() - 2, 0)])
    fail(Cause::kValue, "matmul cannot multiply the shapes {} and {}", text_of(a.shape), text_of(b.shape));
  if (a.rank() == 1 && b.rank() == 1) return sum_of_products(a, b, {});
  const Work work(a.device());
  work.read(b);
  const Type type = promote(a.type, b.type);
  Array left = as_type(a.rank() == 1 ? with_axis(a, 0) : a, type);
  const Array right = as_type(b.rank() == 1 ? with_axis(b, 1) : b, type);
  Dims batch =
      broadcast(Dims(left.shape.begin(), left.shape.end() - 2), Dims(right.shape.begin(), right.shape.end() - 2));
  Dims shape = batch;
  int64_t m = left.shape[left.rank() - 2];
  const int64_t k = left.shape.back(), n = right.shape.back();
  if (a.rank() > 1) shape.push_back(m);
  if (b.rank() > 1) shape.push_back(n);
  if (k == 0 || checked_size(shape) == 0) return full(shape, Number::of(0), type, a.device());

  // A stack times one matrix is one tall product.
  if (right.rank() == 2)
    if (const auto tall = view_as(left, {-1, k})) left = *tall, m = left.shape[0], batch.clear();
  return reshape(multiply_matrices(broadcast_to(left, with_matrix(batch, m, k)),
                                   broadcast_to(right, with_matrix(batch, k, n)), batch),
                 shape);
}

}  // namespace sateen::libs::array
