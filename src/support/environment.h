// Settings that come from environment variables.
#pragma once
#include <cstdint>
#include <string_view>

namespace sateen {

/// Empty if the variable is not set.
std::string_view read_variable(const char* name);
/// Throws UserError for anything but a whole number in the range.
uint32_t read_count(const char* name, uint32_t if_unset, uint32_t least, uint32_t most);

}  // namespace sateen
