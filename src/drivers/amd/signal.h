#pragma once
#include <atomic>

#include "drivers/amd/hsa.h"

namespace sateen::driver::amd {

/// Says once that something has finished. Whatever gives its handle to ROCr holds it until ROCr is done with it,
/// because the handle is then reused.
class Signal {
 public:
  Signal();
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  ~Signal();

  hsa::Signal handle() const { return handle_; }
  bool done() const;
  void wait() const;
  /// For work that the device will never do.
  void finish() const;

  /// Set once a barrier packet has it. Before that it may hang on a host function, so no packet may wait for it.
  std::atomic<bool> is_submitted{false};
  /// Set once a copy has it. It then counts as done if the cards are lost.
  std::atomic<bool> ends_copy{false};

 private:
  hsa::Signal handle_{};
};

using SharedSignal = std::shared_ptr<Signal>;

}  // namespace sateen::driver::amd
