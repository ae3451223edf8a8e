// A block brings its tile and the halo into shared memory once. A thread then sums a column of outputs, so each value
// that it reads serves several of them. The weights are among the kernel's parameters, which a GPU keeps in its
// constant bank. Channels need no care: a row is one run of elements, and a filter's taps are a pixel apart.
#include <numeric>

#include "vision/image/filters.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

constexpr int kTileWidth = 128, kRowsEach = 8, kThreadRows = 2, kTileHeight = kRowsEach * kThreadRows;
constexpr int kMostConstants = 225, kLongestTiled = 33;

struct Job {
  Pixels from, to;
  Surround surround;
  int rows, columns;
  float weights[kMostConstants];

  /// An element of a row, either of which may be outside the image.
  __device__ float anywhere(int element, int y) const {
    if (unsigned(y) < unsigned(from.height) && unsigned(element) < unsigned(from.row_length()))
      return from[y * from.row_length() + element];
    const int channels = from.channels, x = (element - (element < 0 ? channels - 1 : 0)) / channels;
    return surround.read(from, x, y, element - x * channels);
  }
};

template <int kColumns>
constexpr int kPitch = kTileWidth + 4 * ((kColumns ? kColumns : kLongestTiled) - 1);

/// Sizes of 0 are told at run time.
template <int kRows, int kColumns>
__device__ void load_tile(const Job& job, int left, int top, float* tile) {
  constexpr int kStep = kPitch<kColumns>;
  const int columns = kColumns ? kColumns : job.columns, height = kTileHeight + (kRows ? kRows : job.rows) - 1;
  const int length = job.from.row_length(), before = columns / 2 * job.from.channels,
            halo = (columns - 1) * job.from.channels, element = left + threadIdx.x;
  float* const own = tile + before + threadIdx.x;
  // With no branch among them, a thread's reads are all under way at once.
  const auto load_column = [&](const auto* from) {
#pragma unroll
    for (int k = 0; k < (height + kThreadRows - 1) / kThreadRows; ++k)
      if (const int row = threadIdx.y + k * kThreadRows; (kRows && height % kThreadRows == 0) || row < height)
        own[row * kStep] = from[(top + row) * length + element];
  };
  if (top < 0 || top + height > job.from.height || element >= length) {
#pragma unroll 1
    for (int row = threadIdx.y; row < height; row += kThreadRows) own[row * kStep] = job.anywhere(element, top + row);
  } else if (job.from.are_floats) {
    load_column(static_cast<const float*>(job.from.data));
  } else {
    load_column(static_cast<const unsigned char*>(job.from.data));
  }
#pragma unroll 1
  for (unsigned k = threadIdx.y * kTileWidth + threadIdx.x; k < unsigned(halo * height);
       k += kTileWidth * kThreadRows) {
    const int row = k / halo, place = k % halo, column = place < before ? place : place + kTileWidth;
    tile[row * kStep + column] = job.anywhere(left - before + column, top + row);
  }
}

template <int kRows, int kColumns>
__global__ void __launch_bounds__(kTileWidth* kThreadRows, 6) tiled_kernel(const __grid_constant__ Job job) {
  extern __shared__ float tile[];
  constexpr int kStep = kPitch<kColumns>;
  const int rows = kRows ? kRows : job.rows, channels = job.from.channels, length = job.from.row_length();
  // Tiles at the bottom are slow to load, so they start first.
  const int left = blockIdx.x * kTileWidth, top = ((blockIdx.y ? blockIdx.y : gridDim.y) - 1) * kTileHeight;
  load_tile<kRows, kColumns>(job, left, top - rows / 2, tile);
  __syncthreads();

  const int element = left + threadIdx.x;
  if (element >= length) return;
  const int first = threadIdx.y * kRowsEach;
  float sums[kRowsEach] = {};
  const float* own = tile + first * kStep + threadIdx.x;
  if constexpr (kRows > 0) {
#pragma unroll
    for (int i = 0; i < kRowsEach + kRows - 1; ++i)
#pragma unroll
      for (int j = 0; j < kColumns; ++j) {
        const float value = own[i * kStep + j * channels];
#pragma unroll
        for (int out = 0; out < kRowsEach; ++out)
          if (i >= out && i - out < kRows) sums[out] += value * job.weights[(i - out) * kColumns + j];
      }
  } else {
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < job.columns; ++j)
#pragma unroll
        for (int out = 0; out < kRowsEach; ++out)
          sums[out] += own[(i + out) * kStep + j * channels] * job.weights[i * job.columns + j];
  }
  // Were each store only behind a test of its own, the compiler would move each sum there, one long chain after
  // another.
  const int y = top + first;
  if (job.to.are_floats && top + kTileHeight <= job.to.height) {
#pragma unroll
    for (int out = 0; out < kRowsEach; ++out)
      static_cast<float*>(job.to.data)[(y + out) * length + element] = sums[out];
    return;
  }
#pragma unroll
  for (int out = 0; out < kRowsEach; ++out)
    if (y + out < job.to.height) job.to.put((y + out) * length + element, sums[out]);
}

/// Says whether the device has the shared memory.
template <int kRows, int kColumns>
bool try_tiled(const Work& work, const Job& job) {
  const size_t bytes = sizeof(float) * kPitch<kColumns> * (kTileHeight + job.rows - 1);
  if (bytes > work.context().device->shared_bytes) return false;
  const dim3 grid(libs::divide_up(job.to.row_length(), kTileWidth), libs::divide_up(job.to.height, kTileHeight));
  libs::launch(tiled_kernel<kRows, kColumns>, {grid, {kTileWidth, kThreadRows}, bytes}, work.context(), job);
  return true;
}

