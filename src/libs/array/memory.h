// The memory under an array and its views, which keeps the streams that use it in order.
//
// A stream that reads it first waits for the one that last wrote it, and one that writes waits for the readers too. So
// an array may be used on any stream and dropped at any time, and a program that keeps to one stream pays nothing.
#pragma once
#include <atomic>
#include <mutex>
#include <vector>

#include "libs/array/stream.h"

namespace sateen::libs::array {

class Memory {
 public:
  /// From the pool. The stream's device is the current one.
  Memory(size_t bytes, std::shared_ptr<Stream> stream);
  /// Another library's, which the legacy stream may use now. `owner` is dropped once no work uses it.
  Memory(int device, std::shared_ptr<void> owner);
  Memory(const Memory&) = delete;
  ~Memory();

  int device() const { return device_; }
  void* block() const { return block_; }
  void read_on(const std::shared_ptr<Stream>& stream);
  void write_on(const std::shared_ptr<Stream>& stream);

  /// Host code that knows of no stream can see it, so each operation on it must finish before it returns.
  bool is_shared_with_host() const { return is_shared_with_host_.load(std::memory_order_relaxed); }
  void share_with_host() { is_shared_with_host_ = true; }

  /// Drops the owners whose memory no work uses any more.
  static void drop_finished_owners();

 private:
  const int device_;
  size_t bytes_ = 0;
  void* block_ = nullptr;
  std::shared_ptr<void> owner_;
  std::atomic<bool> is_shared_with_host_ = false;
  std::mutex mutex_;
  std::shared_ptr<Stream> writer_;
  std::vector<std::shared_ptr<Stream>> readers_;
};

}  // namespace sateen::libs::array
