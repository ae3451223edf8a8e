// Where kernels leave the work that they launch, for the runtime to start once their grid has ended. Binaries depend on
// this layout.
#pragma once

namespace __sateen {

/// The head of a record. The arguments follow it.
struct alignas(64) QueuedWork {
  enum : unsigned long long { kNothing, kCopy, kFill };
  unsigned long long what;  ///< One of those, or the number that stands for a kernel's address.
  unsigned bytes;           ///< Of the whole record.
  unsigned is_tail;
  unsigned grid[3], block[3];
  unsigned dynamic_shared;
};

/// The arguments of a copy or a fill.
struct QueuedTransfer {
  void* to;
  const void* from;
  unsigned long long bytes;
  unsigned value;
};

struct LaunchQueue {
  static constexpr unsigned kBytes = 16 << 20, kErrors = 4096;

  /// The runtime clears these before each grid. Either may pass its limit, which fails the launch.
  struct Counts {
    unsigned long long bytes, errors;
  } counts;
  /// Each thread's last error, for the few that have one.
  struct Error {
    unsigned long long thread;  ///< Counted from 1, so that 0 is an entry that is not yet written.
    int code;
  } errors[kErrors];
  alignas(64) unsigned char records[kBytes];
};

}  // namespace __sateen
