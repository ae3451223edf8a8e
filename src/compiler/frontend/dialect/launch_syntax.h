// The forms of `<<<...>>>` that nvcc reads and Clang does not.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace sateen::frontend {

/// The source with `<< <` and `>> >` closed up and `dim3` before each bare brace list, or nothing if it has none of
/// these. Lines keep their numbers. A NUL must follow the text.
std::optional<std::string> normalize_launches(std::string_view text);

}  // namespace sateen::frontend
