// This reads PTX as LLVM writes it: a declaration starts its line and precedes its uses, and code is indented.
#include "drivers/nvidia/ptx_variables.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace sateen::driver::nvidia {
namespace {

bool has(std::string_view line, std::string_view part) { return line.find(part) != std::string_view::npos; }

bool names_symbol(std::string_view code, std::string_view symbol) {
  const auto continues = [&](size_t at) {
    return at < code.size() && (std::isalnum(static_cast<unsigned char>(code[at])) || has("_$%.", code.substr(at, 1)));
  };
  for (size_t at = code.find(symbol); at != std::string_view::npos; at = code.find(symbol, at + 1))
    if (!continues(at - 1) && !continues(at + symbol.size())) return true;
  return false;
}

/// What the host cannot name has a C++ symbol if it is the program's, and is a string or a table otherwise.
std::string_view cpp_symbol_in(std::string_view declaration) {
  const size_t space = declaration.find(" _Z");
  if (space == std::string_view::npos) return {};
  declaration.remove_prefix(space + 1);
  return declaration.substr(0, declaration.find_first_of("[ ;"));
}

}  // namespace

bool may_use_variables(std::string_view ptx, std::string_view kernel, std::span<const image::Variable> host_visible) {
  std::vector<std::string_view> names;
  for (const image::Variable& variable : host_visible) names.emplace_back(variable.name);
  const std::string own_entry = ".entry " + std::string(kernel) + "(";
  bool reachable = false;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, ptx.find('\n'));
    ptx.remove_prefix(std::min(line.size() + 1, ptx.size()));
    if (!line.starts_with('.')) {
      if (reachable && std::ranges::any_of(names, [&](std::string_view name) { return names_symbol(line, name); }))
        return true;
    } else if (has(line, ".entry ") || has(line, ".func ")) {
      reachable = has(line, own_entry) || has(line, ".func ");
    } else if (has(line, ".global ") && !cpp_symbol_in(line).empty()) {
      names.push_back(cpp_symbol_in(line));
    }
  }
  return false;
}

}  // namespace sateen::driver::nvidia
