// A few items on their way from one thread to another.
#pragma once
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <optional>

#include "libs/array/stream.h"

namespace sateen::vision::video {

template <class Item>
class Relay {
 public:
  /// Waits for room. It says whether the relay is still open.
  bool give(Item item) {
    std::unique_lock lock(mutex_);
    wait(lock, [&] { return is_closed_ || items_.size() < kRoom; });
    if (is_closed_) return false;
    items_.push_back(std::move(item));
    return changed_.notify_all(), true;
  }

  /// Gives nothing once it is closed and empty.
  std::optional<Item> take() {
    std::unique_lock lock(mutex_);
    wait(lock, [&] { return is_closed_ || !items_.empty(); });
    if (items_.empty()) return {};
    Item item = std::move(items_.front());
    items_.pop_front();
    return changed_.notify_all(), item;
  }

  void close(const std::exception_ptr& failure = {}) {
    const std::scoped_lock lock(mutex_);
    if (failure) failure_ = failure;
    is_closed_ = true, changed_.notify_all();
  }

  void throw_if_failed() {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr size_t kRoom = 2;

  template <class Holds>
  void wait(std::unique_lock<std::mutex>& lock, const Holds& holds) {
    while (!changed_.wait_for(lock, std::chrono::milliseconds(50), holds)) {
      lock.unlock();
      if (libs::array::on_long_wait) libs::array::on_long_wait();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Item> items_;
  bool is_closed_ = false;
  std::exception_ptr failure_;
};

/// A forked child has none of the threads that it would wait for, and the files are still its parent's.
template <class State>
std::unique_ptr<State>& unless_forked(std::unique_ptr<State>& state) {
  if (state && state->process != getpid()) [[maybe_unused]]
    const State* left = state.release();
  return state;
}

/// While this lives, the thread's work goes to a stream that waits for no other.
class OwnStream {
 public:
  explicit OwnStream(int device) {
    libs::array::Stream::enter(std::make_shared<libs::array::Stream>(device, false, 0));
  }
  OwnStream(const OwnStream&) = delete;
  ~OwnStream() { libs::array::Stream::leave(); }
};

}  // namespace sateen::vision::video
