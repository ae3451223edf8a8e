// Two passes, along the rows and along the columns, or one where few inputs make an output and nothing is rounded
// between.
#include "vision/image/geometry.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision {
namespace {

__device__ int pixel_of(int element, int channels) { return channels == 3 ? element / 3 : element >> (channels >> 1); }

struct Pass {
  Pixels from, to;
  const int32_t* table;
  int taps;
  bool is_across, is_fixed;

  __device__ void operator()(int element, int y) const {
    int out = y, outputs = to.height, first = element, step = from.row_length();
    if (is_across) {
      out = pixel_of(element, to.channels);
      outputs = to.width, step = to.channels, first = y * from.row_length() + element - out * step;
    }
    first += table[out] * step;
    const int32_t* weights = table + outputs + out;
    const int place = y * to.row_length() + element;
    if (is_fixed) {
      int sum = 1 << (kWeightBits - 1);
      for (int k = 0; k < taps; ++k)
        sum += static_cast<unsigned char*>(from.data)[first + k * step] * weights[k * outputs];
      static_cast<unsigned char*>(to.data)[place] = clamped(sum >> kWeightBits, 0, 255);
      return;
    }
    float sum = 0;
    for (int k = 0; k < taps; ++k) {
      // A NaN spreads no further than its weights.
      const float weight = __int_as_float(weights[k * outputs]), value = from[first + k * step];
      sum += weight == 0 ? 0 : weight * value;
    }
    to.put(place, sum);
  }
};

Array along(const Work& work, const Array& image, bool is_across, const Taps& taps, bool is_fixed, Type type) {
  const Held from = input(work, image);
  Size size = size_of(image);
  (is_across ? size.width : size.height) = taps.firsts.size();
  const Held to = output_like(work, image, size, type);
  std::vector<int32_t> words;
  taps.append_to(words, is_fixed);
  const Array table = table_of(work, words);
  each_place(work, to.pixels.row_length(), size.height,
             Pass{from.pixels, to.pixels, work.read<int32_t>(table), taps.count, is_across, is_fixed});
  return to.array;
}

/// Each output is of at most two inputs along each axis.
Array at_once(const Work& work, const Array& image, Size size, const Taps& across, const Taps& down) {
  const Held held = input(work, image), result = output_like(work, image, size, image.type);
  std::vector<int32_t> words;
  across.append_to(words, false);
  const size_t split = words.size();
  down.append_to(words, false);
  const Array table = table_of(work, words);
  each_place(work, result.pixels.row_length(), size.height,
             [from = held.pixels, to = result.pixels, columns = work.read<int32_t>(table),
              rows = work.read<int32_t>(table) + split, taps_x = across.count,
              taps_y = down.count] __device__(int element, int y) {
               const int x = pixel_of(element, to.channels),
                         first = from.index(columns[x], rows[y]) + element - x * to.channels;
               float sum = 0;
               for (int i = 0; i < taps_y; ++i) {
                 const float share = __int_as_float(rows[(i + 1) * to.height + y]);
                 for (int j = 0; share != 0 && j < taps_x; ++j) {
                   const float weight = share * __int_as_float(columns[(j + 1) * to.width + x]),
                               value = from[first + from.index(j, i)];
                   sum += weight == 0 ? 0 : weight * value;
                 }
               }
               to.put(y * to.row_length() + element, sum);
             });
  return result.array;
}

/// Multiplies the colours by their alpha, or divides them.
Array weighted_by_alpha(const Work& work, const Array& image, bool divides) {
  const Held held = input(work, image), result = output_like(work, image);
  each_place(work, held.pixels.width, held.pixels.height,
             [divides, from = held.pixels, to = result.pixels] __device__(int x, int y) {
               const int first = from.index(x, y), last = first + from.channels - 1, alpha = from[last];
               for (int i = first; i < last; ++i) {
                 const int value = from[i];
                 to.put(i, !divides ? (2 * value * alpha + 255) / 510 : alpha == 0 ? value : 255 * value / alpha);
               }
               to.put(last, alpha);
             });
  return result.array;
}

}  // namespace

Array resize(const Array& image, Size size, Method method, Like like) {
  const Size given = size_of(image);
  require_size(size);
  const Work work(image.device());
  const bool both_shrink = size.width <= given.width && size.height <= given.height;
  const Taps across = taps_for(given.width, size.width, method, like, both_shrink),
             down = taps_for(given.height, size.height, method, like, both_shrink);
  if (size == given) return libs::array::copy(image);

  const bool is_fixed = image.type == Type::kUint8 && like == Like::kPillow && method != Method::kNearest;
  if (!is_fixed && std::max(across.count, down.count) <= 2) return at_once(work, image, size, across, down);
  const bool has_alpha = is_fixed && channels_of(image) % 2 == 0;
  // Otherwise the order is that whose first result is smaller.
  const bool starts_down =
      is_fixed ? pillow_starts_down(given, size) : size.height * given.width < size.width * given.height;
  Array result = has_alpha ? weighted_by_alpha(work, image, false) : image;
  for (const bool is_across : {!starts_down, starts_down}) {
    if (is_across ? size.width == given.width : size.height == given.height) continue;
    const Size before = size_of(result);
    const bool is_last = is_across ? before.height == size.height : before.width == size.width;
    result = along(work, result, is_across, is_across ? across : down, is_fixed,
                   is_fixed || is_last ? image.type : Type::kFloat32);
  }
  return has_alpha ? weighted_by_alpha(work, result, true) : result;
}

}  // namespace sateen::vision
