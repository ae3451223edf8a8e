// Every conversion goes through RGB from 0 to 255.
#include "vision/image/colour.h"
#include "vision/image/hues.cuh"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

namespace array = libs::array;

struct YCbCr {
  /// Red's and blue's shares of the luma, and how luma and chroma are stored.
  float red, blue, black, luma_range, chroma_range;

  explicit YCbCr(Encoding encoding) {
    constexpr float kShares[][2] = {{0.299f, 0.114f}, {0.2126f, 0.0722f}, {0.2627f, 0.0593f}};
    red = kShares[int(encoding.standard)][0], blue = kShares[int(encoding.standard)][1];
    black = encoding.is_full_range ? 0 : 16;
    luma_range = encoding.is_full_range ? 1 : 219.0f / 255, chroma_range = encoding.is_full_range ? 1 : 224.0f / 255;
  }
  __device__ float3 of(float3 rgb) const {
    const float luma = red * rgb.x + (1 - red - blue) * rgb.y + blue * rgb.z;
    return {black + luma * luma_range, 128 + (rgb.z - luma) * (chroma_range / (2 - 2 * blue)),
            128 + (rgb.x - luma) * (chroma_range / (2 - 2 * red))};
  }
  __device__ float3 rgb(float3 stored) const {
    const float luma = (stored.x - black) * (1 / luma_range);
    const float to_blue = (stored.y - 128) * ((2 - 2 * blue) / chroma_range),
                to_red = (stored.z - 128) * ((2 - 2 * red) / chroma_range);
    return {luma + to_red, luma - (red * to_red + blue * to_blue) * (1 / (1 - red - blue)), luma + to_blue};
  }
};

struct Colours {
  Pixels pixels;
  Space space;
  YCbCr ycbcr;

  __device__ float3 read(int x, int y) const {
    const int i = pixels.index(x, y);
    const float scale = pixels.are_floats ? 255 : 1, a = pixels[i];
    if (space == Space::kGrey) return {a * scale, a * scale, a * scale};
    const float3 stored{a * scale, pixels[i + 1] * scale, pixels[i + 2] * scale};
    if (space == Space::kHsv) return from_hsv({a / (pixels.are_floats ? 60 : 30), stored.y / 255, stored.z});
    if (space == Space::kYuv) return ycbcr.rgb(stored);
    return space == Space::kBgr ? float3{stored.z, stored.y, stored.x} : stored;
  }
  __device__ void write(int x, int y, float3 colour) const {
    const int i = pixels.index(x, y);
    const float scale = pixels.are_floats ? 255 : 1;
    if (space == Space::kGrey) return pixels.put(i, grey_of(colour) / scale);
    if (space == Space::kHsv) {
      colour = to_hsv(colour), colour.y *= 255;
      colour.x = pixels.are_floats ? colour.x * (60 * scale) : colour.x * 30 >= 179.5f ? 0 : colour.x * 30;
    }
    if (space == Space::kYuv) colour = ycbcr.of(colour);
    if (space == Space::kBgr) colour = {colour.z, colour.y, colour.x};
    pixels.put(i, colour.x / scale), pixels.put(i + 1, colour.y / scale), pixels.put(i + 2, colour.z / scale);
    if (space == Space::kRgba) pixels.put(i + 3, 255 / scale);
  }
};

struct Plane {
  const void* data;
  int down, across;

  Plane(const Work& work, const Array& plane)
      : data(work.read(plane)), down(plane.strides[0]), across(plane.strides[1]) {}
  __device__ float at(int x, int y, bool is_wide) const {
    const int i = y * down + x * across;
    return is_wide ? static_cast<const uint16_t*>(data)[i] : static_cast<const uint8_t*>(data)[i];
  }
};

bool is_subsampled(Space space) { return space == Space::kNv12 || space == Space::kI420; }
int channels_in(Space space) {
  return space == Space::kGrey || is_subsampled(space) ? 1 : space == Space::kRgba ? 4 : 3;
}

/// Of a dense image.
Planes planes_of(const Array& image, Space space) {
  const int64_t height = image.shape[0] / 3 * 2, width = image.shape[1];
  const Array whole = *array::view_as(image, {image.shape[0], width}),
              rest = array::slice(whole, 0, height, height / 2);
  const bool are_paired = space == Space::kNv12;
  const Array both =
      *array::view_as(rest, are_paired ? Dims{height / 2, width / 2, 2} : Dims{2, height / 2, width / 2});
  const auto chroma = [&, axis = are_paired ? 2 : 0](int k) {
    return array::without_axis(array::slice(both, axis, k, 1), axis);
  };
  return {array::slice(whole, 0, 0, height), chroma(0), chroma(1)};
}

