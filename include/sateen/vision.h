// Images and video on a device, for C++20. Link with -lsateen-image, and for video with -lsateen-video too.
//
// Work is queued in the default stream of an image's device, so kernels there need no wait before or after it. A
// mistake or a damaged file throws std::runtime_error with a message that names it. docs/images.md says what each
// operator gives.
#pragma once
#include <sateen/vision/types.h>

#include <filesystem>
#include <memory>

namespace sateen::libs::array {
struct Array;
}

namespace sateen::vision {

enum class Element { kByte, kFloat };

/// Rows with no gaps, of pixels with 1 to 4 channels. Copies share their memory.
class Image {
 public:
  /// On the current device. Its elements are copied from the host, or else not set.
  Image(Size size, int channels, Element element = Element::kByte, const void* elements = nullptr);
  explicit Image(const libs::array::Array& array);

  Size size() const;
  int channels() const;
  Element element() const;
  /// For kernels in the default stream.
  template <class T = unsigned char>
  T* data() const {
    return static_cast<T*>(address());
  }
  /// Waits for the device.
  void copy_to_host(void* elements) const;
  const libs::array::Array& array() const { return *array_; }

 private:
  void* address() const;
  std::shared_ptr<const libs::array::Array> array_;
};

/// A JPEG or a PNG, upright, in bytes of 1, 3 or 4 channels, or with 0 in the file's own.
Image load(const std::filesystem::path& path, int channels = 3);
void save(const Image& image, const std::filesystem::path& path, int quality = 90);

Image resize(const Image& image, Size size, Method method = Method::kBilinear, Like like = Like::kPillow);
Image crop(const Image& image, int64_t x, int64_t y, Size size);
Image flip(const Image& image, bool horizontally = true, bool vertically = false);
/// Counter-clockwise.
Image turn(const Image& image, int quarters);
/// `to_source` has three rows, and takes (x, y, 1) of the result to its place in the image.
Image warp(const Image& image, const std::array<double, 9>& to_source, Size size, Method method = Method::kBilinear,
           const Outside& outside = {Border::kConstant});

Image convert(const Image& image, Space from, Space to, Encoding encoding = {});
/// (value * scale - mean) / deviation, in floats.
Image normalize(const Image& image, float scale, const std::array<float, 4>& means = {},
                const std::array<float, 4>& deviations = {1, 1, 1, 1});

/// The filter is not turned round.
Image correlate(const Image& image, const Filter& filter, const Outside& outside = {});
Image correlate(const Image& image, const std::vector<float>& across, const std::vector<float>& down,
                const Outside& outside = {});
Image gaussian_blur(const Image& image, double sigma, const Outside& outside = {});
Image median_blur(const Image& image, int size);
/// In floats.
Image sobel(const Image& image, int order_x, int order_y, int size = 3, const Outside& outside = {});
Image canny(const Image& image, double low, double high, int size = 3, bool is_euclidean = false);
Image erode(const Image& image, const Filter& footprint);
Image dilate(const Image& image, const Filter& footprint);
/// Channel after channel. It waits for the device.
std::vector<int> histogram(const Image& image, int bins = 256, double low = 0, double high = 256);
Image equalize(const Image& image);

namespace video {
class Reader;
class Writer;
}  // namespace video

/// It decodes a few frames ahead, on a thread and a stream of its own, to the device that was current when it was made.
class VideoReader {
 public:
  struct Frame {
    Image image;
    /// In seconds from the first.
    double time;
  };

  /// The space is RGB, NV12 or I420. `uses_card` asks for the decoder on the device's card.
  explicit VideoReader(const std::filesystem::path& path, Space space = Space::kRgb, bool uses_card = false);

  const VideoFacts& facts() const;
  /// Gives nothing at the end. If the file is damaged, it throws after the good frames before that.
  std::optional<Frame> read();
  /// The next frame is then the one that shows at this time.
  void seek(double time);

 private:
  std::shared_ptr<video::Reader> reader_;
};

/// It encodes a few frames behind, on a thread and a stream of its own. Without `close`, nothing is written.
class VideoWriter {
 public:
  /// The name ends in .mp4, .mov, .mkv, .h264 or .264.
  VideoWriter(const std::filesystem::path& path, const VideoSettings& settings);

  /// With no time, it comes one frame's time after the last. The caller may change the image at once.
  void write(const Image& image, std::optional<double> time = {});
  void close();

 private:
  std::shared_ptr<video::Writer> writer_;
};

}  // namespace sateen::vision
