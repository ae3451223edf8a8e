// Filters that choose one of a neighbourhood's values.
#include "analytics/sharing.cuh"
#include "vision/image/filters.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

// These are one instruction on any device, where fminf's care for NaN is three on some.
__device__ float lesser(float a, float b) { return b < a ? b : a; }
__device__ float greater(float a, float b) { return b > a ? b : a; }
__device__ float middle_of(float a, float b, float c) { return greater(lesser(a, b), lesser(greater(a, b), c)); }

struct Median {
  Pixels from, to;
  int size;

  /// With `kIsInside`, all of the window is in the image, and neighbouring threads read neighbouring elements.
  template <bool kIsInside>
  __device__ float at(int element, int y, int across, int down) const {
    const int channels = from.channels, length = from.row_length();
    if (kIsInside) return from[(y + down) * length + element + across * channels];
    const int x = element / channels;
    return from[clamped(y + down, 0, from.height - 1) * length + element +
                (clamped(x + across, 0, from.width - 1) - x) * channels];
  }

  /// With each row sorted, it is the middle of the greatest low, the middle middle and the least high.
  template <bool kIsInside>
  __device__ float of_nine(int element, int y) const {
    float low = -INFINITY, high = INFINITY, middles[3];
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      const float a = at<kIsInside>(element, y, -1, i - 1), b = at<kIsInside>(element, y, 0, i - 1),
                  c = at<kIsInside>(element, y, 1, i - 1);
      low = greater(low, lesser(lesser(a, b), c)), high = lesser(high, greater(greater(a, b), c));
      middles[i] = middle_of(a, b, c);
    }
    return middle_of(low, middle_of(middles[0], middles[1], middles[2]), high);
  }

  /// Finds it a bit at a time, by counting the values below a guess, so no thread keeps the window.
  template <bool kIsInside>
  __device__ float of_many(int element, int y) const {
    constexpr uint32_t kSign = 1U << 31;
    const auto value_of = [&](uint32_t key) -> float {
      return from.are_floats ? analytics::from_ordered(static_cast<int32_t>(key ^ kSign)) : key;
    };
    uint32_t key = 0;
    for (uint32_t bit = from.are_floats ? kSign : 128; bit != 0; bit >>= 1) {
      const float guess = value_of(key | bit);
      int below = 0;
      for (int i = -size / 2; i <= size / 2; ++i)
        for (int j = -size / 2; j <= size / 2; ++j) below += at<kIsInside>(element, y, j, i) < guess;
      if (below <= size * size / 2 && !(guess != guess && key >= kSign)) key |= bit;
    }
    return value_of(key);
  }

  __device__ void operator()(int element, int y) const {
    const int reach = size / 2, margin = reach * from.channels, length = from.row_length();
    if (y >= reach && y < from.height - reach && element >= margin && element < length - margin)
      to.put(y * length + element, size == 3 ? of_nine<true>(element, y) : of_many<true>(element, y));
    else
      to.put(y * length + element, size == 3 ? of_nine<false>(element, y) : of_many<false>(element, y));
  }
};

}  // namespace

Array median_blur(const Array& image, int size) {
  if (size < 1 || size > 255 || size % 2 == 0)
    fail(Cause::kValue, "a median needs an odd size up to 255, not {}", size);
  const Work work(image.device());
  const Held from = input(work, image), to = output_like(work, image);
  each_place(work, to.pixels.row_length(), to.pixels.height, Median{from.pixels, to.pixels, size});
  return to.array;
}

Array extreme_of(const Array& image, const Filter& footprint, bool is_greatest) {
  const auto [columns, rows] = footprint.size;
  if (rows < 1 || columns < 1 || std::ssize(footprint.values) != rows * columns)
    fail(Cause::kValue, "a footprint of {} by {} cannot have {} values", columns, rows, footprint.values.size());
  std::vector<int2> offsets;
  for (int64_t k = 0; k < std::ssize(footprint.values); ++k)
    if (footprint.values[k] != 0) offsets.push_back({int(k % columns - columns / 2), int(k / columns - rows / 2)});
  if (offsets.empty() || std::ssize(footprint.values) > kMostWeights)
    fail(Cause::kValue, "a footprint has up to {} places, and at least one of them is set", kMostWeights);
  if (std::ssize(offsets) == rows * columns && std::min(rows, columns) > 1 && rows * columns > 9)
    return extreme_of(extreme_of(image, {{columns, 1}, std::vector(columns, 1.0f)}, is_greatest),
                      {{1, rows}, std::vector(rows, 1.0f)}, is_greatest);
  const Work work(image.device());
  const Held held = input(work, image), result = output_like(work, image);
  const Array table = table_of(work, offsets);
  each_place(work, held.pixels.row_length(), held.pixels.height,
             [from = held.pixels, to = result.pixels, sign = is_greatest ? 1.0f : -1.0f, count = int(offsets.size()),
              offset = work.read<int2>(table)] __device__(int element, int y) {
               const int length = from.row_length();
               float most = -INFINITY;
               for (int k = 0; k < count; ++k) {
                 const int across = element + offset[k].x * from.channels, down = y + offset[k].y;
                 if (unsigned(down) < unsigned(from.height) && unsigned(across) < unsigned(length))
                   most = greater(most, sign * from[down * length + across]);
               }
               to.put(y * length + element, sign * most);
             });
  return result.array;
}

}  // namespace sateen::vision
