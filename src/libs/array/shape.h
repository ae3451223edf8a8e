// Shapes, strides and axes.
#pragma once
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <string>

namespace sateen::libs::array {

inline constexpr int kMostDimensions = 64;

using Dims = boost::container::small_vector<int64_t, 6>;

/// As Python writes a tuple.
std::string text_of(const Dims& dims);

/// Throws unless the shape can be that of an array.
int64_t checked_size(const Dims& shape);
/// Of an array whose last index varies fastest, with no gaps.
Dims dense_strides(const Dims& shape);
Dims broadcast(const Dims& a, const Dims& b);

/// Counts a negative axis from the end.
int axis_in(int64_t axis, int rank);
/// A bit for each axis. None may repeat.
uint64_t mask_of(const Dims& axes, int rank);

/// Dimensions that are walked as one.
struct Run {
  int64_t extent, stride;
};
using Runs = boost::container::small_vector<Run, 6>;

/// Adds a dimension that varies faster than the others, as a part of the last run if it can be. One of extent 1 is
/// left out.
void extend(Runs& runs, int64_t extent, int64_t stride);

}  // namespace sateen::libs::array
