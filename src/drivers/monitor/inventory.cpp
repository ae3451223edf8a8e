#include "drivers/monitor/inventory.h"

#include <strings.h>

#include <algorithm>
#include <array>

#include "drivers/monitor/system_files.h"
#include "support/environment.h"

namespace sateen::monitor {
namespace {

bool has_label(const Monitor& device, const std::string& name) {
  return name == device.identity().kind || name == device.identity().label();
}

std::string default_request(const std::vector<Monitor*>& devices) {
  std::string gpus;
  for (const Monitor* device : devices)
    if (const Identity& identity = device->identity(); identity.kind != "cpu" && identity.is_served)
      gpus += identity.label() + ",";
  return gpus.empty() ? "cpu" : gpus;
}

}  // namespace

Inventory::Inventory() {
  if (!is_present(system_path("")))
    throw UserError("SATEEN_SYSROOT is '{}', which is no folder", read_variable("SATEEN_SYSROOT"));
  for (Monitors& found : std::array{discover_nvidia(notes_), discover_amd(), discover_cpu()})
    for (auto& device : found) all_.push_back(owned_.emplace_back(std::move(device)).get());

  const std::string_view request = trim(read_variable("SATEEN_DEVICE"));
  try {
    const std::vector<Monitor*> first =
        match_each(request.empty() ? default_request(all_) : std::string(request), has_label);
    std::erase_if(all_, [&](Monitor* device) { return std::ranges::count(first, device); });
    all_.insert(all_.begin(), first.begin(), first.end());
    chosen_count_ = first.size();
  } catch (const Error& error) {
    refusal_.emplace(error.failure(), fmt::format("SATEEN_DEVICE={}: {}", request, error.what()));
  }
}

size_t Inventory::index_of(const Monitor& device) const { return std::ranges::find(all_, &device) - all_.begin(); }

std::vector<Monitor*> Inventory::chosen() const {
  if (refusal_) throw Error(*refusal_);
  return {all_.begin(), all_.begin() + chosen_count_};
}

std::vector<Monitor*> Inventory::find(std::string_view names) const {
  return match_each(names, [&](const Monitor& device, const std::string& name) {
    const Identity& identity = device.identity();
    // "cpu:0" would pass for an address, since it starts with a hexadecimal digit.
    const bool may_be_address = name.find_first_not_of("0123456789abcdefABCDEF:.") == std::string::npos;
    return has_label(device, name) || name == std::to_string(index_of(device)) || name == identity.serial ||
           strcasecmp(name.c_str(), identity.uuid.c_str()) == 0 ||
           (may_be_address && identity.address && PciAddress::parse(name) == identity.address);
  });
}

std::vector<Monitor*> Inventory::match_each(std::string_view names, const Match& match) const {
  const auto refuse = [&](std::string_view name) {
    std::string text = fmt::format("there is no device '{}'. The devices here are:", name);
    for (const Monitor* device : all_)
      text += fmt::format("\n  {}  {}  {}", index_of(*device), device->identity().label(), device->identity().name);
    throw Error(NVML_ERROR_NOT_FOUND, text);
  };
  std::vector<Monitor*> found;
  for (const std::string& name : split(names, ", ")) {
    const auto matches = [&](const Monitor* device) { return match(*device, name); };
    if (std::ranges::none_of(all_, matches)) refuse(name);
    for (Monitor* device : all_)
      if (matches(device) && !std::ranges::count(found, device)) found.push_back(device);
  }
  if (found.empty()) refuse(names);
  return found;
}

}  // namespace sateen::monitor
