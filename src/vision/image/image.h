// An image is an array of shape (height, width) or (height, width, channels), of uint8 or float32, with 1 to 4
// channels.
//
// Each operator gives a new, dense array on its argument's device. Bytes are rounded to the nearest, and saturate.
#pragma once
#include <sateen/vision/types.h>

#include "libs/array/array.h"
#include "libs/array/failure.h"

namespace sateen::vision {

using libs::array::Array, libs::array::Cause, libs::array::Dims, libs::array::fail, libs::array::Type;

inline constexpr int64_t kLongestSide = 65'535, kMostPixels = int64_t{1} << 28;

/// Throws unless an image may have this size.
void require_size(Size size);
/// Throws unless the array is an image.
Size size_of(const Array& image);
inline int channels_of(const Array& image) { return image.rank() == 3 ? static_cast<int>(image.shape[2]) : 1; }

}  // namespace sateen::vision
