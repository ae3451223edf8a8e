#include "drivers/amd/signal.h"

#include <mutex>

#include "drivers/amd/loss.h"
#include "drivers/amd/topology.h"

namespace sateen::driver::amd {
namespace {

/// Making a signal takes a system call.
struct SpareSignals {
  std::mutex mutex;
  std::vector<hsa::Signal> handles;
};

SpareSignals& spare_signals() {
  static SpareSignals& spare = *new SpareSignals;
  return spare;
}

}  // namespace

Signal::Signal() {
  SpareSignals& spare = spare_signals();
  const std::scoped_lock lock(spare.mutex);
  if (spare.handles.empty()) {
    hsa::check(hsa::library().hsa_signal_create(1, 0, nullptr, &handle_), "make a signal");
    return;
  }
  handle_ = spare.handles.back();
  spare.handles.pop_back();
  hsa::library().hsa_signal_store_screlease(handle_, 1);
}

Signal::~Signal() {
  SpareSignals& spare = spare_signals();
  const std::scoped_lock lock(spare.mutex);
  spare.handles.push_back(handle_);
}

bool Signal::done() const { return hsa::library().hsa_signal_load_scacquire(handle_) < 1 || (ends_copy && is_lost()); }

void Signal::wait() const {
  const uint64_t ticks = topology().timestamp_hertz * kLossInterval.count() / 1000;
  while (!done()) hsa::library().hsa_signal_wait_scacquire(handle_, hsa::kLessThan, 1, ticks, hsa::kBlockedWait);
}

void Signal::finish() const { hsa::library().hsa_signal_store_screlease(handle_, 0); }

}  // namespace sateen::driver::amd
