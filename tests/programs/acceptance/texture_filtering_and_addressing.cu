// Texture objects sample with point and linear filtering in all four address modes, and a refused
// texture leaves later ones unharmed.
#include <algorithm>
#include <cmath>
#include "expect.h"

constexpr int kWidth = 8, kHeight = 4;

__global__ void sample(cudaTextureObject_t texture, const float2* points, float* out) {
  float2 p = points[threadIdx.x];
  out[threadIdx.x] = tex2D<float>(texture, p.x / kWidth, p.y / kHeight);
}

int resolve(int i, int size, cudaTextureAddressMode mode) {
  int folded = (i + 8 * size) % (2 * size);
  if (mode == cudaAddressModeWrap) return folded % size;
  if (mode == cudaAddressModeMirror) return folded < size ? folded : 2 * size - 1 - folded;
  if (mode == cudaAddressModeClamp) return std::clamp(i, 0, size - 1);
  return i >= 0 && i < size ? i : -1;
}

int main() {
  std::vector<float> image(kWidth * kHeight);
  for (int i = 0; i < kWidth * kHeight; ++i) image[i] = 1 + i * i % 37;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  cudaTextureDesc settings{};
  settings.normalizedCoords = 1;
  cudaTextureObject_t texture = 0;
  EXPECT(cudaCreateTextureObject(&texture, &resource, &settings, nullptr) != cudaSuccess);  // No array yet.
  EXPECT(cudaGetLastError() != cudaSuccess);
  CUDA_OK(cudaMallocArray(&resource.res.array.array, &format, kWidth, kHeight));
  const size_t pitch = kWidth * sizeof(float);
  CUDA_OK(
      cudaMemcpy2DToArray(resource.res.array.array, 0, 0, image.data(), pitch, pitch, kHeight, cudaMemcpyHostToDevice));

  std::vector<float2> points;  // In texels, at odd eighths: exact in the filter's 8 fractional bits.
  for (int i = 0; i < 200; ++i) points.push_back({i * 13 % 80 / 4.0f - 5.875f, i * 7 % 44 / 4.0f - 2.875f});
  float2* d_points = to_device(points);
  float* out = to_device(std::vector<float>(points.size()));

  for (auto mode : {cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder})
    for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
      settings.addressMode[0] = settings.addressMode[1] = mode;
      settings.filterMode = filter;
      CUDA_OK(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
      sample<<<1, points.size()>>>(texture, d_points, out);
      auto got = to_host(out, points.size());
      auto texel = [&](float x, float y) {
        int i = resolve(std::floor(x), kWidth, mode), j = resolve(std::floor(y), kHeight, mode);
        return i < 0 || j < 0 ? 0.0f : image[j * kWidth + i];
      };
      for (size_t i = 0; i < points.size(); ++i) {
        float x = points[i].x - 0.5f, y = points[i].y - 0.5f, a = x - std::floor(x), b = y - std::floor(y);
        float blend = (1 - b) * ((1 - a) * texel(x, y) + a * texel(x + 1, y)) +
                      b * ((1 - a) * texel(x, y + 1) + a * texel(x + 1, y + 1));
        float want = filter == cudaFilterModeLinear ? blend : texel(points[i].x, points[i].y);
        EXPECT(std::fabs(got[i] - want) < 1e-3f, mode, filter, i, got[i], want);
      }
      CUDA_OK(cudaDestroyTextureObject(texture));
    }
  CUDA_OK(cudaFreeArray(resource.res.array.array));
}
