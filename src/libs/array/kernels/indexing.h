// Kernels that reach elements through an array of 64-bit indices.
#pragma once
#include "libs/array/kernels/job.h"
#include "libs/array/type.h"
#include "libs/common/context.h"

namespace sateen::libs::array::kernels {

struct Axis {
  int64_t extent, stride;
  /// Gets an index that is out of range, for which element 0 stands in. If it is null, the indices are trusted to be
  /// in range, and a negative one does not count from the end.
  int64_t* strays;
};

/// The operands are offsets and indices.
void add_offsets(const Axis& axis, const Job& job, const Context& context);

// The operands are values and indices, and the job is not by rows. An index moves the read, or the write.
void gather(Type type, const Axis& axis, const Job& job, const Context& context);
void scatter(Type type, const Axis& axis, const Job& job, const Context& context);

}  // namespace sateen::libs::array::kernels
