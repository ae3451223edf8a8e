#include "support/environment.h"

#include <charconv>
#include <cstdlib>

#include "support/error.h"

namespace sateen {

std::string_view read_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

uint32_t read_count(const char* name, uint32_t if_unset, uint32_t least, uint32_t most) {
  const std::string_view text = read_variable(name);
  if (text.empty()) return if_unset;
  uint32_t count = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (stop != text.data() + text.size() || error != std::errc() || count < least || count > most) {
    throw UserError("{} is '{}', but must be a number from {} to {}", name, text, least, most);
  }
  return count;
}

}  // namespace sateen