/// The chroma is the mean of four pixels'.
Array subsampled(const Work& work, const Colours& from, Space space) {
  const int width = from.pixels.width, height = from.pixels.height;
  if (width % 2 != 0 || height % 2 != 0)
    fail(Cause::kValue, "NV12 and I420 need an even width and height, not {} by {}", width, height);
  const Held result = output(work, {width, height / 2 * 3}, 0, Type::kUint8);
  each_place(work, width / 2, height / 2,
             [=, to = static_cast<unsigned char*>(result.pixels.data), are_paired = space == Space::kNv12] __device__(
                 int x, int y) {
               float cb = 0, cr = 0;
#pragma unroll 1
               for (int k = 0; k < 4; ++k) {
                 const float3 stored = from.ycbcr.of(from.read(2 * x + k % 2, 2 * y + k / 2));
                 to[(2 * y + k / 2) * width + 2 * x + k % 2] = to_byte(stored.x), cb += stored.y, cr += stored.z;
               }
               const int place = width * height + (y * (width / 2) + x) * (are_paired ? 2 : 1);
               to[place] = to_byte(cb / 4), to[place + (are_paired ? 1 : width * height / 4)] = to_byte(cr / 4);
             });
  return result.array;
}

}  // namespace

Array to_rgb(const Planes& planes, Encoding encoding) {
  const Work work(planes.y.device());
  const Held result = output(work, {planes.y.shape[1], planes.y.shape[0]}, 3, Type::kUint8);
  const float scale = encoding.is_full_range ? 255.0f / ((1 << planes.bits) - 1) : 256.0f / (1 << planes.bits);
  each_place(work, result.pixels.width, result.pixels.height,
             [scale, luma = Plane(work, planes.y), cb = Plane(work, planes.cb), cr = Plane(work, planes.cr),
              shift_x = planes.shift_x, shift_y = planes.shift_y, is_wide = planes.bits > 8,
              middle = 1 << (planes.bits - 1), ycbcr = YCbCr(encoding), width = result.pixels.width,
              to = static_cast<uchar3*>(result.pixels.data)] __device__(int x, int y) {
               const auto chroma = [&](const Plane& plane) {
                 return (plane.at(x >> shift_x, y >> shift_y, is_wide) - middle) * scale + 128;
               };
               const float3 rgb = ycbcr.rgb({luma.at(x, y, is_wide) * scale, chroma(cb), chroma(cr)});
               to[y * width + x] = {to_byte(rgb.x), to_byte(rgb.y), to_byte(rgb.z)};
             });
  return result.array;
}

Array packed(const Planes& planes, Space space) {
  const Work work(planes.y.device());
  const Array result = output(work, {planes.y.shape[1], planes.y.shape[0] / 2 * 3}, 0, Type::kUint8).array;
  const Planes parts = planes_of(result, space);
  array::assign(parts.y, planes.y), array::assign(parts.cb, planes.cb), array::assign(parts.cr, planes.cr);
  return result;
}

Array convert(const Array& image, Space from, Space to, Encoding encoding) {
  const Work work(image.device());
  const Held held = input(work, image);
  if (channels_of(image) != channels_in(from))
    fail(Cause::kValue, "that colour space has {} channels, and the image has {}", channels_in(from),
         channels_of(image));
  if (is_subsampled(from) && (image.type != Type::kUint8 || image.shape[0] % 3 != 0 || image.shape[1] % 2 != 0))
    fail(Cause::kValue, "NV12 and I420 are uint8 of shape (height * 3 / 2, width), with both even, not {} of shape {}",
         name_of(image.type), array::text_of(image.shape));
  if (from == to) return array::copy(image);
  if (is_subsampled(from)) {
    const Planes planes = planes_of(held.array, from);
    if (is_subsampled(to)) return packed(planes, to);
    const Array rgb = to_rgb(planes, encoding);
    return to == Space::kRgb ? rgb : convert(rgb, Space::kRgb, to, encoding);
  }
  const Colours source{held.pixels, from, YCbCr(encoding)};
  if (is_subsampled(to)) return subsampled(work, source, to);
  const Held result = output(work, size_of(image), to == Space::kGrey ? 0 : channels_in(to), image.type);
  each_place(work, held.pixels.width, held.pixels.height,
             [source, target = Colours{result.pixels, to, source.ycbcr}] __device__(int x, int y) {
               target.write(x, y, source.read(x, y));
             });
  return result.array;
}

Array normalize(const Array& image, float scale, const std::array<float, 4>& means,
                const std::array<float, 4>& deviations, bool puts_channels_first) {
  const Work work(image.device());
  const Held held = input(work, image);
  const Pixels from = held.pixels;
  struct {
    float factors[4], terms[4];
  } line;
  for (int c = 0; c < 4; ++c) {
    if (c < from.channels && !(deviations[c] != 0)) fail(Cause::kValue, "a deviation must not be 0");
    line.factors[c] = scale / deviations[c], line.terms[c] = -means[c] / deviations[c];
  }
  const Array result =
      work.make(puts_channels_first ? Dims{from.channels, from.height, from.width} : image.shape, Type::kFloat32);
  each_place(work, from.width, from.height, [=, to = work.write<float>(result)] __device__(int x, int y) {
    for (int c = 0; c < from.channels; ++c) {
      const int i = from.index(x, y) + c;
      to[puts_channels_first ? (c * from.height + y) * from.width + x : i] = from[i] * line.factors[c] + line.terms[c];
    }
  });
  return result;
}

}  // namespace sateen::vision
