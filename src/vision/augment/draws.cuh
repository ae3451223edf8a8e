// A picture's random numbers for one step. They depend on its key and on the step's place, and on nothing else.
#pragma once
#include "analytics/items.cuh"
#include "vision/augment/steps.h"
#include "vision/image/files.h"

namespace sateen::vision::augment {

class Draws {
 public:
  Draws(uint64_t key, size_t step) : seed_(analytics::random_bits(key, step)) {}

  uint64_t bits() { return analytics::random_bits(seed_, count_++); }
  double between(Range range) { return range[0] + (range[1] - range[0]) * analytics::random_share(seed_, count_++); }
  bool happens(double chance) { return between({0, 1}) < chance; }
  /// From 0 up to and with `most`.
  int up_to(int64_t most) { return static_cast<int>(bits() % (most + 1)); }

  /// A box of a share of the area, and of a ratio of width to height, if one of a few tries fits.
  std::optional<Box> box_in(Size whole, Range share, Range ratio) {
    for (int tries = 0; tries < 10; ++tries) {
      const double area = between(share) * whole.width * whole.height;
      const double shape = std::exp(between({std::log(ratio[0]), std::log(ratio[1])}));
      const double width = std::rint(std::sqrt(area * shape)), height = std::rint(std::sqrt(area / shape));
      if (width >= 1 && height >= 1 && width <= whole.width && height <= whole.height)
        return Box{up_to(whole.width - width), up_to(whole.height - height), int(width), int(height)};
    }
    return {};
  }

 private:
  uint64_t seed_, count_ = 0;
};

}  // namespace sateen::vision::augment
