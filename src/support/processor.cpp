#include "support/processor.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <string_view>

namespace sateen {
namespace {

Processor read_processor() {
  // The fields that x86-64 and AArch64 have for the model and its features.
  constexpr std::array<std::string_view, 8> kIdentifying = {"vendor_id", "cpu family",      "model",    "model name",
                                                            "flags",     "CPU implementer", "CPU part", "Features"};
  Processor processor{.name = "CPU"};
  std::ifstream file("/proc/cpuinfo");
  // An empty line ends the first processor.
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::string_view field = std::string_view(line).substr(0, line.find_first_of("\t:"));
    if (std::ranges::find(kIdentifying, field) != kIdentifying.end()) processor.identity += line + "\n";
    if (field == "model name") processor.name = line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return processor;
}

}  // namespace

const Processor& this_processor() {
  static const Processor* const processor = new Processor(read_processor());  // Kernels may be launched at exit.
  return *processor;
}

}  // namespace sateen
