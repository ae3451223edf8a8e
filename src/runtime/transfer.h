// Copies and fills: checked against the registry, and with CUDA's rules for when the caller waits.
#pragma once
#include "runtime/memory.h"
#include "runtime/stream.h"

namespace sateen::runtime {

/// One side of a copy. Pageable memory has no device.
struct Place {
  Device* device = nullptr;
  MemoryKind kind = MemoryKind::kRegistered;

  bool on_device() const { return device && kind == MemoryKind::kDevice; }
};

/// Which sides the program says that a device can use.
struct Direction {
  bool to_device = false, from_device = false;
};

enum class Timing : uint8_t { kBlocking, kAsynchronous, kReplayed };

struct CopyCommand {
  driver::Copy copy;
  Place to, from;
};

struct FillCommand {
  driver::Fill fill;
  Place to;
};

CopyCommand check_copy(const driver::Copy& copy, Direction direction);
FillCommand check_fill(const driver::Fill& fill);

void run(Stream& stream, const CopyCommand& command, Timing timing);
void run(Stream& stream, const FillCommand& command, Timing timing);

/// Copy between the runtime's own host memory and a device's, outside the order of the program's streams.
void write_now(Device& device, std::byte* to, const void* from, size_t bytes);
void read_now(Device& device, void* to, const std::byte* from, size_t bytes);

}  // namespace sateen::runtime