/// The coefficients of (x - 1)^order (x + 1)^(size - 1 - order).
std::vector<float> binomial_derivative(int order, int size) {
  std::vector<float> weights{1};
  for (int k = 1; k < size; ++k) {
    const float sign = k <= order ? -1 : 1;
    weights.push_back(0);
    for (int i = k; i >= 0; --i) weights[i] = sign * weights[i] + (i > 0 ? weights[i - 1] : 0);
  }
  return weights;
}

std::vector<float> gaussian_weights(int64_t size, double sigma, Type type) {
  if (!(sigma >= 0 && sigma <= 4096) || size < 0 || size > kLongestSide || (size == 0 ? sigma == 0 : size % 2 == 0))
    fail(Cause::kValue, "a Gaussian needs an odd size, or a sigma above 0 and up to 4096, not {} and {}", size, sigma);
  if (size == 0) size = std::lrint(sigma * (type == Type::kUint8 ? 6 : 8) + 1) | 1;
  std::vector<double> weights;
  if (sigma == 0 && size <= 5) {
    for (const float each : binomial_derivative(0, size)) weights.push_back(each);
  } else if (sigma == 0 && size <= 9) {
    weights =
        size == 7 ? std::vector<double>{2, 7, 14, 18, 14, 7, 2} : std::vector<double>{4, 13, 30, 51, 60, 51, 30, 13, 4};
  } else {
    if (sigma == 0) sigma = 0.15 * size + 0.35;
    for (int64_t k = -size / 2; k <= size / 2; ++k) weights.push_back(std::exp(-0.5 * k * k / (sigma * sigma)));
  }
  const double total = std::reduce(weights.begin(), weights.end());
  std::vector<float> result(size);
  // For bytes OpenCV rounds the weights to 256ths, and carries each error towards the middle.
  double carried = 0, sum = 0;
  for (int64_t k = 0; k < size / 2; ++k) {
    const double wanted = weights[k] / total + carried,
                 given = type == Type::kUint8 ? std::rint(wanted * 256) / 256 : wanted;
    result[k] = result[size - 1 - k] = given, carried = wanted - given, sum += 2 * given;
  }
  result[size / 2] = 1 - sum;
  return result;
}

}  // namespace

Array correlate(const Array& image, const Filter& filter, const Outside& outside, Type type) {
  const auto [columns, rows] = filter.size;
  if (rows < 1 || columns < 1 || std::ssize(filter.values) > kMostWeights ||
      std::ssize(filter.values) != rows * columns)
    fail(Cause::kValue, "a filter has from 1 to {} weights, not {}", kMostWeights, filter.values.size());
  const Work work(image.device());
  const Held from = input(work, image), to = output_like(work, image, size_of(image), type);
  Job job{from.pixels, to.pixels, Surround(outside), int(rows), int(columns)};
  if (rows * columns <= kMostConstants && std::max(rows, columns) <= kLongestTiled) {
    std::ranges::copy(filter.values, job.weights);
    const auto run = rows != columns ? try_tiled<0, 0>
                     : rows == 3     ? try_tiled<3, 3>
                     : rows == 5     ? try_tiled<5, 5>
                     : rows == 7     ? try_tiled<7, 7>
                                     : try_tiled<0, 0>;
    if (run(work, job)) return to.array;
  }
  const Array table = table_of(work, filter.values);
  each_place(work, to.pixels.row_length(), to.pixels.height,
             [from = from.pixels, to = to.pixels, surround = job.surround, rows = job.rows, columns = job.columns,
              weights = work.read<float>(table)] __device__(int element, int y) {
               const int x = element / from.channels, left = x - columns / 2, top = y - rows / 2;
               const bool is_inside =
                   left >= 0 && top >= 0 && left + columns <= from.width && top + rows <= from.height;
               float sum = 0;
               for (int i = 0; i < rows; ++i)
                 for (int j = 0; j < columns; ++j)
                   sum += weights[i * columns + j] *
                          (is_inside ? from[from.index(j - columns / 2, top + i) + element]
                                     : surround.read(from, left + j, top + i, element - x * from.channels));
               to.put(y * to.row_length() + element, sum);
             });
  return to.array;
}

Array correlate(const Array& image, const std::vector<float>& across, const std::vector<float>& down,
                const Outside& outside, Type type) {
  const int64_t columns = across.size(), rows = down.size();
  if (rows == columns && rows <= 7 && rows % 2 == 1) {
    // One pass over memory costs less than the products that two would save.
    Filter whole{{columns, rows}};
    for (const float first : down)
      for (const float second : across) whole.values.push_back(first * second);
    return correlate(image, whole, outside, type);
  }
  Outside summed = outside;
  for (float& value : summed.values) value *= std::reduce(across.begin(), across.end());
  return correlate(correlate(image, {{columns, 1}, across}, outside, Type::kFloat32), {{1, rows}, down}, summed, type);
}

Array gaussian_blur(const Array& image, Size size, double sigma_x, double sigma_y, const Outside& outside) {
  return correlate(image, gaussian_weights(size.width, sigma_x, image.type),
                   gaussian_weights(size.height, sigma_y, image.type), outside, image.type);
}

Array sobel(const Array& image, int order_x, int order_y, int size, const Outside& outside) {
  if (size < 1 || size > 31 || size % 2 == 0 || order_x < 0 || order_y < 0 || (order_x == 0 && order_y == 0) ||
      std::max(order_x, order_y) >= std::max(size, 3))
    fail(Cause::kValue, "Sobel needs an odd size up to 31, and orders below it that are not both 0, not {}, {} and {}",
         size, order_x, order_y);
  const auto weights = [&](int order) { return binomial_derivative(order, size == 1 && order > 0 ? 3 : size); };
  return correlate(image, weights(order_x), weights(order_y), outside, Type::kFloat32);
}

}  // namespace sateen::vision
