#pragma once
#include <optional>

#include "libs/array/devices.h"
#include "vision/image/image.h"

namespace sateen::vision::video {

/// The number of the device's card to FFmpeg, if its codec is wanted. FFmpeg reaches those that DLPack calls CUDA
/// devices.
inline std::optional<int> card_of(int device, bool is_wanted) {
  constexpr int kCuda = 2;
  const libs::array::Description& description = libs::array::device_at(device);
  if (!is_wanted) return {};
  if (description.dlpack_kind != kCuda) fail(Cause::kDevice, "{} has no NVDEC or NVENC", description.name);
  return description.dlpack_number;
}

}  // namespace sateen::vision::video
