// Every device of the machine, numbered as sateen smi and NVML number them.
#pragma once
#include "drivers/monitor/monitor.h"

namespace sateen::monitor {

class Inventory {
 public:
  /// Throws UserError if a setting of the CPU device or SATEEN_SYSROOT is bad.
  Inventory();

  /// Those of `chosen` come first, so that a device has one index in both lists.
  const std::vector<Monitor*>& all() const { return all_; }
  size_t index_of(const Monitor& device) const;
  /// The devices that a program would see: those of SATEEN_DEVICE, or else the GPUs that it can run on, or else the
  /// CPU. Throws Error if the variable names one that is not there.
  std::vector<Monitor*> chosen() const;
  /// For a list, parted by commas, of indices, UUIDs, PCI addresses, serial numbers and names such as `cpu` or `amd:1`.
  /// Throws Error, which lists the devices, if one of them names nothing.
  std::vector<Monitor*> find(std::string_view names) const;
  /// Why a driver that is installed shows no device, or little of it.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  using Match = std::function<bool(const Monitor&, const std::string&)>;
  std::vector<Monitor*> match_each(std::string_view names, const Match& match) const;

  Monitors owned_;
  std::vector<Monitor*> all_;
  size_t chosen_count_ = 0;
  std::optional<Error> refusal_;
  std::vector<std::string> notes_;
};

}  // namespace sateen::monitor
