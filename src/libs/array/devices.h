// The devices that arrays can be on.
#pragma once
#include <string>
#include <vector>

namespace sateen::libs::array {

struct Description {
  std::string name, driver;
  size_t memory_bytes;
  int dlpack_kind, dlpack_number;
  /// Its memory is the host's own, and its kernels can use any of that. Not so under `sateen check`.
  bool shares_host_memory;
  /// A tool watches each access, so a block must be no larger than its array.
  bool is_checked;
};

/// By ordinal. The first call looks for devices. It throws in a process that was forked after that.
const std::vector<Description>& devices();
const Description& device_at(int ordinal);
int current_ordinal();

/// Whether this process was forked after its parent used a device. Nothing of a device's may be touched then.
bool is_forked();

}  // namespace sateen::libs::array
