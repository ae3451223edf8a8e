// How kernels read and write images. The type is told at run time, so that a kernel is instantiated once.
#pragma once
#include "libs/array/copying.h"
#include "libs/array/transfer.h"
#include "libs/array/work.h"
#include "libs/common/launch.cuh"
#include "libs/common/numbers.h"
#include "vision/image/image.h"

namespace sateen::vision {

using libs::array::Work;

SATEEN_ANYWHERE int clamped(int value, int least, int most) {
  return value < least ? least : value > most ? most : value;
}
/// Adding 2^23 leaves the nearest whole number in a float's low bits. A NaN becomes 0.
__device__ inline unsigned char to_byte(float value) {
  value = value > 0 ? value : 0;
  return __float_as_uint((value < 255 ? value : 255) + 0x1p23f);
}

struct Pixels {
  void* data;
  int width, height, channels;
  bool are_floats;

  SATEEN_ANYWHERE int row_length() const { return width * channels; }
  SATEEN_ANYWHERE int index(int x, int y) const { return (y * width + x) * channels; }
  __device__ float operator[](int i) const {
    return are_floats ? static_cast<const float*>(data)[i] : static_cast<const unsigned char*>(data)[i];
  }
  __device__ void put(int i, float value) const {
    if (are_floats)
      static_cast<float*>(data)[i] = value;
    else
      static_cast<unsigned char*>(data)[i] = to_byte(value);
  }
};

/// A dense image, and what kernels capture of it.
struct Held {
  Array array;
  Pixels pixels;
};

inline Held input(const Work& work, const Array& image) {
  const Size size = size_of(image);
  const Array array = libs::array::dense(image);
  return {array,
          {const_cast<char*>(work.read(array)), int(size.width), int(size.height), channels_of(image),
           image.type == Type::kFloat32}};
}

/// With 0 channels it has no such dimension.
inline Held output(const Work& work, Size size, int channels, Type type) {
  require_size(size);
  if (type != Type::kUint8 && type != Type::kFloat32)
    fail(Cause::kType, "an image is of uint8 or float32, not of {}", name_of(type));
  const Array array =
      work.make(channels == 0 ? Dims{size.height, size.width} : Dims{size.height, size.width, channels}, type);
  return {array, {work.write(array), int(size.width), int(size.height), channels_of(array), type == Type::kFloat32}};
}

inline Held output_like(const Work& work, const Array& image, Size size, Type type) {
  return output(work, size, image.rank() == 2 ? 0 : channels_of(image), type);
}
inline Held output_like(const Work& work, const Array& image) {
  return output_like(work, image, size_of(image), image.type);
}

template <class T>
Array table_of(const Work& work, const std::vector<T>& values) {
  return libs::array::upload(values.data(), {int64_t(values.size() * sizeof(T))}, Type::kUint8,
                             work.stream()->device());
}

/// `Outside`, as kernels take it.
struct Surround {
  Border border;
  float4 values;

  explicit Surround(const Outside& given)
      : border(given.border), values{given.values[0], given.values[1], given.values[2], given.values[3]} {}

  /// The place in the image that stands for `i`, or -1 for the constant.
  __device__ int place(int i, int size) const {
    if (unsigned(i) < unsigned(size)) return i;
    if (border == Border::kConstant) return -1;
    if (border == Border::kReplicate || size == 1) return clamped(i, 0, size - 1);
    const int period = border == Border::kWrap ? size : border == Border::kReflect ? 2 * size : 2 * size - 2;
    i %= period, i += i < 0 ? period : 0;
    return i < size ? i : period - i - (border == Border::kReflect);
  }
  __device__ float read(const Pixels& image, int x, int y, int channel) const {
    x = place(x, image.width), y = place(y, image.height);
    return (x | y) >= 0 ? image[image.index(x, y) + channel] : constant(channel);
  }
  __device__ float constant(int channel) const {
    return channel == 0 ? values.x : channel == 1 ? values.y : channel == 2 ? values.z : values.w;
  }
};

inline constexpr int kBlockWidth = 64, kBlockHeight = 8;

template <class Body>
__global__ void __launch_bounds__(kBlockWidth* kBlockHeight)
    each_place_kernel(int width, int height, const __grid_constant__ Body body) {
  const int x = blockIdx.x * kBlockWidth + threadIdx.x, y = blockIdx.y * kBlockHeight + threadIdx.y;
  if (x < width && y < height) body(x, y);
}

/// Calls `body(x, y)` on the device.
template <class Body>
void each_place(const Work& work, int width, int height, const Body& body) {
  const dim3 grid(libs::divide_up(width, kBlockWidth), libs::divide_up(height, kBlockHeight));
  libs::launch(each_place_kernel<Body>, {grid, {kBlockWidth, kBlockHeight}}, work.context(), width, height, body);
}

}  // namespace sateen::vision
