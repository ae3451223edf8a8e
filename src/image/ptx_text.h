// A kernel image as text, which is what -ptx writes: real PTX for NVIDIA's tools, then the whole image in comments.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace sateen::image {

std::string to_ptx_text(std::string_view image);

/// The image's bytes, or nothing for PTX from another compiler.
std::optional<std::string> from_ptx_text(std::string_view text);

/// The same for a file that is either an image or such text.
std::optional<std::string> image_in(std::string_view file);

}  // namespace sateen::image
