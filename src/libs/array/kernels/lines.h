// Reductions and scans along lines of elements.
//
// A long line is cut into parts, and one launch handles each part alone. The caller then reduces or scans the parts'
// results in the same way. There are no atomics, so a device gives the same bits at each run.
#pragma once
#include "libs/array/operations.h"
#include "libs/array/type.h"
#include "libs/common/context.h"

namespace sateen::libs::array::kernels {

/// Element [o][k][i] is in line [o][i], and results lie as [o][part][i].
struct Lines {
  int64_t outer, length, inner;
  int64_t outer_stride, stride, inner_stride;
  int64_t part_length = 0, parts = 0;

  /// Whether a warp goes along each line. Otherwise a thread does.
  bool are_rows() const { return stride == 1 && length >= 32; }
  /// Sets the parts, so that they fill the device and none is long enough to lose accuracy.
  void cut(const Device& device);
};

struct Reducing {
  Reduction reduction;
  Type type;
  const void* values;
  /// For kDot the other factors, which lie alike. For kSquares null, or what to subtract in each line. For the
  /// positions of extremes null, or the position that each value stands for.
  const void* others;
  /// Sums of integers have 64 bits, which are all that a product takes. kSquares and kDot are for real floats.
  void* results;
  int64_t* positions;
  /// Of each floating sum.
  double divisor;
};
void reduce_sums(const Reducing& reducing, const Lines& lines, const Context& context);
void reduce_extremes(const Reducing& reducing, const Lines& lines, const Context& context);

/// The lines are consecutive in both arrays, which may be the same. `carried` is the scan of the parts' results.
void scan(Reduction reduction, Type type, const Lines& lines, const void* values, const void* carried, void* results,
          const Context& context);

}  // namespace sateen::libs::array::kernels
