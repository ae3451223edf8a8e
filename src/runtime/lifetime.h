// The ends of memory and of a device's state, which concern every other part of the runtime.
#pragma once
#include "runtime/stream.h"

namespace sateen::runtime {

/// Each takes the start of an allocation of its kind, and first waits for the devices that can use it.
void free_device_memory(const void* address);
void free_pinned_memory(const void* address);
void unregister_host_memory(const void* address);

/// In the stream's order, or as nodes of its capture. With no pool, the stream's device's current one serves.
std::byte* allocate_in_order(Stream& stream, size_t bytes, Handle pool = nullptr);
void free_in_order(Stream& stream, const void* address);

/// Destroys all that lives on the device, and clears its fault. No other thread may be using it.
void reset_device(Device& device);

}  // namespace sateen::runtime
