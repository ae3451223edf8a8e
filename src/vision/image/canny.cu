// Weak edges are followed by joining them into sets, so the time does not grow with an edge's length.
#include "analytics/disjoint_sets.cuh"
#include "analytics/items.cuh"
#include "vision/image/filters.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

/// A weak pixel is an edge if weak ones lead from it to a strong one. The root of such a set is marked as reached.
enum Mark : unsigned char { kNone, kWeak, kStrong, kReached };
enum Direction { kLevel, kUpright, kFalling, kRising };

struct Gradients {
  Pixels across, down;
  float scale;
  bool is_euclidean;

  /// The strength in the channel where it is greatest, squared if it is Euclidean, and the direction there.
  __device__ int2 at(int pixel) const {
    int best = 0, best_x = 0, best_y = 0;
    const auto take = [&](int i) {
      const int dx = __float2int_rn(static_cast<float*>(across.data)[i] * scale),
                dy = __float2int_rn(static_cast<float*>(down.data)[i] * scale);
      const int strength = is_euclidean ? dx * dx + dy * dy : abs(dx) + abs(dy);
      if (strength > best) best = strength, best_x = dx, best_y = dy;
    };
    if (across.channels == 1)
      take(pixel);
    else
      for (int channel = 0; channel < across.channels; ++channel) take(pixel * across.channels + channel);
    constexpr int kTangent = 13'573;  // Of an eighth of a half turn, in 32768ths.
    const int run = abs(best_x), rise = abs(best_y) << 15;
    return {best, rise < run * kTangent                 ? kLevel
                  : rise > run * kTangent + (run << 16) ? kUpright
                  : (best_x ^ best_y) >= 0              ? kFalling
                                                        : kRising};
  }
};

/// Whether a pixel is stronger than its two neighbours along the gradient. A tie goes to the earlier of a row or a
/// column.
__device__ bool is_ridge(const int* own, int pitch, int direction) {
  const auto beats = [&](int step, int slack) { return (*own > own[-step]) & (*own + slack > own[step]); };
  return ((direction == kLevel) & beats(1, 1)) | ((direction == kUpright) & beats(pitch, 1)) |
         ((direction == kFalling) & beats(pitch + 1, 0)) | ((direction == kRising) & beats(pitch - 1, 0));
}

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

  // These have a margin of one pixel, where there is no edge. The directions give way to the marks.
  const int width = extent.width, height = extent.height, pitch = width + 2;
  const Dims padded{height + 2, pitch};
  const Array strengths = work.make(padded, Type::kInt32), marks = work.make(padded, Type::kUint8),
              parents = work.make(padded, Type::kInt32);
  const Held result = output(work, extent, 0, Type::kUint8);
  int* const strength = work.write<int>(strengths);
  auto *const mark = work.write<unsigned char>(marks), *const edge = static_cast<unsigned char*>(result.pixels.data);
  const analytics::DisjointSets sets{work.write<int32_t>(parents)};
  each_place(work, pitch, height + 2, [=] __device__(int x, int y) {
    const bool is_inside = x > 0 && y > 0 && x <= width && y <= height;
    const int2 own = is_inside ? gradients.at((y - 1) * width + x - 1) : int2{0, kNone};
    strength[y * pitch + x] = own.x, mark[y * pitch + x] = own.y, sets.parents[y * pitch + x] = y * pitch + x;
  });
  each_place(
      work, width, height,
      [=, weak = threshold(std::min(low, high)), strong = threshold(std::max(low, high))] __device__(int x, int y) {
        const int i = (y + 1) * pitch + x + 1;
        const bool is_edge = is_ridge(strength + i, pitch, mark[i]) && strength[i] > weak;
        mark[i] = !is_edge ? kNone : strength[i] > strong ? kStrong : kWeak;
      });
  // Few pixels are weak, and each goes its own way, so on the CPU these are plain loops.
  const auto each_weak = [&](const auto& visit) {
    analytics::each_row(work, marks.size(), [mark, visit](int64_t i) {
      if (const unsigned char own = analytics::shared_load(mark + i); own == kWeak || own == kReached)
        visit(static_cast<int>(i));
    });
  };
  each_weak([=] __host__ __device__(int i) {
    for (const int other : {i - 1, i - pitch - 1, i - pitch, i - pitch + 1})
      if (mark[other] == kWeak) sets.join(i, other);
  });
  each_weak([=] __host__ __device__(int i) {
    bool touches = false;
    for (int k = 0; k < 9; ++k)
      touches |= analytics::shared_load(mark + i + (k / 3 - 1) * pitch + k % 3 - 1) == kStrong;
    if (touches) analytics::shared_store(mark + sets.root(i), kReached);
  });
  each_weak([=] __host__ __device__(int i) {
    if (analytics::shared_load(mark + sets.root(i)) == kReached) analytics::shared_store(mark + i, kReached);
  });
  each_place(work, width, height, [=] __device__(int x, int y) {
    edge[y * width + x] = mark[(y + 1) * pitch + x + 1] >= kStrong ? 255 : 0;
  });
  return result.array;
}

}  // namespace sateen::vision
