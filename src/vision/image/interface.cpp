// The images of <sateen/vision.h>.
#include <sateen/vision.h>

#include "libs/array/copying.h"
#include "libs/array/devices.h"
#include "libs/array/transfer.h"
#include "vision/image/colour.h"
#include "vision/image/files.h"
#include "vision/image/filters.h"
#include "vision/image/geometry.h"
#include "vision/image/histogram.h"

namespace sateen::vision {

Image::Image(const Array& array) : array_(std::make_shared<Array>(libs::array::dense(array))) { size_of(array); }

Image::Image(Size size, int channels, Element element, const void* elements) {
  require_size(size);
  if (channels < 1 || channels > 4) fail(Cause::kValue, "an image has 1 to 4 channels, not {}", channels);
  const Dims shape{size.height, size.width, channels};
  const Type type = element == Element::kByte ? Type::kUint8 : Type::kFloat32;
  const int device = libs::array::current_ordinal();
  array_ = std::make_shared<Array>(elements ? libs::array::upload(elements, shape, type, device)
                                            : libs::array::empty(shape, type, device));
}

Size Image::size() const { return size_of(*array_); }
int Image::channels() const { return channels_of(*array_); }
Element Image::element() const { return array_->type == Type::kUint8 ? Element::kByte : Element::kFloat; }
void* Image::address() const { return libs::array::lend_to_legacy_stream(*array_), array_->data; }
void Image::copy_to_host(void* elements) const { libs::array::download(*array_, elements); }

Image load(const std::filesystem::path& path, int channels) {
  return Image(load_file(path, channels, true, libs::array::current_ordinal()));
}
void save(const Image& image, const std::filesystem::path& path, int quality) {
  save_file(image.array(), path, quality);
}

Image resize(const Image& image, Size size, Method method, Like like) {
  return Image(resize(image.array(), size, method, like));
}
Image crop(const Image& image, int64_t x, int64_t y, Size size) { return Image(crop(image.array(), x, y, size)); }
Image flip(const Image& image, bool horizontally, bool vertically) {
  return Image(flip(image.array(), horizontally, vertically));
}
Image turn(const Image& image, int quarters) { return Image(turn(image.array(), quarters)); }
Image warp(const Image& image, const std::array<double, 9>& to_source, Size size, Method method,
           const Outside& outside) {
  return Image(warp(image.array(), to_source, size, method, outside));
}

Image convert(const Image& image, Space from, Space to, Encoding encoding) {
  return Image(convert(image.array(), from, to, encoding));
}
Image normalize(const Image& image, float scale, const std::array<float, 4>& means,
                const std::array<float, 4>& deviations) {
  return Image(normalize(image.array(), scale, means, deviations, false));
}

Image correlate(const Image& image, const Filter& filter, const Outside& outside) {
  return Image(correlate(image.array(), filter, outside, image.array().type));
}
Image correlate(const Image& image, const std::vector<float>& across, const std::vector<float>& down,
                const Outside& outside) {
  return Image(correlate(image.array(), across, down, outside, image.array().type));
}
Image gaussian_blur(const Image& image, double sigma, const Outside& outside) {
  return Image(gaussian_blur(image.array(), {0, 0}, sigma, sigma, outside));
}
Image median_blur(const Image& image, int size) { return Image(median_blur(image.array(), size)); }
Image sobel(const Image& image, int order_x, int order_y, int size, const Outside& outside) {
  return Image(sobel(image.array(), order_x, order_y, size, outside));
}
Image canny(const Image& image, double low, double high, int size, bool is_euclidean) {
  return Image(canny(image.array(), low, high, size, is_euclidean));
}
Image erode(const Image& image, const Filter& footprint) { return Image(extreme_of(image.array(), footprint, false)); }
Image dilate(const Image& image, const Filter& footprint) { return Image(extreme_of(image.array(), footprint, true)); }
Image equalize(const Image& image) { return Image(equalize(image.array())); }

std::vector<int> histogram(const Image& image, int bins, double low, double high) {
  const Array counts = histogram(image.array(), bins, low, high);
  std::vector<int> found(counts.size());
  libs::array::download(counts, found.data());
  return found;
}

}  // namespace sateen::vision
