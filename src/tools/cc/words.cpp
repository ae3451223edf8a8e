#include "tools/cc/words.h"

#include <cctype>
#include <utility>

#include "support/error.h"

namespace sateen::cc {

Words split_words(std::string_view text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote != '\'' && (text.substr(at, 2) == "\\\n" || text.substr(at, 3) == "\\\r\n")) {
      at = text.find('\n', at);  // The line goes on.
      continue;
    }
    if (!quote && std::isspace(static_cast<unsigned char>(letter))) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == '\\' && quote != '\'' && at + 1 < text.size()) {
      // A list's escaped comma is for split_list to read.
      if (text[at + 1] == ',') words.back() += letter;
      words.back() += text[++at];
    } else if (quote ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote ? '\0' : letter;
    } else {
      words.back() += letter;
    }
  }
  if (quote) throw UserError("the quote is not closed in: {}", words.back().substr(0, 80));
  return words;
}

Words split_list(std::string_view text) {
  Words items(1);
  bool quoted = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (text.substr(at, 2) == "\\,") {
      items.back() += text[++at];
    } else if (letter == ',' && !quoted && depth <= 0) {
      items.emplace_back();
    } else {
      quoted ^= letter == '"';
      if (!quoted)
        depth +=
            int{letter == '(' || letter == '[' || letter == '{'} - int{letter == ')' || letter == ']' || letter == '}'};
      items.back() += letter;
    }
  }
  std::erase(items, "");
  return items;
}

std::string join_words(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\v\f\r\"'\\$`&|;<>()*?#~!{}[]") == std::string::npos) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char letter : word) line += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

}  // namespace sateen::cc
