#include "api/opencl/queue.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace sateen::opencl {
namespace {

cl_ulong nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

cl_ulong nanoseconds_between(runtime::Event& first, runtime::Event& second) {
  return static_cast<cl_ulong>(std::max(0.0, 1e6 * second.milliseconds_since(first).value_or(0)));
}

std::shared_ptr<runtime::Event> mark(runtime::Stream& stream, bool is_timed) {
  auto place = std::make_shared<runtime::Event>(stream.device(), driver::EventOptions{.timed = is_timed});
  place->record(stream);
  return place;
}

}  // namespace

Queue::Queue(std::shared_ptr<Context> context, std::shared_ptr<Device> device, cl_command_queue_properties flags,
             std::vector<cl_queue_properties> properties)
    : context(std::move(context)),
      device(std::move(device)),
      flags(flags),
      properties(std::move(properties)),
      stream_(this->device->runtime.streams().create(runtime::StreamKind::kNonBlocking, 0)) {
  if (!profiles()) return;
  anchor_ = mark(*stream_, true);
  anchor_->synchronize();
  anchor_time_ = nanoseconds_now();
}

Queue::~Queue() {
  entry([&] { device->runtime.streams().destroy(*stream_); });
}

void Queue::enqueue(cl_command_type type, const Waits& waits, Event::Work work, bool blocks) {
  Events needed = wait_list(*context, waits.count, waits.events), earlier;
  const auto command = std::make_shared<Event>(shared(), type, std::move(work));
  if (profiles()) command->times.queued = nanoseconds_now();
  {
    const bool is_ordered = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    const std::scoped_lock lock(ordering_);
    if (is_ordered && !held_.empty()) held_.clear();
    if (needed.empty() && (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER))
      earlier.assign(held_.begin(), held_.end());
    if (barrier_) earlier.push_back(barrier_);
    if (is_ordered || type == CL_COMMAND_BARRIER) barrier_ = command;
    held_.insert(command);
  }
  command->start(std::move(needed), earlier);
  // A command that is doomed by its list is still a command, but one that the device refuses is not.
  if (const cl_int status = blocks ? command->wait() : command->status();
      status < 0 && (blocks || status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST))
    throw Refusal(status);
  if (waits.own) *waits.own = command->retain();
}

void Queue::forget(const std::shared_ptr<Event>& released) {
  const std::scoped_lock lock(ordering_);
  held_.erase(released);
  if (barrier_ == released) barrier_ = nullptr;
}

void Queue::submit(Event& command, const Events& needed) {
  const std::scoped_lock in_order(submitting_);
  for (const auto& other : needed)
    if (other->end_ && other->queue.get() != this) other->end_->hold_back(*stream_);
  if (profiles()) command.times.submitted = nanoseconds_now(), command.begin_ = mark(*stream_, true);
  if (command.work_) command.work_(*stream_, profiles() ? &command.interval_ : nullptr);
  command.end_ = mark(*stream_, profiles());
  const std::scoped_lock lock(mutex_);
  running_.push_back(command.shared());
  start_watcher();
}

/// A driver's clock gives only differences, so each time is reckoned from the end of the command before.
void Queue::work_out_times(Event& command) {
  auto& [queued, submitted, started, ended] = command.times;
  started = anchor_time_ + nanoseconds_between(*anchor_, *command.begin_);
  ended = started + nanoseconds_between(*command.begin_, *command.end_);
  // A kernel's own interval leaves out the time that it took to compile.
  if (command.interval_.end != 0)
    started = ended - std::min(ended - started, command.interval_.end - command.interval_.start);
  if (started < submitted) ended += submitted - std::exchange(started, submitted);
  anchor_ = command.end_, anchor_time_ = ended;
}

void Queue::collect() {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (running_.empty()) return;
    const std::shared_ptr<Event> command = running_.front();
    bool is_done = true;
    const Outcome outcome = outcome_of([&] {
      if ((is_done = command->end_->done()) && profiles() && command->times.ended == 0) work_out_times(*command);
    });
    if (!is_done) return;
    // It stays listed until it has its status, so that a thread that finds it gone can trust that.
    lock.unlock();
    command->advance_to(context->report(outcome));
    lock.lock();
    if (!running_.empty() && running_.front() == command) running_.pop_front();
    lock.unlock();
  }
}

