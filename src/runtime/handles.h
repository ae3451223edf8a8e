// The objects that programs hold. A handle is never given out twice, so a stale one is an error and not a crash.
#pragma once
#include <atomic>
#include <bit>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "runtime/base.h"

namespace sateen::runtime {

using Handle = const void*;

inline Handle new_handle() {
  // Above the small numbers that name default streams.
  static std::atomic<uintptr_t> next{0x1000};
  return std::bit_cast<Handle>(next.fetch_add(16, std::memory_order_relaxed));
}

/// Objects are destroyed outside the table's lock, since their destructors may use it.
template <class T>
class HandleTable {
 public:
  Handle add(std::shared_ptr<T> object, Handle handle = new_handle()) {
    const std::scoped_lock lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  /// Null if there is none.
  std::shared_ptr<T> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : found->second;
  }

  std::shared_ptr<T> at(Handle handle, Status missing = Status::kInvalidHandle) const {
    std::shared_ptr<T> object = find(handle);
    require(object != nullptr, missing);
    return object;
  }

  /// Removes the object, if there is one.
  std::shared_ptr<T> take(Handle handle) {
    const std::scoped_lock lock(mutex_);
    auto entry = objects_.extract(handle);
    return entry.empty() ? nullptr : std::move(entry.mapped());
  }

  std::shared_ptr<T> remove(Handle handle, Status missing = Status::kInvalidHandle) {
    std::shared_ptr<T> object = take(handle);
    require(object != nullptr, missing);
    return object;
  }

  template <class Predicate>
  void remove_if(Predicate predicate) {
    std::vector<std::shared_ptr<T>> removed;
    const std::scoped_lock lock(mutex_);
    std::erase_if(objects_, [&](const auto& entry) {
      if (!predicate(*entry.second)) return false;
      removed.push_back(entry.second);
      return true;
    });
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<T>> objects_;
};

template <class T>
HandleTable<T>& handles() {
  return immortal<HandleTable<T>>();
}

}  // namespace sateen::runtime
