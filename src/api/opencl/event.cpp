#include "api/opencl/event.h"

#include <algorithm>
#include <deque>

#include "api/opencl/queue.h"

namespace sateen::opencl {

Event::Event(std::shared_ptr<Context> context)
    : context(std::move(context)), type(CL_COMMAND_USER), status_(CL_SUBMITTED) {}

Event::Event(std::shared_ptr<Queue> queue, cl_command_type type, Work work)
    : context(queue->context), queue(std::move(queue)), type(type), work_(std::move(work)), status_(CL_QUEUED) {}

void Event::follow(Event& other) {
  const std::scoped_lock lock(other.mutex_);
  if (other.is_released_) return;
  ++unreleased_;
  other.followers_.push_back(shared());
}

void Event::start(Events needed, const Events& earlier) {
  needed_ = std::move(needed);
  for (const auto& other : needed_) follow(*other);
  for (const auto& other : earlier) follow(*other);
  if (--unreleased_ == 0) submit(), release_in_turn();
}

void Event::submit() {
  const Events needed = std::move(needed_);
  const bool is_doomed = std::ranges::any_of(needed, [](const auto& other) { return other->status_ < 0; });
  if (is_doomed) return advance_to(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  const Outcome outcome = outcome_of([&] { queue->submit(*this, needed); });
  advance_to(outcome.code == CL_SUCCESS ? CL_SUBMITTED : context->report(outcome));
}

void Event::mark_released() {
  if (queue) queue->forget(shared());
  const std::scoped_lock lock(mutex_);
  is_released_ = true;
  changed_.notify_all();
}

/// A loop and not a recursion, since any number of commands may be held behind one user's event.
void Event::release_in_turn() {
  mark_released();
  if (followers_.empty()) return;
  for (std::deque ready{shared()}; !ready.empty(); ready.pop_front())
    for (const auto& follower : std::exchange(ready.front()->followers_, {}))
      if (--follower->unreleased_ == 0) follower->submit(), follower->mark_released(), ready.push_back(follower);
}

void Event::advance_to(cl_int status) {
  std::vector<std::function<void()>> due;
  Work finished;
  {
    const std::scoped_lock lock(mutex_);
    if (status_ <= CL_COMPLETE || status_ <= status) return;
    status_ = status;
    if (status <= CL_COMPLETE) finished.swap(work_), changed_.notify_all();
    for (const auto& [awaited, callback] : callbacks_)
      if (status <= awaited)
        due.emplace_back([self = shared(), callback, told = status < 0 ? status : awaited] { callback(told); });
    std::erase_if(callbacks_, [&](const auto& each) { return status <= each.first; });
    // Under the lock, so that a wait which sees the status also finds the calls.
    if (queue)
      for (auto& call : std::exchange(due, {})) queue->courier.post(std::move(call));
  }
  for (const auto& call : due) call();
}

void Event::set(cl_int status) {
  require(type == CL_COMMAND_USER, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE);
  require(unreleased_.exchange(0) == 1, CL_INVALID_OPERATION);
  const auto held = shared();
  advance_to(status);
  release_in_turn();
}

cl_int Event::status() {
  if (queue && status_ == CL_SUBMITTED) queue->collect();
  return status_;
}

cl_int Event::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_released_ || status_ <= CL_COMPLETE; });
  const bool has_ended = status_ <= CL_COMPLETE;
  lock.unlock();
  if (!has_ended) queue->finish_up_to(*this);
  if (queue) queue->courier.drain();
  return status_;
}

void Event::call_at(cl_int status, std::function<void(cl_int)> callback) {
  std::unique_lock lock(mutex_);
  if (const cl_int now = status_; now <= status) return lock.unlock(), callback(now < 0 ? now : status);
  callbacks_.emplace_back(status, std::move(callback));
  lock.unlock();
  if (queue) queue->watch();
}

Events wait_list(const Context& context, cl_uint count, const cl_event* events) {
  Events all;
  for (cl_event handle : list_of(events, count, CL_INVALID_EVENT_WAIT_LIST)) {
    all.push_back(Event::of(handle, CL_INVALID_EVENT_WAIT_LIST).shared());
    require(all.back()->context.get() == &context, CL_INVALID_CONTEXT);
  }
  return all;
}

}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_event clCreateUserEvent(cl_context context, cl_int* code) {
  return making_entry(code, [&] { return std::make_shared<Event>(Context::of(context).shared())->retain(); });
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
  return entry([&] { Event::of(event).set(status); });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return entry([&] {
    require(count != 0);
    for (cl_event event : list_of(events, count)) Event::of(event);
    bool has_failed = false;
    for (const auto& event : wait_list(*Event::of(*events).context, count, events)) has_failed |= event->wait() < 0;
    require(!has_failed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int status, void (*callback)(cl_event, cl_int, void*), void* data) {
  return entry([&] {
    const auto event = Event::of(handle).shared();
    require(callback && status >= CL_COMPLETE && status <= CL_SUBMITTED);
    event->call_at(status, [=](cl_int reached) { callback(handle, reached, data); });
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    const auto event = Event::of(handle).shared();
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_EVENT_COMMAND_QUEUE: return answer.as<cl_command_queue>(event->queue ? event->queue->handle() : nullptr);
      case CL_EVENT_CONTEXT: return answer.as<cl_context>(event->context->handle());
      case CL_EVENT_COMMAND_TYPE: return answer.as<cl_command_type>(event->type);
      case CL_EVENT_COMMAND_EXECUTION_STATUS: return answer.as<cl_int>(event->status());
      case CL_EVENT_REFERENCE_COUNT: return answer.as<cl_uint>(event->references());
    }
    // clang-format on
    throw Refusal(CL_INVALID_VALUE);
  });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    const auto event = Event::of(handle).shared();
    require(event->queue && event->queue->profiles() && event->status() == CL_COMPLETE,
            CL_PROFILING_INFO_NOT_AVAILABLE);
    require(name >= CL_PROFILING_COMMAND_QUEUED && name <= CL_PROFILING_COMMAND_COMPLETE);
    const auto [queued, submitted, started, ended] = event->times;
    const cl_ulong by_name[] = {queued, submitted, started, ended, ended};
    Answer{capacity, out, size}.as<cl_ulong>(by_name[name - CL_PROFILING_COMMAND_QUEUED]);
  });
}
