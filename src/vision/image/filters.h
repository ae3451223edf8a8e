// Operators on each pixel's neighbourhood, channel by channel. They give what OpenCV's give.
#pragma once
#include "vision/image/image.h"

namespace sateen::vision {

inline constexpr int64_t kMostWeights = 1 << 16;

/// The filter is not turned round. The sums are of floats.
Array correlate(const Array& image, const Filter& filter, const Outside& outside, Type type);
Array correlate(const Array& image, const std::vector<float>& across, const std::vector<float>& down,
                const Outside& outside, Type type);

/// A size of 0 comes from its sigma, or a sigma of 0 from its size.
Array gaussian_blur(const Array& image, Size size, double sigma_x, double sigma_y, const Outside& outside);
/// In float32. The size is odd, and with 1 there is no smoothing.
Array sobel(const Array& image, int order_x, int order_y, int size, const Outside& outside);
/// Of bytes. Edges are 255, and the rest 0.
Array canny(const Array& image, double low, double high, int size, bool is_euclidean);

/// The border is replicated.
Array median_blur(const Array& image, int size);
/// The least or the greatest of the pixels that are in the image, and where the footprint is not 0.
Array extreme_of(const Array& image, const Filter& footprint, bool is_greatest);

}  // namespace sateen::vision
