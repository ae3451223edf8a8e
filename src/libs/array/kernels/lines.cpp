#include "libs/array/kernels/lines.h"

#include <algorithm>

namespace sateen::libs::array::kernels {

void Lines::cut(const Device& device) {
  const int64_t lanes = are_rows() ? 32 : 1;
  const int64_t threads = int64_t{device.processors} * (device.is_cpu ? 256 : 4096);
  // Of each thread. Another launch costs as much as a few dozen trips.
  const int64_t trips = std::clamp<int64_t>(outer * length * inner / threads / 8 * 8, 32, 256);
  part_length = length <= 2 * trips * lanes ? std::max<int64_t>(length, 1) : trips * lanes;
  parts = std::max<int64_t>((length + part_length - 1) / part_length, 1);
}

}  // namespace sateen::libs::array::kernels
