#include "drivers/cpu/settings.h"

#include <charconv>
#include <cstdlib>
#include <string_view>

#include "support/error.h"

namespace sateen::driver::cpu {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

uint32_t read_count(const char* name, uint32_t if_unset, uint32_t least, uint32_t most) {
  const std::string_view text = variable(name);
  if (text.empty()) return if_unset;
  uint32_t count = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (stop != text.data() + text.size() || error != std::errc() || count < least || count > most) {
    throw UserError("{} is '{}', but must be a number from {} to {}", name, text, least, most);
  }
  return count;
}

Mode read_mode() {
  const std::string_view text = variable("SATEEN_CPU_MODE");
  if (text.empty() || text == "simd") return Mode::kSimd;
  if (text == "simd-only") return Mode::kSimdOnly;
  if (text == "reference") return Mode::kReference;
  throw UserError("SATEEN_CPU_MODE is '{}', but must be simd, simd-only or reference", text);
}

}  // namespace

Settings read_settings() {
  const std::string_view report = variable("SATEEN_REPORT");
  return {.mode = read_mode(),
          .report = !report.empty() && report != "0",
          .devices = read_count("SATEEN_CPU_DEVICES", 1, 1, 64),
          .threads = read_count("SATEEN_CPU_THREADS", 0, 1, 4096),
          .shapes = read_count("SATEEN_CPU_SHAPES", Settings{}.shapes, 0, 1024)};
}

}  // namespace sateen::driver::cpu
