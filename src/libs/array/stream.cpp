#include "libs/array/stream.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "api/foreign_streams.h"
#include "libs/array/devices.h"
#include "libs/array/failure.h"
#include "libs/common/runtime_scopes.h"
#include "support/spare_threads.h"

namespace sateen::libs::array {
namespace {

thread_local std::vector<std::shared_ptr<Stream>> entered_streams;

/// The streams that do not hold up the legacy one.
struct Independent {
  std::mutex mutex;
  std::vector<const Stream*> streams;
  std::atomic<size_t> count = 0;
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

/// For each device, how many elements its work has touched since it was last known to be idle.
std::atomic<int64_t>& queued_on(int device) {
  static auto& all = *new std::vector<std::atomic<int64_t>>(devices().size());
  return all[device];
}

using namespace std::chrono_literals;
constexpr auto kBetweenLooks = 50ms;

/// The runtime's own waits cannot be interrupted, so this one asks. It soon sleeps a small share of the time so far.
template <class Done>
void poll(const Done& is_done) {
  const auto start = std::chrono::steady_clock::now();
  for (auto looked = start; !is_done();) {
    const auto now = std::chrono::steady_clock::now();
    if (now - start < 20ms)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>((now - start) / 64, 5ms));
    if (now - looked > kBetweenLooks && on_long_wait) looked = now, on_long_wait();
  }
}

/// The CPU device counts on a thread that waits for it to do a share of its work, so another thread waits for us.
void wait_by_proxy(int device, std::function<cudaError_t()> synchronize) {
  const auto outcome = std::make_shared<std::promise<cudaError_t>>();
  std::future<cudaError_t> result = outcome->get_future();
  run_on_spare_thread([=, synchronize = std::move(synchronize)] {
    cudaSetDevice(device);
    outcome->set_value(synchronize());
  });
  while (result.wait_for(kBetweenLooks) == std::future_status::timeout)
    if (on_long_wait) on_long_wait();
  ensure(result.get());
}

}  // namespace

void (*on_long_wait)() = nullptr;

Stream::Stream(int device, bool is_blocking, int priority) : device_(usable(device)) {
  const OnDevice scope(device_);
  ensure(cudaStreamCreateWithPriority(&handle_, is_blocking ? cudaStreamDefault : cudaStreamNonBlocking, priority));
  const std::scoped_lock lock(independent.mutex);
  if (!is_blocking) independent.streams.push_back(this), ++independent.count;
}

Stream::~Stream() {
  if (is_forked()) return;
  const std::scoped_lock lock(independent.mutex);
  independent.count -= std::erase(independent.streams, this);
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

void Stream::note_work(int64_t elements) const {
  queued_on(device_).fetch_add(std::min(elements, kUnknownWork), std::memory_order_relaxed);
}

void Stream::wait() const {
  if (!device_at(device_).shares_host_memory) return poll([&] { return is_idle(); });
  const OnDevice scope(device_);
  int64_t queued = queued_on(device_);
  if (queued < kUnknownWork)
    ensure(cudaStreamSynchronize(handle_));
  else if (!is_idle())
    wait_by_proxy(device_, [handle = handle_] { return cudaStreamSynchronize(handle); });
  if (!handle_ && independent.count == 0) queued_on(device_).compare_exchange_strong(queued, 0);
}

void Stream::follow(const Stream& earlier) const {
  if (&earlier == this) return;
  Event event(earlier.device_, false);
  event.record(earlier);
  event.hold_back(*this);
}

void Stream::order_with(uintptr_t other, bool goes_first) const {
  const OnDevice scope(usable(device_));
  note_work();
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
  stream.note_work();
}

bool Event::is_done() const {
  usable(device_);
  return is_ready(cudaEventQuery(handle_));
}

void Event::wait() const {
  if (!device_at(device_).shares_host_memory) return poll([&] { return is_done(); });
  if (!is_done()) wait_by_proxy(device_, [handle = handle_] { return cudaEventSynchronize(handle); });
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
  legacy.note_work(), legacy.wait();
  // What is left is on other libraries' streams.
  const OnDevice scope(device);
  ensure(cudaDeviceSynchronize());
}

}  // namespace sateen::libs::array
