#include "libs/array/sparse.h"

#include "libs/array/copying.h"
#include "libs/array/precisions.h"
#include "libs/array/work.h"
#include "libs/sparse/dense.h"
#include "libs/sparse/products.h"
#include "libs/sparse/results.h"
#include "libs/sparse/sums.h"

namespace sateen::libs::array {
namespace {

sparse::Pattern pattern_of(const Work& work, const SparseArrays& a) {
  const auto indices = [&](const Array& x) { return sparse::Indices(work.read(x), size_of(x.type) == 8, 0); };
  return {a.format, a.rows, a.columns, a.values.size(), indices(a.outer), indices(a.inner)};
}

template <class T>
sparse::Sparse<const T> matrix_of(const Work& work, const SparseArrays& a) {
  return {pattern_of(work, a), work.read<T>(a.values)};
}

/// With values of zero.
SparseArrays laid_out(const Work& work, sparse::Places places, int64_t rows, int64_t columns, Type type) {
  places.finish();
  work.stream()->wait();
  const int64_t count = sparse::fetch(places.count(), work.context());
  const Type index = std::max({rows, columns, count}) <= INT32_MAX ? Type::kInt32 : Type::kInt64;
  SparseArrays c{sparse::Format::kCsr,
                 rows,
                 columns,
                 work.make({rows + 1}, index),
                 work.make({count}, index),
                 full({count}, Number::of(0), type, work.stream()->device())};
  const sparse::Pattern pattern = pattern_of(work, c);
  places.write_offsets(pattern.outer), places.write_columns(pattern.inner);
  return c;
}

template <class T>
sparse::Dense<T> by_rows(T* data, const Dims& shape) {
  return {data, shape[0], shape[1], shape[1], 1};
}

}  // namespace

SparseArrays sparse_sum(const std::vector<SparseArrays>& terms) {
  const SparseArrays& first = terms.at(0);
  const Work work(first.values.device());
  sparse::Places places(first.rows, first.columns, work.context());
  for (const SparseArrays& term : terms) places.add(pattern_of(work, term));
  SparseArrays c = laid_out(work, std::move(places), first.rows, first.columns, first.values.type);
  with_precision(c.values.type, [&]<class T>(T) {
    for (const SparseArrays& term : terms)
      sparse::accumulate<T>(1, matrix_of<T>(work, term), {pattern_of(work, c), work.write<T>(c.values)},
                            work.context());
  });
  return c;
}

SparseArrays sparse_product(const SparseArrays& a, const SparseArrays& b) {
  const Work work(a.values.device());
  const bool has_entries = a.values.size() > 0 && b.values.size() > 0;
  sparse::Places places(a.rows, b.columns, work.context());
  if (has_entries) places.add_product(pattern_of(work, a), pattern_of(work, b));
  SparseArrays c = laid_out(work, std::move(places), a.rows, b.columns, a.values.type);
  if (has_entries)
    with_precision(c.values.type, [&]<class T>(T) {
      sparse::accumulate_product<T>(1, matrix_of<T>(work, a), matrix_of<T>(work, b),
                                    {pattern_of(work, c), work.write<T>(c.values)}, work.context());
    });
  return c;
}

Array sparse_times_dense(const SparseArrays& a, const Array& b) {
  const Work work(a.values.device());
  const Array right = dense(b);
  const Dims shape{a.rows, b.shape[1]};
  work.read(right);
  if (a.values.size() == 0 || b.size() == 0) return full(shape, Number::of(0), b.type, b.device());
  Array c = work.make(shape, b.type);
  with_precision(b.type, [&]<class T>(T) {
    sparse::multiply<T>({}, 1, matrix_of<T>(work, a), by_rows(work.read<T>(right), b.shape), 0,
                        by_rows(work.write<T>(c), shape), sparse::Summation::kFastest, {}, work.context());
  });
  return c;
}

Array sparse_to_dense(const SparseArrays& a) {
  const Work work(a.values.device());
  Array out = work.make({a.rows, a.columns}, a.values.type);
  if (out.size() > 0)
    with_precision(out.type, [&]<class T>(T) {
      sparse::sparse_to_dense(pattern_of(work, a), {const_cast<char*>(work.read(a.values)), sizeof(T)},
                              by_rows(work.write<T>(out), out.shape), work.context());
    });
  return out;
}

}  // namespace sateen::libs::array
