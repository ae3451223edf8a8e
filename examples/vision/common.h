// What these examples share.
#pragma once
#include <cuda_runtime.h>
#include <sateen/vision.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

namespace vision = sateen::vision;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline void expect(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

inline unsigned blocks_for(int count, int size) { return (count + size - 1) / size; }

/// An array on the device.
template <class T>
class Buffer {
 public:
  explicit Buffer(size_t count) : Buffer(std::vector<T>(count)) {}
  explicit Buffer(const std::vector<T>& host) : count_(host.size()) {
    T* made = nullptr;
    check(cudaMalloc(&made, count_ * sizeof(T)));
    data_.reset(made, [](T* held) { cudaFree(held); });
    check(cudaMemcpy(made, host.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  operator T*() const { return data_.get(); }
  void clear() const { check(cudaMemsetAsync(*this, 0, count_ * sizeof(T))); }
  std::vector<T> to_host() const {
    std::vector<T> host(count_);
    check(cudaGetLastError());
    check(cudaMemcpy(host.data(), *this, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

 private:
  size_t count_;
  std::shared_ptr<T> data_;
};

template <class T = unsigned char>
std::vector<T> to_host(const vision::Image& image) {
  std::vector<T> host(image.size().width * image.size().height * image.channels());
  check(cudaGetLastError());
  image.copy_to_host(host.data());
  return host;
}

template <class Paint>
__global__ void paint_kernel(uchar3* pixels, int width, int height, Paint colour_at) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const float3 c = colour_at(x, y);
  pixels[y * width + x] =
      make_uchar3(255 * __saturatef(c.x) + 0.5f, 255 * __saturatef(c.y) + 0.5f, 255 * __saturatef(c.z) + 0.5f);
}

/// A picture whose colours, from 0 to 1, are `colour_at(x, y)`.
template <class Paint>
vision::Image painted(vision::Size size, Paint colour_at) {
  const vision::Image image(size, 3);
  paint_kernel<<<dim3(blocks_for(size.width, 64), blocks_for(size.height, 8)), dim3(64, 8)>>>(
      image.data<uchar3>(), size.width, size.height, colour_at);
  check(cudaGetLastError());
  return image;
}

/// How many steps it takes a point to leave a Julia set, as a colour. It stands in for footage.
__device__ inline float3 julia(float x, float y, float angle, float hue) {
  const float cx = 0.7885f * cosf(angle), cy = 0.7885f * sinf(angle);
  int steps = 0;
  for (; steps < 64 && x * x + y * y < 256; ++steps) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next;
  }
  if (steps == 64) return {0, 0, 0};
  const float depth = fmaxf(steps + 1 - log2f(log2f(x * x + y * y)), 0), light = __saturatef(0.15f + depth / 14);
  const auto wave = [&](float offset) { return light * (0.55f + 0.45f * cosf(0.11f * depth + hue + offset)); };
  return {wave(0), wave(1), wave(2)};
}

template <class Body>
int run(const char* name, Body body) try {
  return body(), 0;
} catch (const std::exception& error) {
  return std::fprintf(stderr, "%s: %s\n", name, error.what()), 1;
}
