// Grey and HSV, for the conversions and for augmentation. A hue is in sixths of a turn.
#pragma once
#include <cuda_runtime.h>

namespace sateen::vision {

__device__ inline float grey_of(float3 rgb) { return 0.299f * rgb.x + 0.587f * rgb.y + 0.114f * rgb.z; }

__device__ inline float3 to_hsv(float3 rgb) {
  const auto [r, g, b] = rgb;
  const float value = fmaxf(fmaxf(r, g), b), chroma = value - fminf(fminf(r, g), b);
  const float hue = chroma == 0 ? 0
                                : (value == r   ? g - b
                                   : value == g ? b - r + 2 * chroma
                                                : r - g + 4 * chroma) /
                                      chroma;
  return {hue < 0 ? hue + 6 : hue, value == 0 ? 0 : chroma / value, value};
}

/// The hue may be of any size.
__device__ inline float3 from_hsv(float3 hsv) {
  const auto channel = [&](float offset) {
    float k = hsv.x + offset;
    k -= 6 * floorf(k * (1.0f / 6));
    return hsv.z - hsv.z * hsv.y * __saturatef(fminf(k, 4 - k));
  };
  return {channel(5), channel(3), channel(1)};
}

}  // namespace sateen::vision
