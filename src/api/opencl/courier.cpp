#include "api/opencl/courier.h"

#include <thread>

namespace sateen::opencl {
namespace {

thread_local bool is_delivering = false;

}  // namespace

void Courier::post(std::function<void()> call) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->posted == state_->finished) std::thread(deliver, state_).detach();
  state_->calls.push_back(std::move(call));
  ++state_->posted;
}

void Courier::drain() {
  if (is_delivering) return;
  std::unique_lock lock(state_->mutex);
  state_->progress.wait(lock, [&, awaited = state_->posted] { return state_->finished >= awaited; });
}

void Courier::deliver(const std::shared_ptr<State>& state) {
  is_delivering = true;
  for (std::unique_lock lock(state->mutex); !state->calls.empty(); state->progress.notify_all()) {
    std::function<void()> call = std::move(state->calls.front());
    state->calls.pop_front();
    lock.unlock();
    call();
    call = nullptr;
    lock.lock();
    ++state->finished;
  }
}

}  // namespace sateen::opencl
