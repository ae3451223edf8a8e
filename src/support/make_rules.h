// Dependency files, as compilers write them for make.
#pragma once
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sateen {

std::string escape_for_make(std::string_view path);

/// `target` is written as it is. With `phony`, each file but the first also gets an empty rule.
std::string make_rule(std::string_view target, std::span<const std::string> files, bool phony);

/// The files of the first rule.
std::vector<std::string> prerequisites(std::string_view rules);

}  // namespace sateen
