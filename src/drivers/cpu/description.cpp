#include "drivers/cpu/description.h"

#include <algorithm>
#include <cstring>

#include "support/environment.h"
#include "support/hash.h"

namespace sateen::driver::cpu {

std::vector<Allotment> allot(const Allotment& whole, const Settings& settings) try {
  return divide(whole, settings.partition);
} catch (const UserError& error) {
  std::string given;
  for (const char* name : {kSplitVariable, kReserveVariable})
    if (!read_variable(name).empty())
      given += fmt::format("{}{}={}", given.empty() ? "" : " ", name, read_variable(name));
  throw UserError("{}: {}", given, error.what());
}

Properties describe(const Machine& machine, const Allotment& allotment) {
  Properties properties;
  properties.name = machine.name;
  std::memcpy(properties.uuid.data(), hash_hex(fmt::format("{} {}", machine.name, allotment.path)).data(),
              properties.uuid.size());
  properties.processors = static_cast<int>(allotment.workers);
  properties.l2_bytes = static_cast<int>(std::min<size_t>(machine.cache_bytes, size_t{1} << 30));
  properties.highest_priority = -5;
  properties.pci_device = static_cast<int>(allotment.index);
  properties.host_memory = true;
  properties.dlpack_kind = 1;
  properties.fills_intervals = true;
  properties.memory_bytes = allotment.memory_bytes;
  for (const auto* processors : {&allotment.processors, &allotment.reserved_processors})
    for (const Processor& processor : *processors) properties.host_processors.push_back(processor.number);
  std::ranges::sort(properties.host_processors);
  return properties;
}

}  // namespace sateen::driver::cpu
