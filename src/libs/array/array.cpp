#include "libs/array/array.h"

#include <algorithm>
#include <numeric>

#include "libs/array/failure.h"

namespace sateen::libs::array {
namespace {

void require_matrices(const Array& x) {
  if (x.rank() < 2) fail(Cause::kValue, "a matrix has two dimensions or more, but the shape is {}", text_of(x.shape));
}

void fill_in_extent(const Array& x, Dims& shape) {
  const Dims given = shape;
  const auto open = std::ranges::find(shape, -1);
  if (open != shape.end()) {
    *open = 1;
    const int64_t known = checked_size(shape);
    *open = known == 0 ? -1 : x.size() / known;
  }
  if ((open != shape.end() && *open < 0) || checked_size(shape) != x.size())
    fail(Cause::kValue, "an array of shape {} cannot be reshaped to {}", text_of(x.shape), text_of(given));
}

}  // namespace

int64_t Array::size() const { return std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies()); }

bool Array::is_dense() const {
  int64_t stride = 1;
  for (int d = rank(); d-- > 0; stride *= shape[d])
    if (shape[d] != 1 && strides[d] != stride) return size() == 0;
  return true;
}

Runs Array::runs(int first, int end) const {
  Runs found;
  for (int d = first; d < end; ++d) extend(found, shape[d], strides[d]);
  return found;
}

std::pair<char*, char*> span_of(const Array& x) {
  char *first = x.data, *end = x.data + size_of(x.type);
  for (int d = 0; d < x.rank(); ++d)
    (x.strides[d] < 0 ? first : end) += (x.shape[d] - 1) * x.strides[d] * size_of(x.type);
  return {first, end};
}

bool may_overlap(const Array& a, const Array& b) {
  if (!a.memory || !b.memory || a.size() == 0 || b.size() == 0) return false;
  const auto [a_first, a_end] = span_of(a);
  const auto [b_first, b_end] = span_of(b);
  return std::less()(a_first, b_end) && std::less()(b_first, a_end);
}

Array broadcast_to(const Array& x, const Dims& shape) {
  const int added = static_cast<int>(shape.size()) - x.rank();
  Array view = x;
  view.shape = shape, view.strides.assign(shape.size(), 0);
  for (int d = 0; d < x.rank(); ++d) {
    if (added < 0 || (x.shape[d] != 1 && x.shape[d] != shape[added + d]))
      fail(Cause::kValue, "an array of shape {} cannot be broadcast to {}", text_of(x.shape), text_of(shape));
    if (x.shape[d] != 1) view.strides[added + d] = x.strides[d];
  }
  if (checked_size(shape) > x.size()) view.is_writable = false;
  return view;
}

Array permute(const Array& x, const Dims& axes) {
  if (axes.size() != x.shape.size())
    fail(Cause::kValue, "the axes {} do not match an array of shape {}", text_of(axes), text_of(x.shape));
  mask_of(axes, x.rank());
  Array view = x;
  for (int d = 0; d < x.rank(); ++d) {
    const int from = axis_in(axes[d], x.rank());
    view.shape[d] = x.shape[from], view.strides[d] = x.strides[from];
  }
  return view;
}

Array move_axis(const Array& x, int from, int to) {
  Array view = with_axis(without_axis(x, from), to);
  view.shape[to] = x.shape[from], view.strides[to] = x.strides[from];
  return view;
}

Array transposed(const Array& x) {
  require_matrices(x);
  return move_axis(x, x.rank() - 1, x.rank() - 2);
}

Array with_axis(Array x, int axis) {
  x.shape.insert(x.shape.begin() + axis, 1), x.strides.insert(x.strides.begin() + axis, 1);
  return x;
}

Array without_axis(Array x, int axis) {
  x.shape.erase(x.shape.begin() + axis), x.strides.erase(x.strides.begin() + axis);
  return x;
}

Array slice(Array x, int axis, int64_t first, int64_t count, int64_t step) {
  if (count > 0 && x.data) x.data += first * x.strides[axis] * size_of(x.type);
  if (count > 1) x.strides[axis] *= step;
  x.shape[axis] = count;
  return x;
}

Array diagonal(const Array& x, int64_t offset) {
  require_matrices(x);
  const int down = x.rank() - 2, across = down + 1;
  const int64_t row = -std::clamp<int64_t>(offset, -x.shape[down], 0);
  const int64_t column = std::clamp<int64_t>(offset, 0, x.shape[across]);
  const int64_t count = std::min(x.shape[down] - row, x.shape[across] - column);
  Array view = slice(slice(x, down, row, count), across, column, count);
  view.strides[down] += view.strides[across];
  return without_axis(view, across);
}

Array part_of(Array x, bool is_imaginary) {
  x.type = real_type(x.type);
  if (is_imaginary && x.data) x.data += size_of(x.type);
  for (int64_t& stride : x.strides) stride *= 2;
  return x;
}

Array reinterpreted(Array x, Type type) {
  if (size_of(type) != size_of(x.type))
    fail(Cause::kType, "{} cannot be viewed as {}, whose size differs", name_of(x.type), name_of(type));
  x.type = type;
  return x;
}

std::optional<Array> view_as(const Array& x, Dims shape) {
  fill_in_extent(x, shape);
  Array view = x;
  view.shape = shape, view.strides = dense_strides(shape);
  if (x.is_dense()) return view;
  // Each new dimension takes a factor of the fastest run that is left.
  Runs runs = x.runs(0, x.rank());
  for (int d = view.rank(); d-- > 0;) {
    if (shape[d] == 1) continue;
    Run& run = runs.back();
    if (run.extent % shape[d] != 0) return {};
    view.strides[d] = run.stride;
    run = {run.extent / shape[d], run.stride * shape[d]};
    if (run.extent == 1) runs.pop_back();
  }
  return view;
}

}  // namespace sateen::libs::array
