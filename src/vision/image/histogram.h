#pragma once
#include "vision/image/image.h"

namespace sateen::vision {

/// Counts in int32, of shape (bins,) or (channels, bins). The bins are equal, from `low` up to but without `high`.
Array histogram(const Array& image, int bins, double low, double high);
/// Of bytes, each channel on its own.
Array equalize(const Array& image);

}  // namespace sateen::vision
