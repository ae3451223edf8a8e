#include "vision/image/image.h"

namespace sateen::vision {

void require_size(Size size) {
  if (size.width < 1 || size.height < 1)
    fail(Cause::kValue, "an image needs at least one pixel, not {} by {}", size.width, size.height);
  if (size.width > kLongestSide || size.height > kLongestSide || size.width * size.height > kMostPixels)
    fail(Cause::kValue, "an image of {} by {} is past the limit of {} pixels, and of {} on a side", size.width,
         size.height, kMostPixels, kLongestSide);
}

Size size_of(const Array& image) {
  if (image.type != Type::kUint8 && image.type != Type::kFloat32)
    fail(Cause::kType, "an image is of uint8 or float32, not of {}", name_of(image.type));
  if (image.rank() != 2 && (image.rank() != 3 || image.shape[2] < 1 || image.shape[2] > 4))
    fail(Cause::kValue, "an image has the shape (height, width) or (height, width, 1 to 4 channels), not {}",
         libs::array::text_of(image.shape));
  const Size size{image.shape[1], image.shape[0]};
  require_size(size);
  return size;
}

}  // namespace sateen::vision
