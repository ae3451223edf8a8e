// Stream-ordered allocation. A freed block is kept with an event, and serves the same stream at once, and any stream
// once the event is done.
#pragma once
#include <map>
#include <set>

#include "runtime/shared_memory.h"
#include "runtime/stream.h"

namespace sateen::runtime {

class Pool : public std::enable_shared_from_this<Pool> {
 public:
  /// The values are CUDA's. The first three are only remembered.
  enum class Attribute : uint8_t {
    kFollowEvents = 1,
    kOpportunistic,
    kInternalDependencies,
    kReleaseThreshold,
    kReserved,
    kReservedHigh,
    kUsed,
    kUsedHigh,
  };

  struct Settings {
    size_t capacity = 0;  ///< 0 sets no limit.
    MemoryKind kind = MemoryKind::kDevice;
    std::shared_ptr<KeyFile> keys;  ///< Of a pool that processes share.
    bool imported = false;          ///< Another process allocates from it.
  };

  static std::shared_ptr<Pool> create(Device& device, Settings settings);
  /// The pool that lent this address.
  static std::shared_ptr<Pool> lender_of(const void* address);
  static std::shared_ptr<Pool> default_for(Device& device);
  static std::shared_ptr<Pool> current_for(Device& device);
  static void make_current(Device& device, std::shared_ptr<Pool> pool);
  /// Its memory lives until the last of its allocations is freed.
  static void destroy(Handle handle);
  /// Frees an address of any pool. With no stream, no queued work uses it.
  static void free(const void* address, Stream* stream);
  /// For a device's reset, which frees the memory itself.
  static void forget_all(const Device& device);

  Pool(Device& device, Settings settings) : device_(device), settings_(std::move(settings)) {}

  Device& device() const { return device_; }
  Handle handle() const { return handle_; }
  const Settings& settings() const { return settings_; }
  std::byte* allocate(size_t bytes, Stream& stream);
  /// Gives finished blocks back to the device until no more than `keep` bytes are reserved.
  void trim(size_t keep);
  uint64_t get(Attribute attribute);
  void set(Attribute attribute, uint64_t replacement);
  /// Access that was given is only reported as withdrawn.
  void set_access(Device& user, bool allowed);
  bool has_access(const Device& user);

 private:
  struct Block {
    std::shared_ptr<OwnedMemory> memory;
    Handle stream = nullptr;
    std::unique_ptr<driver::Event> freed;  ///< Null if nothing can be using it.
  };

  uint64_t& value(Attribute attribute) { return attributes_.at(static_cast<size_t>(attribute)); }
  bool finished(const Block& block);
  std::shared_ptr<OwnedMemory> reuse(size_t bytes, const Stream& stream);

  Device& device_;
  const Settings settings_;
  const Handle handle_ = new_handle();
  std::mutex mutex_;
  std::multimap<size_t, Block> free_;
  std::set<const Device*> guests_;
  std::array<uint64_t, 9> attributes_{0, 1, 1, 1};
};

/// Gives back what the device's pools hold unused: all of it, or what exceeds their thresholds.
void trim_pools(const Device& device, bool to_threshold = false);

}  // namespace sateen::runtime
