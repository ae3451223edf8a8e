// An event is a command and its state, or else a user's event.
//
// A command is held on the host until all that it waits for is on a stream, or has ended. So no stream ever waits for a
// user's event, and a command that does holds up nothing that need not follow it. It is then *released*.
#pragma once
#include <condition_variable>

#include "api/opencl/context.h"
#include "runtime/event.h"

namespace sateen::opencl {

class Queue;
class Event;
using Events = std::vector<std::shared_ptr<Event>>;

class Event : public Object<Event, cl_event, CL_INVALID_EVENT> {
 public:
  /// Gives the command to the stream. It lives until the command has ended, and so does all that it holds.
  using Work = std::function<void(runtime::Stream& stream, driver::Interval* interval)>;

  explicit Event(std::shared_ptr<Context> context);
  Event(std::shared_ptr<Queue> queue, cl_command_type type, Work work);

  /// It fails if one of `needed` does. It merely comes after `earlier`, which are of its own queue.
  void start(Events needed, const Events& earlier);
  /// For a user's event.
  void set(cl_int status);

  cl_int status();
  /// Also waits for its callbacks. Returns its last status.
  cl_int wait();
  void call_at(cl_int status, std::function<void(cl_int)> callback);

  const std::shared_ptr<Context> context;
  const std::shared_ptr<Queue> queue;
  const cl_command_type type;
  /// In nanoseconds, once it has ended in a queue that profiles.
  struct Times {
    cl_ulong queued, submitted, started, ended;
  } times{};

 private:
  friend class Queue;

  void follow(Event& other);
  void submit();
  void mark_released();
  void release_in_turn();
  void advance_to(cl_int status);

  Work work_;
  Events needed_;
  std::atomic<int> unreleased_ = 1;
  /// Places in the stream. They are set before the release, and the first only if the queue profiles.
  std::shared_ptr<runtime::Event> begin_, end_;
  driver::Interval interval_{};

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<cl_int> status_;
  bool is_released_ = false;
  Events followers_;
  std::vector<std::pair<cl_int, std::function<void(cl_int)>>> callbacks_;
};

/// The events of a call's list, which must be of the context.
Events wait_list(const Context& context, cl_uint count, const cl_event* events);

}  // namespace sateen::opencl
