// What a pipeline may do to a picture. Colours are from 0 to 1, and a chance is of the step being taken at all.
#pragma once
#include <variant>

#include "vision/image/image.h"

namespace sateen::vision::augment {

using Range = std::array<double, 2>;

// These choose what is seen of a picture. At most one of them resizes.

/// Of a share of the area and a ratio of width to height.
struct RandomResizedCrop {
  Size size;
  Range share, ratio;
};
struct Resize {
  Size size;
};
struct ResizeShorterSide {
  int64_t length;
};
struct Crop {
  Size size;
  bool is_random;
};
struct Flip {
  double horizontal_chance, vertical_chance;
};

// These change its colours.

/// Factors, and a part of a turn, in a random order.
struct ColourJitter {
  double chance;
  Range brightness, contrast, saturation, hue;
};
struct Blur {
  double chance;
  int size;
  Range sigma;
};
struct Noise {
  double chance;
  Range sigma;
};
struct Erase {
  double chance;
  Range share, ratio;
  double value;
};
/// With the picture before it in the batch.
struct Mixup {};
struct Normalize {
  std::array<float, 3> means, deviations;
};

using Step = std::variant<RandomResizedCrop, Resize, ResizeShorterSide, Crop, Flip, ColourJitter, Blur, Noise, Erase,
                          Mixup, Normalize>;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace sateen::vision::augment
