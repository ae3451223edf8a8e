// Operators that move pixels. A pixel's coordinates are those of its centre, from (0, 0) at the top left.
#pragma once
#include "vision/image/image.h"
#include "vision/image/taps.h"

namespace sateen::vision {

/// As in Pillow, the last of two or four channels is then taken to be alpha, if they are bytes.
Array resize(const Array& image, Size size, Method method, Like like);

Array crop(const Array& image, int64_t x, int64_t y, Size size);
Array flip(const Array& image, bool horizontally, bool vertically);
/// Counter-clockwise.
Array turn(const Array& image, int quarters);

/// `to_source` has three rows, and takes (x, y, 1) of the result to its place in the image. The method is nearest,
/// bilinear or bicubic.
Array warp(const Array& image, const std::array<double, 9>& to_source, Size size, Method method,
           const Outside& outside);

}  // namespace sateen::vision
