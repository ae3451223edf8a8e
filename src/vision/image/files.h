// JPEG and PNG, on the host. What is damaged throws a Failure that names the cause.
#pragma once
#include <filesystem>
#include <memory>
#include <span>

#include "vision/image/image.h"

namespace sateen::vision {

using Bytes = std::vector<unsigned char>;

/// Throws std::filesystem::filesystem_error if the system cannot read it.
Bytes read_file(const std::filesystem::path& path);

struct Box {
  int x, y, width, height;
};

/// Bytes on the host: grey, grey and alpha, RGB or RGBA.
struct Picture {
  int width = 0, height = 0, channels = 0;
  Bytes bytes;
};

/// Reads a file's header at once, and its pixels when asked. The file's bytes must outlive it.
class Decoder {
 public:
  static std::unique_ptr<Decoder> of(std::span<const unsigned char> file, bool turns_upright = true);
  virtual ~Decoder() = default;

  Size size() const { return orientation_ >= 5 ? Size{stored_.height, stored_.width} : stored_; }
  /// Once only, into dense rows of 1, 3 or 4 channels. Less of a JPEG is decoded for a smaller box.
  void read(Box box, int channels, unsigned char* pixels);
  /// The file's own, with 3 for CMYK and 4 for any with alpha.
  int channels() const { return channels_; }

 protected:
  /// Takes the orientation from EXIF's data, which starts at its TIFF header.
  void read_exif(std::span<const unsigned char> exif);
  /// Of the image as it is stored.
  virtual void read_stored(Box box, int channels, unsigned char* pixels) = 0;

  Size stored_{};
  int channels_ = 0;

 private:
  int orientation_ = 1;
};

std::unique_ptr<Decoder> jpeg_decoder(std::span<const unsigned char> file);
std::unique_ptr<Decoder> png_decoder(std::span<const unsigned char> file);
Bytes encode_jpeg(const Picture& picture, int quality);
Bytes encode_png(const Picture& picture);

/// With 0 channels, the file's own. One channel has no dimension.
Array decode(std::span<const unsigned char> file, int channels, bool turns_upright, int device);
/// `suffix` is that of a file's name, such as ".png".
Bytes encode(const Array& image, std::string suffix, int quality);
/// A failure names the file.
Array load_file(const std::filesystem::path& path, int channels, bool turns_upright, int device);
void save_file(const Array& image, const std::filesystem::path& path, int quality);

/// As Pillow makes grey of RGB.
inline unsigned char grey_byte(const unsigned char* rgb) {
  return (rgb[0] * 19'595 + rgb[1] * 38'470 + rgb[2] * 7471 + 0x8000) >> 16;
}

/// Copies a row of pixels that have 1, 3 or 4 channels into one with 1, 3 or 4. Alpha is dropped, or made opaque.
void copy_pixels(const unsigned char* from, int from_channels, unsigned char* to, int to_channels, int count);

}  // namespace sateen::vision
