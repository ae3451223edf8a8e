// An n-dimensional array on a device, and the views of one. Copying an Array copies no elements.
#pragma once
#include <optional>

#include "libs/array/kernels/job.h"
#include "libs/array/memory.h"
#include "libs/array/shape.h"
#include "libs/array/type.h"

namespace sateen::libs::array {

struct Array {
  /// With none, this is an operand whose every element is `constant`.
  std::shared_ptr<Memory> memory;
  /// Element 0, also where a stride is negative.
  char* data = nullptr;
  Type type = Type::kFloat64;
  bool is_writable = true;
  /// Strides count elements.
  Dims shape, strides;
  kernels::Bits128 constant{};

  int device() const { return memory->device(); }
  int rank() const { return shape.size(); }
  int64_t size() const;
  int64_t bytes() const { return size() * size_of(type); }
  /// The last index varies fastest, and there are no gaps.
  bool is_dense() const;
  /// Of the dimensions from `first` up to `end`.
  Runs runs(int first, int end) const;
};

/// From the lowest address of an array that has elements to just past the highest.
std::pair<char*, char*> span_of(const Array& x);
/// Whether their spans meet.
bool may_overlap(const Array& a, const Array& b);

/// It is read-only if an element is repeated.
Array broadcast_to(const Array& x, const Dims& shape);
Array permute(const Array& x, const Dims& axes);
Array move_axis(const Array& x, int from, int to);
/// Swaps the last two axes.
Array transposed(const Array& x);
Array with_axis(Array x, int axis);
Array without_axis(Array x, int axis);
/// `count` places along an axis, which are in range.
Array slice(Array x, int axis, int64_t first, int64_t count, int64_t step = 1);
/// Of the last two axes.
Array diagonal(const Array& x, int64_t offset);
/// The real or the imaginary parts of a complex array.
Array part_of(Array x, bool is_imaginary);
/// The same bits as a type of the same size.
Array reinterpreted(Array x, Type type);
/// Nothing if the elements would have to move. One extent may be -1.
std::optional<Array> view_as(const Array& x, Dims shape);

}  // namespace sateen::libs::array
