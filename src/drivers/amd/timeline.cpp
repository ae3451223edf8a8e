#include "drivers/amd/timeline.h"

namespace sateen::driver::amd {

void Timeline::take_ring() {
  const std::scoped_lock lock(mutex_);
  if (!ring_) ring_ = gpu_.take_ring();
}

void Timeline::submit(std::function<void()> step) {
  const std::scoped_lock lock(mutex_);
  if (worker_.idle()) return step();
  defer(std::move(step));
}

void Timeline::defer(std::function<void()> step) {
  worker_.push([&gpu = gpu_, step = std::move(step)] {
    try {
      step();
    } catch (const Error& error) {
      gpu.fail({error.status(), "a queued command failed with error {}. {}", static_cast<int>(error.status()),
                error.what()});
    }
  });
}

void Timeline::call(std::function<void()> function) {
  const std::scoped_lock lock(mutex_);
  ++calls_;
  defer([this] {
    if (const SharedSignal earlier = frontier()) earlier->wait();
  });
  worker_.push([this, function = std::move(function)] {
    function();
    --calls_;
  });
}

void Timeline::drain() {
  SharedSignal earlier;
  submit([&] { earlier = frontier(); });
  worker_.drain();
  if (earlier) earlier->wait();
}

bool Timeline::idle() {
  // With no call outstanding, the worker has only steps to take, and whoever saw the last of them finish expects a yes.
  if (calls_ != 0) return false;
  const std::scoped_lock lock(mutex_);
  if (calls_ != 0) return false;
  worker_.drain();
  const SharedSignal earlier = frontier();
  return !earlier || earlier->done();
}

void Timeline::dispatch(const hsa::DispatchPacket& packet, std::span<const std::byte> arguments,
                        const amd_abi::LaunchFacts& facts) {
  if (!awaited_.empty() || (last_is_copy_ && !last_->done())) mark(std::make_shared<Signal>());
  ring_->dispatch(packet, arguments, facts);
  has_dispatched_since_ = true;
}

void Timeline::mark(const SharedSignal& signal) {
  if (last_is_copy_) awaited_.push_back(last_);
  std::erase_if(awaited_, std::mem_fn(&Signal::done));
  ring_->barrier(awaited_, signal);
  awaited_.clear();
  last_ = signal;
  last_is_copy_ = has_dispatched_since_ = false;
}

SharedSignal Timeline::frontier() {
  forget_finished_copies();
  if (has_dispatched_since_ || !awaited_.empty()) mark(std::make_shared<Signal>());
  return last_;
}

void Timeline::forget_finished_copies() {
  for (; !copies_.empty() && copies_.front().completion->done(); copies_.pop_front())
    staged_bytes_ -= copies_.front().staged_bytes;
}

hsa::Result Timeline::copy(const StartCopy& start, const std::shared_ptr<std::byte>& staging, size_t staged_bytes) {
  constexpr size_t kMostCopies = 1024, kMostStagedBytes = size_t{64} << 20;
  if (gpu_.fault() != Status::kSuccess) return hsa::Result::kSuccess;
  for (; copies_.size() >= kMostCopies || staged_bytes_ > kMostStagedBytes; forget_finished_copies())
    copies_.front().completion->wait();

  CopyInFlight copy{frontier(), std::make_shared<Signal>(), staging, staging ? staged_bytes : 0};
  const bool waits = copy.after && !copy.after->done();
  const hsa::Signal after = waits ? copy.after->handle() : hsa::Signal{};
  const hsa::Result result = start(waits ? 1 : 0, waits ? &after : nullptr, copy.completion->handle());
  if (result != hsa::Result::kSuccess) return result;
  copy.completion->ends_copy = true;
  last_ = copy.completion;
  last_is_copy_ = true;
  staged_bytes_ += copy.staged_bytes;
  copies_.push_back(std::move(copy));
  return result;
}

}  // namespace sateen::driver::amd
