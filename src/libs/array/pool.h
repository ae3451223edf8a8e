// The memory of one device's arrays.
//
// Blocks come from a stream-ordered pool of the runtime's. That records an event at each free, which a short operation
// would notice, so small blocks wait here for their stream to ask again.
#pragma once
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "libs/array/stream.h"

namespace sateen::libs::array {

class Pool {
 public:
  static Pool& of(int device);

  /// The stream's device is the current one. `bytes` is rounded up to what is counted.
  void* take(size_t& bytes, const std::shared_ptr<Stream>& stream);
  /// The stream's later work may use the block.
  void give(void* block, size_t bytes, const std::shared_ptr<Stream>& stream);

  size_t used();
  size_t reserved();
  std::optional<size_t> limit();
  /// Memory that is in use stays, also above the limit.
  void set_limit(std::optional<size_t> limit);
  /// Waits for the device, and gives back all that no array uses.
  void release();

 private:
  struct Spare {
    void* block;
    std::shared_ptr<Stream> stream;
  };

  explicit Pool(int device);
  void* take_spare(size_t bytes, const Stream& stream);
  void drop_spares();
  void trim();

  const int device_;
  const bool is_exact_;
  /// Unused memory beyond this goes back to the device.
  const size_t kept_;
  cudaMemPool_t source_ = nullptr;
  std::mutex mutex_;
  std::optional<size_t> limit_;
  size_t used_ = 0, spare_bytes_ = 0, spare_count_ = 0;
  std::unordered_map<size_t, std::vector<Spare>> spares_;
};

}  // namespace sateen::libs::array
