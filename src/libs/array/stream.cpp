#include "libs/array/stream.h"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "api/foreign_streams.h"
#include "libs/array/devices.h"
#include "libs/array/failure.h"
#include "libs/common/runtime_scopes.h"

namespace sateen::libs::array {
namespace {

thread_local std::vector<std::shared_ptr<Stream>> entered_streams;

/// The streams that do not hold up the legacy one.
struct Independent {
  std::mutex mutex;
  std::vector<const Stream*> streams;
};
Independent& independent = *new Independent;

int usable(int device) {
  device_at(device);
  return device;
}

bool is_ready(cudaError_t result) {
  if (result == cudaErrorNotReady) return false;
  ensure(result);
  return true;
}

/// The runtime's own waits cannot be interrupted, so this one asks. It then sleeps a small share of the time so far.
template <class Done>
void wait_until(int device, const Done& is_done) {
  using namespace std::chrono;
  if (is_done()) return;
  // A thread that spins would take a core from the CPU device's work.
  const nanoseconds spinning = device_at(device).shares_host_memory ? 60us : 20ms;
  const auto start = steady_clock::now();
  for (auto asked = start; !is_done();) {
    const auto now = steady_clock::now();
    if (now - start < spinning)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(std::min<nanoseconds>((now - start) / 64, 5ms));
    if (now - asked > 50ms && on_long_wait) asked = now, on_long_wait();
  }
}

}  // namespace

void (*on_long_wait)() = nullptr;

Stream::Stream(int device, bool is_blocking, int priority) : device_(usable(device)) {
  const OnDevice scope(device_);
  ensure(cudaStreamCreateWithPriority(&handle_, is_blocking ? cudaStreamDefault : cudaStreamNonBlocking, priority));
  const std::scoped_lock lock(independent.mutex);
  if (!is_blocking) independent.streams.push_back(this);
}

Stream::~Stream() {
  if (is_forked()) return;
  const std::scoped_lock lock(independent.mutex);
  std::erase(independent.streams, this);
  cudaStreamDestroy(handle_);
}

const std::shared_ptr<Stream>& Stream::legacy(int device) {
  static const auto& all = *[] {
    auto* streams = new std::vector<std::shared_ptr<Stream>>;
    for (size_t each = 0; each < devices().size(); ++each) streams->emplace_back(new Stream(each));
    return streams;
  }();
  return all[usable(device)];
}

const std::shared_ptr<Stream>& Stream::current(int device) {
  for (auto each = entered_streams.rbegin(); each != entered_streams.rend(); ++each)
    if ((*each)->device_ == device) return *each;
  return legacy(device);
}

void Stream::enter(std::shared_ptr<Stream> stream) { entered_streams.push_back(std::move(stream)); }

void Stream::leave() {
  if (entered_streams.empty()) fail(Cause::kValue, "this thread has entered no stream");
  entered_streams.pop_back();
}

bool Stream::is_idle() const {
  const OnDevice scope(usable(device_));
  return is_ready(cudaStreamQuery(handle_));
}

void Stream::wait() const {
  wait_until(device_, [&] { return is_idle(); });
}

void Stream::follow(const Stream& earlier) const {
  if (&earlier == this) return;
  Event event(earlier.device_, false);
  event.record(earlier);
  event.hold_back(*this);
}

void Stream::order_with(uintptr_t other, bool goes_first) const {
  const OnDevice scope(usable(device_));
  auto* const handle = reinterpret_cast<cudaStream_t>(other);
  unsigned flags = 0;
  if (handle == cudaStreamPerThread || cudaStreamGetFlags(handle, &flags) != cudaSuccess) {
    cudaGetLastError();
    const cudaError_t result = sateen_order_with_foreign(handle_, handle, goes_first);
    if (result != cudaErrorNotSupported) return ensure(result);
    cudaGetLastError();
    if (handle != cudaStreamPerThread) fail(Cause::kSharing, "{:#x} is not a stream of device {}", other, device_);
  }
  cudaEvent_t event = nullptr;
  ensure(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  cudaError_t result = cudaEventRecord(event, goes_first ? handle_ : handle);
  if (result == cudaSuccess) result = cudaStreamWaitEvent(goes_first ? handle : handle_, event, 0);
  cudaEventDestroy(event);
  ensure(result);
}

Event::Event(int device, bool is_timed) : device_(usable(device)) {
  const OnDevice scope(device_);
  ensure(cudaEventCreateWithFlags(&handle_, is_timed ? cudaEventDefault : cudaEventDisableTiming));
}

Event::~Event() {
  if (!is_forked()) cudaEventDestroy(handle_);
}

void Event::record(const Stream& stream) {
  if (stream.device() != device_)
    fail(Cause::kValue, "an event of device {} cannot be recorded on a stream of device {}", device_, stream.device());
  const OnDevice scope(usable(device_));
  ensure(cudaEventRecord(handle_, stream.handle()));
  is_recorded_ = true;
}

void Event::hold_back(const Stream& stream) const {
  const OnDevice scope(usable(stream.device()));
  ensure(cudaStreamWaitEvent(stream.handle(), handle_, 0));
}

bool Event::is_done() const {
  usable(device_);
  return is_ready(cudaEventQuery(handle_));
}

void Event::wait() const {
  wait_until(device_, [&] { return is_done(); });
}

double Event::milliseconds_since(const Event& start) const {
  if (!is_recorded_ || !start.is_recorded_) fail(Cause::kValue, "both events must have been recorded");
  if (device_ != start.device_) fail(Cause::kValue, "the events are of devices {} and {}", start.device_, device_);
  start.wait(), wait();
  float milliseconds = 0;
  ensure(cudaEventElapsedTime(&milliseconds, start.handle_, handle_));
  return milliseconds;
}

void wait_for_device(int device) {
  const Stream& legacy = *Stream::legacy(device);
  {
    const std::scoped_lock lock(independent.mutex);
    for (const Stream* stream : independent.streams)
      if (stream->device() == device) legacy.follow(*stream);
  }
  legacy.wait();
  // What is left is on other libraries' streams.
  const OnDevice scope(device);
  ensure(cudaDeviceSynchronize());
}

}  // namespace sateen::libs::array
