#include "vision/image/geometry.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

namespace array = libs::array;

Array reversed(const Array& x, int axis) { return array::slice(x, axis, x.shape[axis] - 1, x.shape[axis], -1); }

/// The weight of the pixel at this distance, which is within the method's reach.
template <int kTaps>
__device__ float weight_at(float distance) {
  constexpr float kSlope = -0.75f;
  const float x = fabsf(distance);
  if (kTaps < 4) return kTaps == 1 ? 1 : 1 - x;
  return x <= 1 ? ((kSlope + 2) * x - (kSlope + 3)) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * kSlope;
}

template <int kTaps>
struct Warp {
  Pixels from, to;
  Surround surround;
  float matrix[9];

  __device__ void operator()(int x, int y) const {
    constexpr float kFar = 1 << 24;
    const float depth = matrix[6] * x + matrix[7] * y + matrix[8];
    const auto coordinate = [&](int row) {
      return fminf(fmaxf((matrix[3 * row] * x + (matrix[3 * row + 1] * y + matrix[3 * row + 2])) / depth, -kFar), kFar);
    };
    const float u = coordinate(0), v = coordinate(1);
    const int left = kTaps == 1 ? rintf(u) : floorf(u) - (kTaps == 4),
              top = kTaps == 1 ? rintf(v) : floorf(v) - (kTaps == 4);
    // A tap that is off the image reads any pixel with no weight, and the constant has the weight that is left.
    int columns[kTaps], rows[kTaps];
    float across[kTaps], down[kTaps], off_across = 0, off_down = 0;
#pragma unroll
    for (int k = 0; k < kTaps; ++k) {
      const int column = surround.place(left + k, from.width), row = surround.place(top + k, from.height);
      columns[k] = max(column, 0) * from.channels, rows[k] = max(row, 0) * from.row_length();
      across[k] = column < 0 ? 0 : weight_at<kTaps>(u - (left + k)),
      down[k] = row < 0 ? 0 : weight_at<kTaps>(v - (top + k));
      off_across += column < 0 ? weight_at<kTaps>(u - (left + k)) : 0,
          off_down += row < 0 ? weight_at<kTaps>(v - (top + k)) : 0;
    }
    const float rest = 1 - (1 - off_across) * (1 - off_down);
#pragma unroll 1
    for (int channel = 0; channel < from.channels; ++channel) {
      float sum = rest == 0 ? 0 : rest * surround.constant(channel);
#pragma unroll
      for (int k = 0; k < kTaps * kTaps; ++k) {
        const float weight = down[k / kTaps] * across[k % kTaps],
                    value = from[rows[k / kTaps] + columns[k % kTaps] + channel];
        sum += weight == 0 ? 0 : weight * value;
      }
      to.put(to.index(x, y) + channel, sum);
    }
  }
};

template <int kTaps>
void warp_with(const Work& work, const Pixels& from, const Pixels& to, const Outside& outside,
               const std::array<double, 9>& to_source) {
  Warp<kTaps> each{from, to, Surround(outside)};
  std::ranges::copy(to_source, each.matrix);
  if (!std::ranges::all_of(each.matrix, [](float value) { return std::isfinite(value); }))
    fail(Cause::kValue, "a warp's matrix must be finite");
  each_place(work, to.width, to.height, each);
}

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
  const auto run = method == Method::kNearest    ? warp_with<1>
                   : method == Method::kBilinear ? warp_with<2>
                                                 : warp_with<4>;
  run(work, from.pixels, to.pixels, outside, to_source);
  return to.array;
}

}  // namespace sateen::vision
