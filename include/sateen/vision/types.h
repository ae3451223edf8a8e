// The plain types of <sateen/vision.h>.
#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sateen::vision {

struct Size {
  int64_t width, height;

  friend bool operator==(const Size&, const Size&) = default;
};

/// What lies outside an image whose row is `abcd`, to the left of it.
enum class Border {
  kConstant,
  kReplicate,   ///< aaa|abcd
  kReflect,     ///< cba|abcd
  kReflect101,  ///< dcb|abcd
  kWrap,        ///< bcd|abcd
};

struct Outside {
  Border border = Border::kReflect101;
  /// For each channel, if the border is constant.
  std::array<float, 4> values{};
};

/// Box and Hamming are only Pillow's, and area is only OpenCV's.
enum class Method { kNearest, kBilinear, kBicubic, kLanczos, kBox, kHamming, kArea };
enum class Like { kPillow, kOpenCv };

/// Its values are row after row. Its anchor is at half its width and height, rounded down.
struct Filter {
  Size size;
  std::vector<float> values;
};

/// Floats are from 0 to 1. A hue is in degrees, which a byte halves. YUV has Y, Cb and Cr at each pixel. NV12 and I420
/// are bytes in height * 3 / 2 rows: the Y, and then Cb and Cr for each 2 by 2 pixels, paired or apart.
enum class Space { kRgb, kBgr, kRgba, kGrey, kHsv, kYuv, kNv12, kI420 };

enum class Standard { kBt601, kBt709, kBt2020 };

struct Encoding {
  Standard standard = Standard::kBt601;
  /// Otherwise Y is from 16 to 235, as in most video.
  bool is_full_range = false;
};

struct VideoFacts {
  Size size;
  /// Frames a second.
  double rate;
  /// A raw stream tells neither.
  std::optional<int64_t> frames;
  std::optional<double> seconds;
  Encoding encoding;
};

struct VideoSettings {
  Size size;
  double rate = 30;
  /// The encoder's constant quality, from 0, which loses nothing, to 51. It is not used with a bit rate.
  int quality = 23;
  int64_t bit_rate = 0;
  /// One of x264's.
  std::string preset = "medium";
  /// Of the frames that are given: RGB, NV12 or I420.
  Space space = Space::kRgb;
  Encoding encoding{Standard::kBt709};
  /// Asks for the encoder on the current device's card.
  bool uses_card = false;
};

}  // namespace sateen::vision
