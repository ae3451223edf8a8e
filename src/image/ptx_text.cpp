#include "image/ptx_text.h"

#include <fmt/core.h>

#include <charconv>

#include "image/image.h"

namespace sateen::image {
namespace {

constexpr std::string_view kLineStart = "\n//sateen:";
constexpr size_t kBytesInLine = 64;

}  // namespace

std::string to_ptx_text(std::string_view image) {
  const Image opened(image);
  const bool awaits_link = opened.has(CodeKind::kRelocatable) && !opened.has(CodeKind::kPtx);
  std::string text =
      awaits_link ? "// Device code that needs a link before it has PTX." : opened.code(CodeKind::kPtx).bytes;
  for (size_t at = 0; at < image.size(); ++at) {
    if (at % kBytesInLine == 0) text += kLineStart;
    text += fmt::format("{:02x}", static_cast<uint8_t>(image[at]));
  }
  return text + '\n';
}

std::optional<std::string> from_ptx_text(std::string_view text) {
  std::optional<std::string> image;
  for (size_t at = text.find(kLineStart); at != std::string_view::npos; at = text.find(kLineStart, at)) {
    if (!image) image.emplace();
    uint8_t byte = 0;
    for (at += kLineStart.size(); at + 2 <= text.size(); at += 2) {
      const std::string_view digits = text.substr(at, 2);
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end()) break;
      *image += static_cast<char>(byte);
    }
  }
  return image;
}

std::optional<std::string> image_in(std::string_view file) {
  return file.size() >= 8 && Image::has_magic(file.data()) ? std::string(file) : from_ptx_text(file);
}

}  // namespace sateen::image
