#include "drivers/cpu/device_state.h"

#include <cstdio>
#include <cstdlib>

namespace sateen::driver::cpu {

void DeviceState::fail(Status status, std::string_view message) {
  const std::scoped_lock lock(output_mutex_);
  if (fault() != Status::kSuccess) return;
  flush_locked();
  std::fputs(fmt::format("sateen: {}\n", message).c_str(), stderr);
  fault_ = status;
}

void DeviceState::finish_wait() {
  flush();
  if (const Status status = fault(); status != Status::kSuccess) throw Error(status);
}

void DeviceState::print(std::string_view text) {
  constexpr size_t kMostHeld = size_t{1} << 20;
  const std::scoped_lock lock(output_mutex_);
  output_ += text;
  has_output_ = true;
  if (output_.size() > kMostHeld) flush_locked();
}

void DeviceState::flush() {
  if (!has_output_) return;
  const std::scoped_lock lock(output_mutex_);
  flush_locked();
}

void DeviceState::flush_locked() {
  std::fwrite(output_.data(), 1, output_.size(), stdout);
  std::fflush(stdout);
  output_.clear();
  has_output_ = false;
}

void* DeviceState::allocate(size_t bytes) {
  const std::scoped_lock lock(heap_mutex_);
  if (bytes > heap_bytes || heap_used_ > heap_bytes - bytes) return nullptr;
  void* pointer = std::malloc(bytes);
  if (pointer == nullptr) return nullptr;
  heap_blocks_.emplace(pointer, bytes);
  heap_used_ += bytes;
  return pointer;
}

bool DeviceState::release(void* pointer) {
  const std::scoped_lock lock(heap_mutex_);
  const auto block = heap_blocks_.extract(pointer);
  if (block.empty()) return false;
  heap_used_ -= block.mapped();
  std::free(pointer);
  return true;
}

void DeviceState::reset() {
  flush();
  const std::scoped_lock lock(heap_mutex_);
  for (const auto& block : heap_blocks_) std::free(block.first);
  heap_blocks_.clear();
  heap_used_ = 0;
  stack_bytes = kDefaultStackBytes;
  heap_bytes = kDefaultHeapBytes;
  fault_ = Status::kSuccess;
}

}  // namespace sateen::driver::cpu
