// A 7 by 7 convolution, made faster step by step. It prints each step's time, checks each against the host's sums, and
// writes convolution.png: the picture on the left, and the result on the right.
//
//   sateen-cc -std=c++20 -O2 --extended-lambda convolution_steps.cu -lsateen-image -o convolution_steps
//   ./convolution_steps [PHOTOGRAPH]
#include <algorithm>
#include <cmath>
#include <functional>

#include "common.h"

constexpr int kSize = 7, kRadius = kSize / 2, kAcross = 64, kDown = 8;

__constant__ float filter[kSize][kSize];

struct Plane {
  float* values;
  int width, height;

  __host__ __device__ float nearest(int x, int y) const {
    return values[(y < 0 ? 0 : y >= height ? height - 1 : y) * width + (x < 0 ? 0 : x >= width ? width - 1 : x)];
  }
};

// 1. A thread for each pixel, and everything from global memory.
__global__ void plain(Plane from, const float* weights, int size, float* to) {
  const int x = blockIdx.x * kAcross + threadIdx.x, y = blockIdx.y * kDown + threadIdx.y;
  if (x >= from.width || y >= from.height) return;
  float sum = 0;
  for (int i = 0; i < size; ++i)
    for (int j = 0; j < size; ++j) sum += weights[i * size + j] * from.nearest(x + j - size / 2, y + i - size / 2);
  to[y * from.width + x] = sum;
}

// 2. The filter is in constant memory, and its size is known, so the loops unroll.
__global__ void constant(Plane from, float* to) {
  const int x = blockIdx.x * kAcross + threadIdx.x, y = blockIdx.y * kDown + threadIdx.y;
  if (x >= from.width || y >= from.height) return;
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kSize; ++i)
#pragma unroll
    for (int j = 0; j < kSize; ++j) sum += filter[i][j] * from.nearest(x + j - kRadius, y + i - kRadius);
  to[y * from.width + x] = sum;
}

// 3. A block loads its tile into shared memory, and so meets the image's edges once, not at each weight.
// 4. A thread makes several rows, so each value that it loads is used up to seven times.
template <int kRows>
__global__ void tiled(Plane from, float* to) {
  __shared__ float tile[kDown * kRows + kSize - 1][kAcross + kSize - 1];
  const int left = blockIdx.x * kAcross, top = blockIdx.y * kDown * kRows;
  const bool is_inside = left >= kRadius && top >= kRadius && left + kAcross + kRadius <= from.width &&
                         top + kDown * kRows + kRadius <= from.height;
  for (int i = threadIdx.y; i < kDown * kRows + kSize - 1; i += kDown)
    for (int j = threadIdx.x; j < kAcross + kSize - 1; j += kAcross) {
      const int x = left + j - kRadius, y = top + i - kRadius;
      tile[i][j] = is_inside ? from.values[y * from.width + x] : from.nearest(x, y);
    }
  __syncthreads();
  float sums[kRows] = {};
#pragma unroll
  for (int i = 0; i < kRows + kSize - 1; ++i)
#pragma unroll
    for (int j = 0; j < kSize; ++j) {
      const float value = tile[threadIdx.y * kRows + i][threadIdx.x + j];
#pragma unroll
      for (int row = 0; row < kRows; ++row)
        if (i >= row && i - row < kSize) sums[row] += filter[i - row][j] * value;
    }
#pragma unroll
  for (int row = 0; row < kRows; ++row)
    if (const int x = left + threadIdx.x, y = top + threadIdx.y * kRows + row; x < from.width && y < from.height)
      to[y * from.width + x] = sums[row];
}

/// The best of a few runs.
float milliseconds_of(const std::function<void()>& step) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start)), check(cudaEventCreate(&stop));
  float best = INFINITY, taken = 0;
  for (int k = 0; k < 6; ++k, best = std::min(best, taken)) {
    check(cudaEventRecord(start)), step(), check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop)), check(cudaEventElapsedTime(&taken, start, stop));
  }
  check(cudaEventDestroy(start)), check(cudaEventDestroy(stop));
  return best;
}

