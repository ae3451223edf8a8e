// An in-order queue of OpenCL's, in which the host can have a turn.
//
// While no turn is pending, commands go straight to OpenCL. Otherwise they wait in a backlog, which a thread of the
// queue's works off. So a turn that finds a fault can stop what follows it, which a command already given could not.
#pragma once
#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

#include "drivers/opencl/context.h"

namespace sateen::driver::opencl {

class CommandQueue {
 public:
  using Step = std::function<void()>;

  explicit CommandQueue(Context& context);
  CommandQueue(const CommandQueue&) = delete;
  CommandQueue& operator=(const CommandQueue&) = delete;
  ~CommandQueue();

  /// `step` gives OpenCL commands, in its place in the order. No two steps run at once.
  void give(Step step);
  /// The same for one that may block, with a turn after it if there is one: `turn` runs once all before it is done.
  /// What either throws becomes the device's fault.
  void give_later(Step step, Step turn = {});
  bool is_idle();
  /// It takes no lock and asks OpenCL nothing, so it is for a child of fork.
  bool may_have_work() const { return finished_ != given_; }
  void finish();

  // For steps.
  cl_command_queue handle() const { return queue_.get(); }
  OwnedEvent mark();
  /// Keeps an object until the commands given so far are done.
  void keep(std::shared_ptr<void> object);

 private:
  void work();
  /// A failure is the device's fault, since the commands may then never start.
  void flush();
  void drop_unneeded();

  Context& context_;
  const OwnedQueue queue_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Step> backlog_;  ///< The first stays until it has run.
  uint64_t steps_done_ = 0;
  bool is_closing_ = false;
  uint64_t given_ = 0, finished_ = 0;
  OwnedEvent latest_;  ///< A mark after the first `marked_` steps.
  uint64_t marked_ = 0;
  std::mutex kept_mutex_;
  std::deque<std::pair<OwnedEvent, std::shared_ptr<void>>> kept_;
  std::thread thread_;
};

}  // namespace sateen::driver::opencl
