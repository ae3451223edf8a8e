#include "libs/array/reductions.h"
#include "vision/image/histogram.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

constexpr int kSharedCounts = 4096, kPixelsEach = 64;

/// A block counts in shared memory if the bins fit there.
__global__ void __launch_bounds__(libs::kBlock)
    count_kernel(Pixels image, int bins, double low, double high, int* counts) {
  __shared__ int own[kSharedCounts];
  const int cells = bins * image.channels, shared_cells = cells <= kSharedCounts ? cells : 0;
  for (int k = threadIdx.x; k < shared_cells; k += libs::kBlock) own[k] = 0;
  __syncthreads();
  const int first = blockIdx.x * libs::kBlock * kPixelsEach;
  const int end = min(first + libs::kBlock * kPixelsEach, image.width * image.height);
  for (int pixel = first + threadIdx.x; pixel < end; pixel += libs::kBlock)
    for (int channel = 0; channel < image.channels; ++channel) {
      const double value = image[pixel * image.channels + channel];
      if (!(value >= low && value < high)) continue;
      const int cell = channel * bins + min(static_cast<int>((value - low) * bins / (high - low)), bins - 1);
      shared_cells ? atomicAdd(own + cell, 1) : atomicAdd(counts + cell, 1);
    }
  __syncthreads();
  for (int k = threadIdx.x; k < shared_cells; k += libs::kBlock)
    if (own[k] != 0) atomicAdd(counts + k, own[k]);
}

}  // namespace

Array histogram(const Array& image, int bins, double low, double high) {
  if (bins < 1 || bins > 1 << 16 || !(low < high) || !std::isfinite(high - low))
    fail(Cause::kValue, "a histogram needs 1 to 65536 bins and a finite range, not {} from {} to {}", bins, low, high);
  const Work work(image.device());
  const Held held = input(work, image);
  const Array counts = libs::array::full(image.rank() == 2 ? Dims{bins} : Dims{held.pixels.channels, bins},
                                         libs::array::Number::of(0), Type::kInt32, image.device());
  const dim3 grid(libs::divide_up(held.pixels.width * held.pixels.height, libs::kBlock * kPixelsEach));
  libs::launch(count_kernel, {grid, libs::kBlock}, work.context(), held.pixels, bins, low, high,
               work.write<int>(counts));
  return counts;
}

Array equalize(const Array& image) {
  if (image.type != Type::kUint8)
    fail(Cause::kType, "equalize takes an image of uint8, not of {}", name_of(image.type));
  const Work work(image.device());
  const Held held = input(work, image), result = output_like(work, image);
  const Array counts = histogram(held.array, 256, 0, 256), tables = work.make(counts.shape, Type::kUint8);
  unsigned char* const table = work.write<unsigned char>(tables);
  // The darkest value that there is becomes 0.
  each_place(work, 256, held.pixels.channels,
             [table, count = work.read<int>(counts), total = held.pixels.width * held.pixels.height] __device__(
                 int value, int channel) {
               int darkest = 0, sum = 0;
               for (int k = 0; k <= value; ++k) {
                 const int here = count[channel * 256 + k];
                 (darkest == 0 ? darkest : sum) += here;
               }
               table[channel * 256 + value] = darkest == total ? value : to_byte(sum * (255.0f / (total - darkest)));
             });
  each_place(work, held.pixels.width, held.pixels.height,
             [table, from = held.pixels, to = result.pixels] __device__(int x, int y) {
               for (int i = from.index(x, y), c = 0; c < from.channels; ++c)
                 to.put(i + c, table[c * 256 + int(from[i + c])]);
             });
  return result.array;
}

}  // namespace sateen::vision
