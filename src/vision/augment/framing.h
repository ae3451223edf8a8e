// Crops, a resize and flips, as one resampling of the part of a picture that is seen.
#pragma once
#include "vision/augment/steps.h"
#include "vision/image/files.h"
#include "vision/image/taps.h"

namespace sateen::vision::augment {

struct Framing {
  /// What must be decoded. The taps count from its corner.
  Box needed;
  Taps across, down;
  bool starts_down;
  /// A point (x, y) of the picture comes to (x a + b, y c + d).
  std::array<double, 4> placement;

  Size size() const { return {std::ssize(across.firsts), std::ssize(down.firsts)}; }
};

Framing frame(const std::vector<Step>& steps, Size picture, uint64_t key);

}  // namespace sateen::vision::augment
