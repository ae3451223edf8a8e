// Weak edges are followed by joining them into sets, so the time does not grow with an edge's length.
#include "analytics/disjoint_sets.cuh"
#include "vision/image/filters.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

enum Mark : unsigned char { kNone, kWeak, kStrong };

struct Gradients {
  Pixels across, down;
  float scale;
  bool is_euclidean;

  struct At {
    int x, y, strength;
  };
  /// That of the channel where it is strongest. A Euclidean strength is squared.
  __device__ At at(int x, int y) const {
    At best{};
    if (unsigned(x) >= unsigned(across.width) || unsigned(y) >= unsigned(across.height)) return best;
    for (int i = across.index(x, y), channel = 0; channel < across.channels; ++channel) {
      const int dx = __float2int_rn(across[i + channel] * scale), dy = __float2int_rn(down[i + channel] * scale);
      const int strength = is_euclidean ? dx * dx + dy * dy : abs(dx) + abs(dy);
      if (strength > best.strength) best = {dx, dy, strength};
    }
    return best;
  }

  /// Whether a pixel is stronger than its two neighbours along the gradient. A tie goes to the earlier of a row or
  /// column.
  __device__ bool is_ridge(int x, int y, At own) const {
    constexpr int kTangent = 13'573;  // Of an eighth of a half turn, in 32768ths.
    const int run = abs(own.x), rise = abs(own.y) << 15;
    const bool is_level = rise < run * kTangent, is_upright = !is_level && rise > run * kTangent + (run << 16);
    const int step_x = is_upright ? 0 : is_level || (own.x ^ own.y) >= 0 ? 1 : -1, step_y = !is_level;
    return own.strength > at(x - step_x, y - step_y).strength &&
           own.strength + (is_level || is_upright) > at(x + step_x, y + step_y).strength;
  }
};

}  // namespace

Array canny(const Array& image, double low, double high, int size, bool is_euclidean) {
  const Size extent = size_of(image);
  if (image.type != Type::kUint8) fail(Cause::kType, "Canny takes an image of uint8, not of {}", name_of(image.type));
  if ((size != 3 && size != 5 && size != 7) || !(low >= 0 && high >= 0))
    fail(Cause::kValue, "Canny needs a size of 3, 5 or 7 and thresholds from 0, not {}, {} and {}", size, low, high);
  const Work work(image.device());
  const Held across = input(work, sobel(image, 1, 0, size, {Border::kReplicate})),
             down = input(work, sobel(image, 0, 1, size, {Border::kReplicate}));
  const Gradients gradients{across.pixels, down.pixels, size == 7 ? 1.0f / 16 : 1, is_euclidean};
  const auto threshold = [&](double given) {
    const double scaled = std::min(given * gradients.scale, is_euclidean ? 32'767.0 : 1e9);
    return static_cast<int>(is_euclidean ? scaled * scaled : scaled);
  };

  const int width = extent.width, height = extent.height;
  const Array marks = work.make({height, width}, Type::kUint8), parents = work.make({height, width}, Type::kInt32);
  const Held result = output(work, extent, 0, Type::kUint8);
  auto *const mark = work.write<unsigned char>(marks), *const edge = static_cast<unsigned char*>(result.pixels.data);
  const analytics::DisjointSets sets{work.write<int32_t>(parents)};
  each_place(
      work, width, height,
      [=, weak = threshold(std::min(low, high)), strong = threshold(std::max(low, high))] __device__(int x, int y) {
        const Gradients::At own = gradients.at(x, y);
        const int i = y * width + x;
        mark[i] = own.strength <= weak || !gradients.is_ridge(x, y, own) ? kNone
                  : own.strength > strong                                ? kStrong
                                                                         : kWeak;
        sets.parents[i] = i;
      });
  each_place(work, width, height, [=] __device__(int x, int y) {
    if (mark[y * width + x] == kNone) return;
#pragma unroll 1
    for (int k = 0; k < 4; ++k) {
      const int left = x + k % 3 - 1, top = y + k / 3 - 1;
      if (top >= 0 && unsigned(left) < unsigned(width) && mark[top * width + left] != kNone)
        sets.join(y * width + x, top * width + left);
    }
  });
  // A strong pixel makes its set's root strong.
  for (const bool is_last : {false, true})
    each_place(work, width, height, [=] __device__(int x, int y) {
      const int i = y * width + x;
      const unsigned char own = analytics::shared_load(mark + i);
      if (is_last)
        edge[i] = own != kNone && mark[sets.root(i)] == kStrong ? 255 : 0;
      else if (own == kStrong)
        analytics::shared_store(mark + sets.root(i), kStrong);
    });
  return result.array;
}

}  // namespace sateen::vision
