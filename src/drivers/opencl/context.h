// What a device's queues, events and modules share: OpenCL's context, its memory, and the device's fault.
#pragma once
#include <atomic>
#include <mutex>

#include "drivers/opencl/hardware.h"

namespace sateen::driver::opencl {

class Context {
 public:
  /// Device memory of the driver's own.
  using Block = std::shared_ptr<std::byte>;

  explicit Context(Hardware hardware) : hardware_(std::move(hardware)) { reset(); }

  const Hardware& hardware() const { return hardware_; }
  /// Made on the first call.
  cl_context handle();
  OwnedQueue create_queue();

  std::byte* allocate(size_t bytes, MemoryKind kind, size_t alignment = 512);
  void release(std::byte* address);
  /// Pinned memory is the host's, and does not count.
  size_t bytes_in_use() const { return in_use_; }
  Block allocate_block(size_t bytes, size_t alignment = 512);
  /// The context that made this memory, if it is a device's.
  static Context* owner_of(const std::byte* address);
  /// Whether this context made the memory, of whatever kind.
  bool has_made(const std::byte* address) const;
  /// Whether another context did. No command of this one's may then name it.
  bool is_anothers(const std::byte* address) const;

  void copy(cl_command_queue queue, void* to, const void* from, size_t bytes) const;
  void fill(cl_command_queue queue, void* to, uint32_t value, size_t element_bytes, size_t bytes) const;
  /// These two wait for no queue of the runtime's, and are finished when they return.
  void copy_now(void* to, const void* from, size_t bytes);
  void clear_now(void* to, size_t bytes);

  /// What kernels' malloc takes from. Made on the first call.
  std::byte* heap();
  void set_limit(Limit limit, size_t value) { limits_.at(static_cast<size_t>(limit)) = value; }
  size_t limit(Limit limit) const { return limits_.at(static_cast<size_t>(limit)); }

  Status fault() const { return fault_; }
  void throw_fault() const;
  /// Prints the first fault, which then stays until `reset`.
  void fail(const Error& error);
  /// OpenCL has failed a command, or a wait for one. That is a fault of the device.
  void fail_command(cl_int result);
  /// Also if it failed, which is then the device's fault.
  bool is_over(cl_event event);
  void reset();

 private:
  const Hardware hardware_;
  std::once_flag started_;
  cl_context handle_ = nullptr;
  OwnedQueue own_queue_;
  std::atomic<size_t> in_use_ = 0;
  std::mutex heap_mutex_;
  Block heap_;
  std::array<std::atomic<size_t>, 3> limits_{};
  std::atomic<Status> fault_ = Status::kSuccess;
};

}  // namespace sateen::driver::opencl
