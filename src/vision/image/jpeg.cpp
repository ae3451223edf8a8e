// libjpeg's errors are thrown through its frames, which hold nothing that destroying its object does not free.
#include <algorithm>
#include <cstdio>
#include <cstring>
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "vision/image/files.h"

namespace sateen::vision {
namespace {

[[noreturn]] void throw_error(j_common_ptr state) {
  char text[JMSG_LENGTH_MAX];
  state->err->format_message(state, text);
  fail(Cause::kValue, "{}", text);
}

/// libjpeg makes up the pixels that it lacks, and only warns. Warnings that cost no pixel are passed over.
void judge_warning(j_common_ptr state, int level) {
  constexpr int kHarmless[] = {JWRN_ADOBE_XFORM, JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_NOT_SEQUENTIAL,
                               JWRN_BOGUS_PROGRESSION};
  if (level < 0 && std::ranges::count(kHarmless, state->err->msg_code) == 0) throw_error(state);
}

/// Each scan is a pass over the whole image, however few its bytes.
void limit_scans(j_common_ptr state) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(state)->input_scan_number > kMostScans)
    fail(Cause::kValue, "the JPEG is past the limit of {} scans", kMostScans);
}

template <class State>
struct Codec : State {
  jpeg_error_mgr errors;

  Codec() : State{} {
    this->err = jpeg_std_error(&errors);
    errors.error_exit = throw_error, errors.emit_message = judge_warning;
  }
  Codec(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<State*>(this))); }
};

class JpegDecoder : public Decoder {
 public:
  explicit JpegDecoder(std::span<const unsigned char> file)
      : has_end_(file[file.size() - 2] == 0xff && file.back() == JPEG_EOI) {
    jpeg_create_decompress(&state_);
    state_.progress = &progress_;
    jpeg_mem_src(&state_, file.data(), file.size());
    jpeg_save_markers(&state_, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&state_, TRUE);
    stored_ = {state_.image_width, state_.image_height}, channels_ = state_.num_components == 1 ? 1 : 3;
    require_size(stored_);
    for (const jpeg_marker_struct* marker = state_.marker_list; marker; marker = marker->next)
      if (marker->data_length > 6 && std::memcmp(marker->data, "Exif", 5) == 0) {
        read_exif({marker->data + 6, marker->data_length - 6});
        break;
      }
  }

 private:
  void read_stored(Box box, int channels, unsigned char* pixels) override {
    const bool is_ink = state_.num_components == 4;
    state_.out_color_space = is_ink ? JCS_CMYK : channels_ == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_start_decompress(&state_);
    // Chroma is made from its neighbours', so there is a margin.
    constexpr int kMargin = 8;
    JDIMENSION left = std::max(box.x - kMargin, 0);
    JDIMENSION width = std::min<JDIMENSION>(box.x + box.width + kMargin, state_.output_width) - left;
    if (width < state_.output_width) jpeg_crop_scanline(&state_, &left, &width);
    if (box.y > 0) jpeg_skip_scanlines(&state_, box.y);

    Bytes row(size_t{state_.output_width} * state_.output_components);
    unsigned char *place = row.data(), *const first = place + (box.x - left) * state_.output_components;
    for (int y = 0; y < box.height; ++y, pixels += int64_t{box.width} * channels) {
      jpeg_read_scanlines(&state_, &place, 1);
      // Inks are stored as 255 less their amounts.
      for (int64_t x = 0; is_ink && x < box.width; ++x)
        for (int c = 0, black = first[4 * x + 3]; c < 3; ++c)
          first[3 * x + c] = (2 * first[4 * x + c] * black + 255) / 510;
      copy_pixels(first, channels_, pixels, channels, box.width);
    }
    // A file that was cut short is refused whichever part of it is wanted.
    while (!has_end_ && state_.output_scanline < state_.output_height) jpeg_read_scanlines(&state_, &place, 1);
  }

  const bool has_end_;
  jpeg_progress_mgr progress_{limit_scans};
  Codec<jpeg_decompress_struct> state_;
};

}  // namespace

std::unique_ptr<Decoder> jpeg_decoder(std::span<const unsigned char> file) {
  return std::make_unique<JpegDecoder>(file);
}

Bytes encode_jpeg(const Picture& picture, int quality) {
  if (picture.channels % 2 == 0) fail(Cause::kValue, "a JPEG has no alpha: convert the image, or save it as a PNG");
  if (quality < 1 || quality > 100) fail(Cause::kValue, "a JPEG's quality is from 1 to 100, not {}", quality);
  Codec<jpeg_compress_struct> state;
  jpeg_create_compress(&state);
  state.image_width = picture.width, state.image_height = picture.height, state.input_components = picture.channels;
  state.in_color_space = picture.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, quality, TRUE);
  struct Written {
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    ~Written() { std::free(bytes); }
  } written;
  jpeg_mem_dest(&state, &written.bytes, &written.size);
  jpeg_start_compress(&state, TRUE);
  for (int64_t y = 0; y < picture.height; ++y) {
    auto* row = const_cast<unsigned char*>(&picture.bytes[y * picture.width * picture.channels]);
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
  return {written.bytes, written.bytes + written.size};
}

}  // namespace sateen::vision
