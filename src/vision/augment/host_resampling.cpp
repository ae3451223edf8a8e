// Bilinear weights are not negative and add up to 1, so no sum needs clamping.
#include <cstring>

#include "vision/augment/resampling.h"

#ifdef __x86_64__
#define SATEEN_FOR_EACH_PROCESSOR [[gnu::target_clones("avx2", "default")]]
#else
#define SATEEN_FOR_EACH_PROCESSOR
#endif

namespace sateen::vision::augment {
namespace {

constexpr int kHalf = 1 << (kWeightBits - 1), kRowsAtOnce = 4;
using Four = unsigned char __attribute__((vector_size(4)));
using Sums = int32_t __attribute__((vector_size(16)));

/// A pixel is a vector, whose fourth lane is waste that the next pixel overwrites. Several rows share each weight.
SATEEN_FOR_EACH_PROCESSOR void along_rows(const unsigned char* from, Size size, const int32_t* table, int taps,
                                          int64_t width, unsigned char* to, int64_t pitch) {
  for (int64_t top = 0; top < size.height; top += kRowsAtOnce) {
    const unsigned char* rows[kRowsAtOnce];
    for (int k = 0; k < kRowsAtOnce; ++k) rows[k] = from + std::min(top + k, size.height - 1) * size.width * 3;
    for (int64_t x = 0; x < width; ++x) {
      Sums sums[kRowsAtOnce] = {};
      for (int64_t tap = 0; tap < taps; ++tap) {
#pragma unroll
        for (int k = 0; k < kRowsAtOnce; ++k) {
          Four pixel;
          std::memcpy(&pixel, rows[k] + (table[x] + tap) * 3, sizeof pixel);
          sums[k] += __builtin_convertvector(pixel, Sums) * table[(tap + 1) * width + x];
        }
      }
#pragma unroll
      for (int k = 0; k < kRowsAtOnce; ++k) {
        const Four pixel = __builtin_convertvector((sums[k] + kHalf) >> kWeightBits, Four);
        std::memcpy(to + (top + k) * pitch + x * 3, &pixel, sizeof pixel);
      }
    }
  }
}

SATEEN_FOR_EACH_PROCESSOR void along_columns(const unsigned char* __restrict from, int64_t pitch, const int32_t* table,
                                             int taps, Size size, int32_t* __restrict sums,
                                             unsigned char* __restrict to) {
  const int64_t length = size.width * 3;
  for (int64_t y = 0; y < size.height; ++y, to += length) {
    std::fill_n(sums, length, kHalf);
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int32_t weight = table[(tap + 1) * size.height + y];
      const unsigned char* row = from + (table[y] + tap) * pitch;
      for (int64_t i = 0; weight != 0 && i < length; ++i) sums[i] += row[i] * weight;
    }
    for (int64_t i = 0; i < length; ++i) to[i] = sums[i] >> kWeightBits;
  }
}

}  // namespace

void resample_on_host(const unsigned char* from, const Framing& framing, Bytes& between, unsigned char* to) {
  const Size size = framing.size();
  const Box box = framing.needed;
  const int64_t length = size.width * 3, pitch = length + 1;
  std::vector<int32_t> across, down, sums(3 * std::max<int64_t>(size.width, box.width));
  framing.across.append_to(across, true), framing.down.append_to(down, true);
  const int64_t rows = framing.starts_down ? size.height : box.height, room = pitch * (rows + kRowsAtOnce);
  between.resize(std::max<size_t>(between.size(), room + (framing.starts_down ? 3 * rows * box.width + 1 : 0)));
  if (framing.starts_down) {
    along_columns(from, 3 * box.width, down.data(), framing.down.count, {box.width, rows}, sums.data(), &between[room]);
    from = &between[room];
  }
  along_rows(from, {box.width, rows}, across.data(), framing.across.count, size.width, between.data(), pitch);
  if (!framing.starts_down)
    return along_columns(between.data(), pitch, down.data(), framing.down.count, size, sums.data(), to);
  for (int64_t y = 0; y < rows; ++y) std::memcpy(to + y * length, &between[y * pitch], length);
}

}  // namespace sateen::vision::augment