/// The slope of a Gaussian along the diagonal, which lights a picture from one corner.
std::vector<float> relief() {
  std::vector<float> weights;
  for (int i = -kRadius; i <= kRadius; ++i)
    for (int j = -kRadius; j <= kRadius; ++j) weights.push_back((i + j) * std::exp(-(i * i + j * j) / 4.5f) / 6);
  return weights;
}

void compare_steps(const char* photograph) {
  const vision::Image colour =
      photograph ? vision::load(photograph) : painted({3840, 2160}, [] __device__(int x, int y) {
        return julia((x - 1920) / 1150.0f, (y - 1080) / 1150.0f, 2.95f, 3);
      });
  const vision::Image grey = normalize(convert(colour, vision::Space::kRgb, vision::Space::kGrey), 1.0f / 255);
  const Plane from{grey.data<float>(), int(grey.size().width), int(grey.size().height)};
  const std::vector<float> weights = relief();
  const Buffer<float> device_weights(weights);
  check(cudaMemcpyToSymbol(filter, weights.data(), sizeof filter));

  std::vector<float> values = to_host<float>(grey), wanted;
  const Plane on_host{values.data(), from.width, from.height};
  constexpr size_t kEvery = 61;
  for (size_t i = 0; i < values.size(); i += kEvery) {
    double sum = 0;
    for (int k = 0; k < kSize * kSize; ++k)
      sum += weights[k] * on_host.nearest(i % from.width + k % kSize - kRadius, i / from.width + k / kSize - kRadius);
    wanted.push_back(sum);
  }

  vision::Image result(grey.size(), 1, vision::Element::kFloat);
  float* const to = result.data<float>();
  const dim3 block(kAcross, kDown);
  const auto grid = [&](int rows) {
    return dim3(blocks_for(from.width, kAcross), blocks_for(from.height, kDown * rows));
  };
  const std::pair<const char*, std::function<void()>> steps[] = {
      {"1. Global memory", [&] { plain<<<grid(1), block>>>(from, device_weights, kSize, to); }},
      {"2. A constant filter", [&] { constant<<<grid(1), block>>>(from, to); }},
      {"3. Shared tiles", [&] { tiled<1><<<grid(1), block>>>(from, to); }},
      {"4. Four rows a thread", [&] { tiled<4><<<grid(4), block>>>(from, to); }},
      {"sateen::vision::correlate",
       [&] { result = correlate(grey, {{kSize, kSize}, weights}, {vision::Border::kReplicate}); }}};
  const float copy = milliseconds_of(
      [&] { check(cudaMemcpyAsync(to, from.values, values.size() * sizeof(float), cudaMemcpyDefault)); });
  std::printf("%d by %d\n%-28s %9.3f ms\n", from.width, from.height, "A copy", copy);
  for (const auto& [name, step] : steps) {
    check(cudaMemset(to, 0, values.size() * sizeof(float)));
    const float taken = milliseconds_of(step);
    std::printf("%-28s %9.3f ms, %5.1f copies\n", name, taken, taken / copy);
    const std::vector<float> found = to_host<float>(result);
    for (size_t k = 0; k < wanted.size(); ++k)
      expect(std::fabs(found[k * kEvery] - wanted[k]) < 1e-4f, "that step's sums are wrong");
  }

  const vision::Image halves =
      painted(grey.size(), [from, given = colour.data<uchar3>(), sums = result.data<float>()] __device__(int x, int y) {
        const uchar3 c = given[y * from.width + x];
        const float level = 0.5f + sums[y * from.width + x];
        return 2 * x < from.width ? float3{c.x / 255.0f, c.y / 255.0f, c.z / 255.0f} : float3{level, level, level};
      });
  save(resize(halves, {960, std::max(960 * from.height / from.width, 1)}), "convolution.png");
}

int main(int argc, char** argv) {
  return run("convolution_steps", [&] { compare_steps(argc > 1 ? argv[1] : nullptr); });
}
