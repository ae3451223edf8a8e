// NVML's edge: the lock, the count of nvmlInit's calls, the handles, and the turning of errors into codes.
#pragma once
#include <nvml.h>

#include "drivers/monitor/inventory.h"

namespace sateen::nvml {

using monitor::Error;
using monitor::Monitor;

/// Runs `body` under the lock.
nvmlReturn_t entry_without_session(const std::function<void()>& body);
/// The same, if NVML has been initialized.
nvmlReturn_t entry(const std::function<void(const monitor::Inventory&)>& body);
/// The same, for a handle that Sateen gave.
nvmlReturn_t entry(nvmlDevice_t handle, const std::function<void(Monitor&)>& body);

inline nvmlDevice_t handle_of(Monitor* device) { return reinterpret_cast<nvmlDevice_t>(device); }

inline void require(bool condition, nvmlReturn_t otherwise = NVML_ERROR_INVALID_ARGUMENT) {
  if (!condition) throw Error(otherwise);
}

template <class Value>
Value& need(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// An empty text is one that the device does not have.
void give_text(const std::string& text, char* buffer, unsigned length);

}  // namespace sateen::nvml
