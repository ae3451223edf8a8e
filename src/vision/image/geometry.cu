#include "vision/image/geometry.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

namespace array = libs::array;

Array reversed(const Array& x, int axis) { return array::slice(x, axis, x.shape[axis] - 1, x.shape[axis], -1); }

/// The weight of the pixel at this distance, which is within the method's reach.
__device__ float weight_at(float distance, int taps) {
  constexpr float kSlope = -0.75f;
  const float x = fabsf(distance);
  if (taps < 4) return taps == 1 ? 1 : 1 - x;
  return x <= 1 ? ((kSlope + 2) * x - (kSlope + 3)) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * kSlope;
}

struct Warp {
  Pixels from, to;
  Surround surround;
  float matrix[9];
  int taps;

  __device__ void operator()(int x, int y) const {
    constexpr float kFar = 1 << 24;
    const float depth = matrix[6] * x + matrix[7] * y + matrix[8];
    const auto coordinate = [&](int row) {
      return fminf(fmaxf((matrix[3 * row] * x + (matrix[3 * row + 1] * y + matrix[3 * row + 2])) / depth, -kFar), kFar);
    };
    const float u = coordinate(0), v = coordinate(1);
    const int left = taps == 1 ? rintf(u) : floorf(u) - (taps == 4),
              top = taps == 1 ? rintf(v) : floorf(v) - (taps == 4);
    const bool is_inside = left >= 0 && top >= 0 && left + taps <= from.width && top + taps <= from.height;
    for (int channel = 0; channel < from.channels; ++channel) {
      float sum = 0;
      for (int i = 0; i < taps; ++i)
        for (int j = 0; j < taps; ++j) {
          const float value = is_inside ? from[from.index(left + j, top + i) + channel]
                                        : surround.read(from, left + j, top + i, channel);
          sum += weight_at(v - (top + i), taps) * weight_at(u - (left + j), taps) * value;
        }
      to.put(to.index(x, y) + channel, sum);
    }
  }
};

}  // namespace

Array crop(const Array& image, int64_t x, int64_t y, Size size) {
  const Size whole = size_of(image);
  require_size(size);
  if (x < 0 || y < 0 || x > whole.width - size.width || y > whole.height - size.height)
    fail(Cause::kValue, "{} by {} pixels at ({}, {}) are not all in an image of {} by {}", size.width, size.height, x,
         y, whole.width, whole.height);
  return array::copy(array::slice(array::slice(image, 0, y, size.height), 1, x, size.width));
}

Array flip(const Array& image, bool horizontally, bool vertically) {
  size_of(image);
  const Array across = horizontally ? reversed(image, 1) : image;
  return array::copy(vertically ? reversed(across, 0) : across);
}

Array turn(const Array& image, int quarters) {
  size_of(image);
  quarters &= 3;
  return flip(quarters % 2 == 1 ? array::move_axis(image, 0, 1) : image, quarters >= 2, quarters == 1 || quarters == 2);
}

Array warp(const Array& image, const std::array<double, 9>& to_source, Size size, Method method,
           const Outside& outside) {
  if (method > Method::kBicubic) fail(Cause::kValue, "a warp's method is nearest, bilinear or bicubic");
  const Work work(image.device());
  const Held from = input(work, image), to = output_like(work, image, size, image.type);
  Warp each{from.pixels, to.pixels, Surround(outside), {}, 1 << static_cast<int>(method)};
  std::ranges::copy(to_source, each.matrix);
  if (!std::ranges::all_of(each.matrix, [](float value) { return std::isfinite(value); }))
    fail(Cause::kValue, "a warp's matrix must be finite");
  each_place(work, size.width, size.height, each);
  return to.array;
}

}  // namespace sateen::vision
