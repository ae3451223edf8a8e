// What the kernels on text share: UTF-8, and tables of strings.
#pragma once
#include <string>

#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {

SATEEN_ANYWHERE bool continues(unsigned char byte) { return (byte & 0xc0) == 0x80; }

/// The code point that starts at `place`, which moves past it.
SATEEN_ANYWHERE int next_code(Text text, int64_t& place) {
  int code = text.bytes[place++];
  if (code < 0x80) return code;
  code &= code < 0xe0 ? 0x1f : code < 0xf0 ? 0x0f : 0x07;
  for (int k = 0; k < 3 && place < text.size && continues(text.bytes[place]); ++k)
    code = code << 6 | (text.bytes[place++] & 0x3f);
  return code;
}

SATEEN_ANYWHERE int64_t start_of_previous(Text text, int64_t place) {
  while (--place > 0 && continues(text.bytes[place])) {
  }
  return place;
}

SATEEN_ANYWHERE int64_t length_of(Text text) {
  int64_t count = 0;
  for (int64_t k = 0; k < text.size; ++k) count += !continues(text.bytes[k]);
  return count;
}

SATEEN_ANYWHERE void put_code(Pen& pen, int code) {
  if (code < 0x80) return pen.put(code);
  const int more = 1 + (code >= 0x800) + (code >= 0x10000);
  pen.put(0xff80 >> more | code >> 6 * more);
  for (int k = more - 1; k >= 0; --k) pen.put(0x80 | (code >> 6 * k & 0x3f));
}

/// With zeros before it, up to the width.
SATEEN_ANYWHERE void put_digits(Pen& pen, uint64_t number, int width = 1) {
  uint64_t unit = 1;
  while (--width > 0 || number / unit >= 10) unit *= 10;
  for (; unit > 0; unit /= 10) pen.put('0' + number / unit % 10);
}

/// How many of the ascending numbers are no greater than `code`.
SATEEN_ANYWHERE int rank_among(const int32_t* numbers, int count, int code) {
  int first = 0;
  while (first < count) {
    const int middle = (first + count) / 2;
    numbers[middle] <= code ? first = middle + 1 : count = middle;
  }
  return first;
}

inline Column strings_from(const std::vector<std::string>& texts, int device) {
  std::string bytes;
  std::vector<int64_t> offsets{0};
  for (const std::string& text : texts) offsets.push_back((bytes += text).size());
  return {libs::array::upload(bytes.data(), {std::ssize(bytes)}, Type::kUint8, device),
          {},
          libs::array::upload(offsets.data(), {std::ssize(offsets)}, Type::kInt64, device)};
}

}  // namespace sateen::analytics::frame
