#include "drivers/opencl/command_queue.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

namespace sateen::driver::opencl {

namespace {

/// An OpenCL runtime takes itself apart when the process exits, and crashes if it still has work. So an exit waits for
/// the queues, though not for ever: a kernel may never end.
class OpenQueues {
 public:
  /// Never destroyed.
  static OpenQueues& all() {
    static auto* const queues = new OpenQueues;
    return *queues;
  }

  void add(CommandQueue* queue) {
    const std::scoped_lock lock(mutex_);
    queues_.insert(queue);
  }

  void remove(CommandQueue* queue) {
    const std::scoped_lock lock(mutex_);
    queues_.erase(queue);
  }

  /// The main thread's objects go before any static one, even one that a runtime makes later.
  static void drain_when_main_ends() {
    thread_local const struct Guard {
      ~Guard() {
        if (gettid() == getpid()) all().drain();
      }
    } guard;
  }

 private:
  OpenQueues() {
    on_exit([](int status, void* /*unused*/) { all().drain(), all().leave_if_stranded(status); }, nullptr);
  }

  /// In a child of fork, Intel's runtime would wait for ever for what its parent had queued.
  void leave_if_stranded(int status) const {
    if (getpid() == process_ || std::ranges::none_of(queues_, &CommandQueue::may_have_work)) return;
    std::fflush(nullptr);
    _exit(status);
  }

  void drain() try {
    using namespace std::chrono_literals;
    if (getpid() != process_) return;  // A child of fork has none of the threads.
    const std::scoped_lock lock(mutex_);
    for (; pauses_left_ > 0 && !std::ranges::all_of(queues_, &CommandQueue::is_idle); --pauses_left_)
      std::this_thread::sleep_for(1ms);
  } catch (const Error&) {
    return;
  }

  const pid_t process_ = getpid();
  int pauses_left_ = 10'000;
  std::mutex mutex_;
  std::set<CommandQueue*> queues_;
};

}  // namespace

CommandQueue::CommandQueue(Context& context) : context_(context), queue_(context.create_queue()) {
  OpenQueues::all().add(this);
}

CommandQueue::~CommandQueue() {
  OpenQueues::all().remove(this);
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
  cl().clFinish(handle());
}

void CommandQueue::give(Step step) {
  OpenQueues::drain_when_main_ends();
  const std::scoped_lock lock(mutex_);
  ++given_;
  if (!backlog_.empty()) return backlog_.push_back(std::move(step));
  step();
  flush();
}

void CommandQueue::give_later(Step step, Step turn) {
  OpenQueues::drain_when_main_ends();
  const std::scoped_lock lock(mutex_);
  ++given_;
  if (step) backlog_.push_back(std::move(step));
  if (turn) {
    backlog_.emplace_back([this] {
      if (const cl_int result = cl().clFinish(handle())) context_.fail_command(result);
    });
    backlog_.push_back(std::move(turn));
  }
  if (!thread_.joinable()) thread_ = std::thread(&CommandQueue::work, this);
  changed_.notify_all();
}

void CommandQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_closing_ || !backlog_.empty(); });
    if (backlog_.empty()) return;
    Step step = std::move(backlog_.front());
    lock.unlock();
    try {
      std::exchange(step, nullptr)();
    } catch (const Error& error) {
      context_.fail(error);
    } catch (const std::bad_alloc&) {
      context_.fail(Error(Status::kOutOfMemory, "the host ran out of memory for a queued command"));
    }
    flush();
    lock.lock();
    backlog_.pop_front();
    ++steps_done_;
    changed_.notify_all();
  }
}

void CommandQueue::flush() {
  if (const cl_int result = cl().clFlush(handle())) context_.fail_command(result);
}

bool CommandQueue::is_idle() {
  const std::scoped_lock lock(mutex_);
  if (!backlog_.empty()) return false;
  if (finished_ == given_) return true;
  if (marked_ != given_) latest_ = mark(), marked_ = given_;
  return context_.is_over(latest_.get());
}

void CommandQueue::finish() {
  std::unique_lock lock(mutex_);
  const uint64_t given = given_, last = steps_done_ + backlog_.size();
  if (finished_ == given) return;
  changed_.wait(lock, [&] { return steps_done_ >= last; });
  lock.unlock();
  if (const cl_int result = cl().clFinish(handle())) context_.fail_command(result);
  drop_unneeded();
  lock.lock();
  finished_ = std::max(finished_, given);
}

OwnedEvent CommandQueue::mark() {
  cl_event event = nullptr;
  check(cl().clEnqueueMarkerWithWaitList(handle(), 0, nullptr, &event), "mark a place in a queue");
  flush();
  return OwnedEvent(event);
}

void CommandQueue::keep(std::shared_ptr<void> object) {
  drop_unneeded();
  const std::scoped_lock lock(kept_mutex_);
  kept_.emplace_back(mark(), std::move(object));
}

void CommandQueue::drop_unneeded() {
  const std::scoped_lock lock(kept_mutex_);
  while (!kept_.empty() && context_.is_over(kept_.front().first.get())) kept_.pop_front();
}

}  // namespace sateen::driver::opencl
