// What the kernels of one device share: the fault, printf's buffer and the heap.
#pragma once
#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "drivers/status.h"

namespace sateen::driver::cpu {

class DeviceState {
 public:
  static constexpr size_t kDefaultStackBytes = 1024;
  static constexpr size_t kDefaultHeapBytes = size_t{8} << 20;

  DeviceState() = default;
  DeviceState(const DeviceState&) = delete;
  ~DeviceState() { reset(); }

  Status fault() const { return fault_.load(std::memory_order_acquire); }
  /// Keeps the first fault, and prints its message.
  void fail(Status status, std::string_view message);
  /// What a wait ends with: flushes the output, and throws the fault if there is one.
  void finish_wait();

  /// Output is held until the host next waits, as on a GPU, or until there is much of it. None is dropped.
  void print(std::string_view text);
  void flush();

  /// Null if the heap's limit would be passed.
  void* allocate(size_t bytes);
  /// False if the pointer is not a live result of `allocate`.
  bool release(void* pointer);

  void reset();

  std::atomic<size_t> stack_bytes = kDefaultStackBytes, heap_bytes = kDefaultHeapBytes;

 private:
  void flush_locked();

  std::atomic<Status> fault_ = Status::kSuccess;
  std::atomic<bool> has_output_ = false;
  std::mutex output_mutex_;
  std::string output_;
  std::mutex heap_mutex_;
  std::unordered_map<void*, size_t> heap_blocks_;
  size_t heap_used_ = 0;
};

}  // namespace sateen::driver::cpu
