// Resizing along one axis, as the weights by which each output sums its inputs. They are those of Pillow or of OpenCV.
#pragma once
#include <sateen/vision/types.h>

namespace sateen::vision {

/// Pillow sums bytes in fixed point.
inline constexpr int kWeightBits = 22;

struct Taps {
  /// Each output has this many, which start at its `first`, and are all in the image.
  int count = 0;
  std::vector<int> firsts;
  /// An output's are together.
  std::vector<double> weights;

  /// In the form that kernels read: the firsts, and then each output's first weight, and so on. A weight is a float's
  /// bits, or in fixed point.
  void append_to(std::vector<int32_t>& table, bool is_fixed) const;
  /// Keeps `length` outputs, in reverse order if asked.
  Taps part(int first, int length, bool is_reversed) const;
};

/// Pillow rounds bytes between its two passes, so their order shows.
inline bool pillow_starts_down(Size from, Size to) {
  return from.height > to.height && from.height - to.height > 2 * (from.width - to.width);
}

/// OpenCV's area method is another one unless both axes shrink.
Taps taps_for(int inputs, int outputs, Method method, Like like, bool both_shrink);

}  // namespace sateen::vision
