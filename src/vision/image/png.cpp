// Samples are taken as they are stored, with no gamma or profile. Errors are thrown through libpng's frames.
#include <png.h>

#include <cstring>

#include "vision/image/files.h"

namespace sateen::vision {
namespace {

[[noreturn]] void throw_png_error(png_structp /*png*/, const char* text) {
  fail(Cause::kValue, "the PNG is damaged: {}", text);
}
void ignore_warning(png_structp /*png*/, const char* /*text*/) {}

struct Reading {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
  ~Reading() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct Writing {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, ignore_warning);
  png_infop info = png_create_info_struct(png);
  ~Writing() { png_destroy_write_struct(&png, &info); }
};

class PngDecoder : public Decoder {
 public:
  explicit PngDecoder(std::span<const unsigned char> file) : rest_(file) {
    const auto [png, info] = std::pair(state_.png, state_.info);
    png_set_read_fn(png, &rest_, [](png_structp png, png_bytep to, size_t count) {
      auto& rest = *static_cast<std::span<const unsigned char>*>(png_get_io_ptr(png));
      if (count > rest.size()) png_error(png, "it ends too soon");
      std::memcpy(to, rest.data(), count);
      rest = rest.subspan(count);
    });
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    stored_ = {png_get_image_width(png, info), png_get_image_height(png, info)};
    require_size(stored_);
    const int type = png_get_color_type(png, info);
    const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    channels_ = has_alpha ? 4 : type == PNG_COLOR_TYPE_GRAY ? 1 : 3;
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png, info, &size, &exif)) read_exif({exif, size});
  }

 private:
  void read_stored(Box box, int channels, unsigned char* pixels) override {
    const auto png = state_.png;
    png_set_expand(png), png_set_strip_16(png);
    if (channels_ > 1) png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, state_.info);
    // Each pass of an interlaced image adds to its rows.
    const int64_t length = stored_.width * channels_, pitch = passes > 1 ? length : 0;
    const auto rows = std::make_unique_for_overwrite<unsigned char[]>(length + pitch * (stored_.height - 1));
    for (int pass = 1; pass <= passes; ++pass)
      for (int64_t y = 0; y < stored_.height; ++y) {
        png_read_row(png, &rows[y * pitch], nullptr);
        if (pass == passes && y >= box.y && y < box.y + box.height)
          copy_pixels(&rows[y * pitch + int64_t{box.x} * channels_], channels_,
                      pixels + (y - box.y) * box.width * channels, channels, box.width);
      }
  }

  std::span<const unsigned char> rest_;
  Reading state_;
};

}  // namespace

std::unique_ptr<Decoder> png_decoder(std::span<const unsigned char> file) { return std::make_unique<PngDecoder>(file); }

Bytes encode_png(const Picture& picture) {
  constexpr int kTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
  Bytes file;
  const Writing state;
  const auto append = [](png_structp png, png_bytep bytes, size_t count) {
    Bytes& to = *static_cast<Bytes*>(png_get_io_ptr(png));
    to.insert(to.end(), bytes, bytes + count);
  };
  png_set_write_fn(state.png, &file, append, [](png_structp) {});
  png_set_IHDR(state.png, state.info, picture.width, picture.height, 8, kTypes[picture.channels - 1],
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(state.png, state.info);
  for (int64_t y = 0; y < picture.height; ++y)
    png_write_row(state.png, &picture.bytes[y * picture.width * picture.channels]);
  png_write_end(state.png, nullptr);
  return file;
}

}  // namespace sateen::vision
