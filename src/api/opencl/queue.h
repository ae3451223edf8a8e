// A command queue is one stream. One that is out of order gives it each command as soon as that is released.
#pragma once
#include <deque>
#include <unordered_set>

#include "api/opencl/courier.h"
#include "api/opencl/event.h"

namespace sateen::opencl {

/// The last arguments of every call that enqueues.
struct Waits {
  cl_uint count;
  const cl_event* events;
  cl_event* own;
};

class Queue : public Object<Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
 public:
  Queue(std::shared_ptr<Context> context, std::shared_ptr<Device> device, cl_command_queue_properties flags,
        std::vector<cl_queue_properties> properties);
  ~Queue();

  bool profiles() const { return (flags & CL_QUEUE_PROFILING_ENABLE) != 0; }
  /// A marker or a barrier with no list waits for all that came before. `work` may be null.
  void enqueue(cl_command_type type, const Waits& waits, Event::Work work, bool blocks = false);
  void finish();
  /// From now on a thread of the queue's own notices commands' ends, if no call does.
  void watch();

  const std::shared_ptr<Context> context;
  const std::shared_ptr<Device> device;
  const cl_command_queue_properties flags;
  const std::vector<cl_queue_properties> properties;
  Courier courier;

 private:
  friend class Event;

  void submit(Event& command, const Events& needed);
  void forget(const std::shared_ptr<Event>& released);
  /// Ends the commands that the stream has finished.
  void collect();
  void finish_up_to(Event& command);
  void work_out_times(Event& command);
  void start_watcher();

  const std::shared_ptr<runtime::Stream> stream_;

  /// Guards the next two, which hold only what was not yet released.
  std::mutex ordering_;
  std::unordered_set<std::shared_ptr<Event>> held_;
  std::shared_ptr<Event> barrier_;

  std::mutex submitting_;
  /// Guards the rest.
  std::mutex mutex_;
  /// In the stream's order.
  std::deque<std::shared_ptr<Event>> running_;
  bool is_watched_ = false, has_watcher_ = false;
  /// A place in the stream whose time is known.
  std::shared_ptr<runtime::Event> anchor_;
  cl_ulong anchor_time_ = 0;
};

}  // namespace sateen::opencl
