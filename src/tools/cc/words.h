// Splitting the text of options.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace sateen::cc {

using Words = std::vector<std::string>;

/// Splits at white space as a shell does, with quotes and backslashes and no expansion. Throws UserError at an open
/// quote.
Words split_words(std::string_view text);

/// Splits one of nvcc's lists at the commas that are outside quotes and brackets. `\,` is a comma that does not split.
Words split_list(std::string_view text);

/// The words as a shell would need them.
std::string join_words(const Words& words);

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

}  // namespace sateen::cc
