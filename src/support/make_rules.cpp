#include "support/make_rules.h"

#include <utility>

namespace sateen {

std::string escape_for_make(std::string_view path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

std::string make_rule(std::string_view target, std::span<const std::string> files, bool phony) {
  std::string rules = std::string(target) + ":";
  for (const std::string& file : files) rules += " \\\n  " + escape_for_make(file);
  rules += '\n';
  for (size_t at = 1; phony && at < files.size(); ++at) rules += escape_for_make(files[at]) + ":\n";
  return rules;
}

std::vector<std::string> prerequisites(std::string_view rules) {
  std::vector<std::string> files;
  const size_t colon = rules.find(": ");
  if (colon == std::string_view::npos) return files;
  bool in_file = false;
  for (size_t at = colon + 1; at < rules.size() && rules[at] != '\n'; ++at) {
    const std::string_view pair = rules.substr(at, 2);
    if (pair == "\\\n" || rules[at] == ' ') {
      at += pair == "\\\n" ? 1 : 0;
      in_file = false;
      continue;
    }
    if (!std::exchange(in_file, true)) files.emplace_back();
    if (pair == "\\ " || pair == "\\#" || pair == "$$") ++at;
    files.back() += rules[at];
  }
  return files;
}

}  // namespace sateen
