#include "libs/array/shape.h"

#include <algorithm>

#include "libs/array/failure.h"

namespace sateen::libs::array {

std::string text_of(const Dims& dims) {
  std::string text;
  for (const int64_t each : dims) text += (text.empty() ? "" : ", ") + std::to_string(each);
  return "(" + text + (dims.size() == 1 ? ",)" : ")");
}

int64_t checked_size(const Dims& shape) {
  if (shape.size() > kMostDimensions)
    fail(Cause::kValue, "an array has at most {} dimensions, not {}", kMostDimensions, shape.size());
  // So that no count of bytes overflows.
  constexpr int64_t kMostElements = int64_t{1} << 58;
  int64_t size = 1;
  for (const int64_t extent : shape) {
    if (extent < 0) fail(Cause::kValue, "the shape {} has a negative extent", text_of(shape));
    if (__builtin_mul_overflow(size, std::max<int64_t>(extent, 1), &size) || size > kMostElements)
      fail(Cause::kMemory, "an array of shape {} is larger than any memory", text_of(shape));
  }
  return std::ranges::count(shape, 0) != 0 ? 0 : size;
}

Dims dense_strides(const Dims& shape) {
  Dims strides(shape.size());
  int64_t stride = 1;
  for (size_t d = shape.size(); d-- > 0; stride *= std::max<int64_t>(shape[d], 1)) strides[d] = stride;
  return strides;
}

Dims broadcast(const Dims& a, const Dims& b) {
  const Dims& shorter = a.size() < b.size() ? a : b;
  Dims shape = a.size() < b.size() ? b : a;
  for (size_t d = 0; d < shorter.size(); ++d) {
    int64_t& extent = shape[shape.size() - shorter.size() + d];
    if (extent == 1) extent = shorter[d];
    if (extent != shorter[d] && shorter[d] != 1)
      fail(Cause::kValue, "the shapes {} and {} cannot be broadcast together", text_of(a), text_of(b));
  }
  return shape;
}

int axis_in(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank)
    fail(Cause::kAxis, "axis {} is out of bounds for an array of {} dimensions", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

uint64_t mask_of(const Dims& axes, int rank) {
  uint64_t mask = 0;
  for (const int64_t axis : axes) {
    const uint64_t bit = uint64_t{1} << axis_in(axis, rank);
    if (mask & bit) fail(Cause::kValue, "an axis is repeated in {}", text_of(axes));
    mask |= bit;
  }
  return mask;
}

void extend(Runs& runs, int64_t extent, int64_t stride) {
  if (extent == 1) return;
  if (!runs.empty() && runs.back().stride == extent * stride)
    runs.back() = {runs.back().extent * extent, stride};
  else
    runs.push_back({extent, stride});
}

}  // namespace sateen::libs::array
