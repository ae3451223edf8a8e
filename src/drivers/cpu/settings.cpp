#include "drivers/cpu/settings.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "support/environment.h"
#include "support/error.h"

namespace sateen::driver::cpu {
namespace {

Mode read_mode() {
  const std::string_view text = read_variable("SATEEN_CPU_MODE");
  if (text.empty() || text == "simd") return Mode::kSimd;
  if (text == "simd-only") return Mode::kSimdOnly;
  if (text == "reference") return Mode::kReference;
  throw UserError("SATEEN_CPU_MODE is '{}', but must be simd, simd-only or reference", text);
}

std::string read_variant() {
  const std::string_view text = read_variable("SATEEN_CPU_VARIANT");
  if (text.empty() || text == "check" || text == "profile" || text == "debug") return std::string(text);
  throw UserError("SATEEN_CPU_VARIANT is '{}', but must be check, profile or debug", text);
}

Pinning read_pinning() {
  const std::string_view text = read_variable("SATEEN_CPU_PIN");
  if (text.empty() || text == "auto") return Pinning::kIfFree;
  if (text == "always") return Pinning::kAlways;
  if (text == "never") return Pinning::kNever;
  throw UserError("SATEEN_CPU_PIN is '{}', but must be auto, always or never", text);
}

/// Nothing unless the text is positive numbers with commas between them, and perhaps one after.
std::vector<uint32_t> parse_counts(std::string_view text) {
  std::vector<uint32_t> counts;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    while (at != end && *at == ' ') ++at;
    const auto [stop, error] = std::from_chars(at, end, counts.emplace_back());
    for (at = stop; at != end && *at == ' ';) ++at;
    if (error != std::errc() || counts.back() == 0 || (at != end && *at != ',')) return {};
    if (at != end) ++at;
  }
  return counts;
}

}  // namespace

Partition parse_partition(std::string_view text) {
  constexpr size_t kMostDevices = 64;
  // In the order of Partition::Domain.
  constexpr std::array<std::string_view, 7> kDomains{"numa", "l4", "l3", "l2", "l1", "cache", "auto"};
  if (text.empty()) return {};
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  for (size_t index = 0; index < kDomains.size(); ++index)
    if (std::ranges::equal(text, kDomains[index], {}, lower)) return {static_cast<Partition::Domain>(index)};

  const std::vector<uint32_t> counts = parse_counts(text);
  const bool is_list = text.find(',') != std::string_view::npos;
  if (counts.empty() || (is_list ? counts.size() : counts[0]) > kMostDevices) {
    throw UserError(
        "{} is '{}', but must be a number from 1 to {}, up to as many counts of workers such as 4,2,2, or one of numa, "
        "cache, l1, l2, l3, l4 and auto",
        kSplitVariable, text, kMostDevices);
  }
  return is_list ? Partition{Partition::ByCounts{counts}} : Partition{Partition::Evenly{counts[0]}};
}

uint32_t read_threads() { return read_count("SATEEN_CPU_THREADS", 0, 1, 4096); }

size_t read_spare_bytes() { return size_t{read_count("SATEEN_CPU_SPARE_MIB", 1024, 0, 1 << 20)} << 20; }

Settings read_settings() {
  read_spare_bytes();  // So that a bad value is refused with the others.
  const std::string_view report = read_variable("SATEEN_REPORT");
  const std::string variant = read_variant();
  return {.mode = variant.empty() ? read_mode() : Mode::kReference,
          .report = !report.empty() && report != "0",
          .report_lines = report == "lines",
          .partition = {parse_partition(read_variable(kSplitVariable)).rule, read_count(kReserveVariable, 0, 0, 4096)},
          .pinning = read_pinning(),
          .threads = read_threads(),
          .shapes = read_count("SATEEN_CPU_SHAPES", Settings{}.shapes, 0, 1024),
          .target = std::string(read_variable("SATEEN_CPU_TARGET")),
          .variant = variant};
}

}  // namespace sateen::driver::cpu