void Queue::finish_up_to(Event& command) {
  entry([&] { command.end_->synchronize(); });  // `collect` meets the fault again.
  collect();
}

void Queue::finish() {
  Events held;
  {
    const std::scoped_lock lock(ordering_);
    held.assign(held_.begin(), held_.end());
  }
  for (const auto& command : held) command->wait();
  const cl_int code = entry([&] { stream_->synchronize(); });
  collect();
  courier.drain();
  require(code == CL_SUCCESS, code);
}

void Queue::watch() {
  const std::scoped_lock lock(mutex_);
  is_watched_ = true;
  start_watcher();
}

void Queue::start_watcher() {
  if (!is_watched_ || has_watcher_ || running_.empty()) return;
  std::thread([self = shared()] {
    for (;;) {
      std::shared_ptr<Event> next;
      {
        const std::scoped_lock lock(self->mutex_);
        if (!(self->has_watcher_ = !self->running_.empty())) return;
        next = self->running_.front();
      }
      self->finish_up_to(*next);
    }
  }).detach();
  has_watcher_ = true;
}

namespace {

cl_command_queue make_queue(cl_context handle, cl_device_id device, cl_command_queue_properties flags,
                            std::vector<cl_queue_properties> properties) {
  Context& context = Context::of(handle);
  context.index_of(device);
  require(flags < 2 * CL_QUEUE_ON_DEVICE_DEFAULT);
  require(flags < CL_QUEUE_ON_DEVICE, CL_INVALID_QUEUE_PROPERTIES);
  const auto queue =
      std::make_shared<Queue>(context.shared(), Device::of(device).shared(), flags, std::move(properties));
  context.add(queue);
  return queue->retain();
}

cl_int enqueue_nothing(cl_command_queue queue, cl_command_type type, const Waits& waits) {
  return entry([&] { Queue::of(queue).enqueue(type, waits, nullptr); });
}

}  // namespace
}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                      cl_int* code) {
  return making_entry(code, [&] { return make_queue(context, device, flags, {}); });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* list, cl_int* code) {
  return making_entry(code, [&] {
    const auto properties = properties_of(list, CL_INVALID_VALUE);
    require(properties.size() <= 1 || (properties.size() == 3 && properties[0] == CL_QUEUE_PROPERTIES));
    return make_queue(context, device, properties.size() == 3 ? properties[1] : 0, properties);
  });
}

cl_int clReleaseCommandQueue(cl_command_queue handle) {
  return entry([&] {
    const auto queue = Queue::of(handle).shared();
    queue->release();
    if (queue->references() == 0) queue->watch();
  });
}

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t capacity, void* out,
                             size_t* size) {
  return entry([&] {
    const Queue& queue = Queue::of(handle);
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_QUEUE_CONTEXT: return answer.as<cl_context>(queue.context->handle());
      case CL_QUEUE_DEVICE: return answer.as<cl_device_id>(queue.device->handle());
      case CL_QUEUE_REFERENCE_COUNT: return answer.as<cl_uint>(queue.references());
      case CL_QUEUE_PROPERTIES: return answer.as<cl_command_queue_properties>(queue.flags);
      case CL_QUEUE_PROPERTIES_ARRAY: return answer.list(queue.properties);
      case CL_QUEUE_DEVICE_DEFAULT: return answer.as<cl_command_queue>(nullptr);
    }
    // clang-format on
    throw Refusal(name == CL_QUEUE_SIZE ? CL_INVALID_COMMAND_QUEUE : CL_INVALID_VALUE);
  });
}

cl_int clFlush(cl_command_queue queue) {
  return entry([&] { Queue::of(queue); });
}

cl_int clFinish(cl_command_queue queue) {
  return entry([&] { Queue::of(queue).shared()->finish(); });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* events, cl_event* own) {
  return enqueue_nothing(queue, CL_COMMAND_MARKER, {count, events, own});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* events, cl_event* own) {
  return enqueue_nothing(queue, CL_COMMAND_BARRIER, {count, events, own});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* own) {
  return own ? enqueue_nothing(queue, CL_COMMAND_MARKER, {0, nullptr, own}) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue) { return enqueue_nothing(queue, CL_COMMAND_BARRIER, {}); }

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  if (count == 0 || !events) return CL_INVALID_VALUE;
  const cl_int code = enqueue_nothing(queue, CL_COMMAND_BARRIER, {count, events, nullptr});
  return code == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : code;
}
