// Objects that programs name by number, so that a stale handle is refused and never followed.
#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace sateen::libs {

/// Numbers run from 1 to INT32_MAX, and none comes again before all the others have.
template <class T>
class HandleTable {
 public:
  /// It is never destroyed, since programs end their handles in their own destructors.
  static HandleTable& only() {
    static HandleTable& table = *new HandleTable;
    return table;
  }

  /// Keeps what `make(number)` gives.
  template <class Make>
  int32_t add(const Make& make) {
    const std::scoped_lock lock(mutex_);
    do last_ = last_ % INT32_MAX + 1;
    while (objects_.contains(last_));
    objects_.emplace(last_, make(last_));
    return last_;
  }

  /// It is null if there is none.
  std::shared_ptr<T> find(int64_t number) const {
    const std::shared_lock lock(mutex_);
    const auto found = objects_.find(number);
    return found == objects_.end() ? nullptr : found->second;
  }

  /// The object ends in the caller, outside the lock, since that may wait for a device.
  std::shared_ptr<T> remove(int64_t number) {
    const std::scoped_lock lock(mutex_);
    const auto node = objects_.extract(number);
    return node ? node.mapped() : nullptr;
  }

  bool is_empty() const {
    const std::shared_lock lock(mutex_);
    return objects_.empty();
  }

 private:
  mutable std::shared_mutex mutex_;
  std::map<int64_t, std::shared_ptr<T>> objects_;
  int32_t last_ = 0;
};

}  // namespace sateen::libs
