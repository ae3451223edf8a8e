#pragma once
#include <span>

#include "vision/augment/steps.h"

namespace sateen::vision::augment {

/// From bytes of shape (pictures, height, width, 3) to floats of shape (pictures, 3, height, width). In a mixup, each
/// picture keeps `own_share` of itself.
Array colour(const Array& batch, const std::vector<Step>& steps, std::span<const uint64_t> keys, float own_share,
             bool has_channels_last);

}  // namespace sateen::vision::augment
