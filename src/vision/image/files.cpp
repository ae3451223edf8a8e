#include "vision/image/files.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "libs/array/transfer.h"
#include "vision/image/draft.h"

namespace sateen::vision {

Bytes read_file(const std::filesystem::path& path) {
  constexpr uintmax_t kLargest = uintmax_t{1} << 31;
  const uintmax_t size = std::filesystem::file_size(path);
  if (size > kLargest) fail(Cause::kValue, "a file of {} bytes is past the limit of {}", size, kLargest);
  Bytes bytes(size);
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (file) bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (!file || std::ferror(file.get()))
    throw std::filesystem::filesystem_error("cannot read", path, {errno, std::generic_category()});
  return bytes;
}

void copy_pixels(const unsigned char* from, int from_channels, unsigned char* to, int to_channels, int count) {
  if (from_channels == to_channels) return void(std::memcpy(to, from, size_t{1} * count * to_channels));
  for (int k = 0; k < count; ++k, from += from_channels, to += to_channels) {
    if (to_channels == 1) {
      *to = grey_byte(from);
      continue;
    }
    for (int c = 0; c < 3; ++c) to[c] = from[from_channels == 1 ? 0 : c];
    if (to_channels == 4) to[3] = 255;
  }
}

std::unique_ptr<Decoder> Decoder::of(std::span<const unsigned char> file, bool turns_upright) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (text.empty()) fail(Cause::kValue, "it is empty");
  if (!text.starts_with("\xff\xd8") && !text.starts_with("\x89PNG"))
    fail(Cause::kValue, "it is neither a JPEG nor a PNG, whatever its name");
  std::unique_ptr<Decoder> decoder = text[1] == 'P' ? png_decoder(file) : jpeg_decoder(file);
  if (!turns_upright) decoder->orientation_ = 1;
  return decoder;
}

void Decoder::read_exif(std::span<const unsigned char> exif) {
  Bytes named{'E', 'x', 'i', 'f', 0, 0};
  named.insert(named.end(), exif.begin(), exif.end());
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(exif_data_new_from_data(named.data(), named.size()),
                                                            exif_data_unref);
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (!entry || entry->size < (entry->format == EXIF_FORMAT_LONG ? 4U : 2U)) return;
  const ExifByteOrder order = exif_data_get_byte_order(data.get());
  const unsigned value =
      entry->format == EXIF_FORMAT_LONG ? exif_get_long(entry->data, order) : exif_get_short(entry->data, order);
  if (value >= 1 && value <= 8) orientation_ = static_cast<int>(value);
}

void Decoder::read(Box box, int channels, unsigned char* pixels) {
  if (orientation_ == 1) return read_stored(box, channels, pixels);
  const bool swaps = orientation_ >= 5;
  const bool mirrors_x = orientation_ == 2 || orientation_ == 3 || orientation_ >= 7;
  const bool mirrors_y = orientation_ == 3 || orientation_ == 4 || orientation_ == 6 || orientation_ == 7;
  Box stored = swaps ? Box{box.y, box.x, box.height, box.width} : box;
  if (mirrors_x) stored.x = static_cast<int>(stored_.width) - stored.x - stored.width;
  if (mirrors_y) stored.y = static_cast<int>(stored_.height) - stored.y - stored.height;
  Bytes part(size_t{1} * box.width * box.height * channels);
  read_stored(stored, channels, part.data());
  for (int y = 0; y < box.height; ++y)
    for (int x = 0; x < box.width; ++x, pixels += channels) {
      const int64_t across = swaps ? y : x, down = swaps ? x : y;
      const int64_t place = (mirrors_y ? stored.height - 1 - down : down) * stored.width +
                            (mirrors_x ? stored.width - 1 - across : across);
      std::copy_n(&part[place * channels], channels, pixels);
    }
}

Array decode(std::span<const unsigned char> file, int channels, bool turns_upright, int device) {
  if (channels < 0 || channels == 2 || channels > 4)
    fail(Cause::kValue, "an image is read with 1, 3 or 4 channels, not {}", channels);
  const auto decoder = Decoder::of(file, turns_upright);
  const auto [width, height] = decoder->size();
  if (channels == 0) channels = decoder->channels();
  // Pages are touched only as rows are decoded, so a header's claim alone costs nothing.
  const auto pixels = std::make_unique_for_overwrite<unsigned char[]>(width * height * channels);
  decoder->read({0, 0, static_cast<int>(width), static_cast<int>(height)}, channels, pixels.get());
  return libs::array::upload(pixels.get(), channels == 1 ? Dims{height, width} : Dims{height, width, channels},
                             Type::kUint8, device);
}

Bytes encode(const Array& image, std::string suffix, int quality) {
  const Size size = size_of(image);
  if (image.type != Type::kUint8)
    fail(Cause::kType, "an image to be saved is of uint8, not of {}", name_of(image.type));
  for (char& letter : suffix) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (suffix != ".png" && suffix != ".jpg" && suffix != ".jpeg")
    fail(Cause::kValue, "an image is saved as .png, .jpg or .jpeg, not as '{}'", suffix);
  Picture picture{static_cast<int>(size.width), static_cast<int>(size.height), channels_of(image), Bytes(image.size())};
  libs::array::download(image, picture.bytes.data());
  return suffix == ".png" ? encode_png(picture) : encode_jpeg(picture, quality);
}

Array load_file(const std::filesystem::path& path, int channels, bool turns_upright, int device) {
  try {
    return decode(read_file(path), channels, turns_upright, device);
  } catch (const libs::array::Failure& failure) {
    fail(failure.cause, "{}: {}", path.string(), failure.what());
  }
}

void save_file(const Array& image, const std::filesystem::path& path, int quality) {
  const Bytes bytes = encode(image, path.extension(), quality);
  const Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)), file.close();
  if (!file) throw std::filesystem::filesystem_error("cannot write", path, {errno, std::generic_category()});
  draft.publish();
}

}  // namespace sateen::vision
