// Colour spaces, and the scaling that a network's input needs.
#pragma once
#include "vision/image/image.h"

namespace sateen::vision {

Array convert(const Array& image, Space from, Space to, Encoding encoding);

/// Planes of uint8 or uint16, which may be any views. Each of `cb` and `cr` serves 2 to the power of a shift pixels.
struct Planes {
  Array y, cb, cr;
  int shift_x = 1, shift_y = 1, bits = 8;
};
Array to_rgb(const Planes& planes, Encoding encoding);
/// As NV12 or I420, of which they are the parts.
Array packed(const Planes& planes, Space space);

/// (value * scale - mean) / deviation, in float32, of shape (channels, height, width) if asked.
Array normalize(const Array& image, float scale, const std::array<float, 4>& means,
                const std::array<float, 4>& deviations, bool puts_channels_first);

}  // namespace sateen::vision
