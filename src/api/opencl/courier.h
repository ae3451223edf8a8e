// Runs a queue's callbacks in order, on a thread of their own. In the thread that happens to notice a command's end, a
// callback could wait for a lock that the same thread holds, and one that enqueues would nest without limit.
#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace sateen::opencl {

class Courier {
 public:
  void post(std::function<void()> call);
  /// Waits for the calls that were posted so far, unless it is called from any courier's.
  void drain();

 private:
  /// The thread shares it, since a call may hold the last reference to the courier's owner.
  struct State {
    std::mutex mutex;
    std::condition_variable progress;
    std::deque<std::function<void()>> calls;
    uint64_t posted = 0, finished = 0;
  };
  static void deliver(const std::shared_ptr<State>& state);

  const std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace sateen::opencl
