// What the queues and modules of one card share: its rings, its fault, and the memory behind printf and malloc.
#pragma once
#include <mutex>

#include "drivers/amd/loss.h"
#include "drivers/amd/ring.h"
#include "drivers/amd/topology.h"

namespace sateen::driver::amd {

class Gpu {
 public:
  explicit Gpu(const Card& card) : card_(card) {}

  const Card& card() const { return card_; }
  /// The ring that the fewest streams hold. The hardware has few, so they are shared once there are many streams.
  std::shared_ptr<Ring> take_ring();

  /// All but the launch's shape.
  amd_abi::LaunchFacts facts(bool with_heap, bool with_grid_barrier);
  /// Private memory for a kernel that recurses, beyond its fixed frame.
  uint32_t stack_bytes() const;
  void set_limit(Limit limit, size_t value);
  void reset();

  Status fault() const { return fault_ != Status::kSuccess ? fault_.load() : loss(); }
  void refuse_if_lost() const {
    if (is_lost()) throw Error(fault());
  }
  /// Prints what kernels have printed. The second then throws the fault, if there is one.
  void flush();
  void finish_wait();
  /// The first fault prints its message and stops all rings.
  void fail(const Error& error);
  void fail_in_queue(hsa::Result result);
  /// Declares the loss of the cards if the event is this one's, and says whether it is.
  bool take_system_event(const hsa::SystemEvent& event);
  void abandon_rings();

  /// A cooperative grid needs the whole card, and two that each had a part would wait for ever. So each follows the
  /// last.
  struct {
    std::mutex mutex;
    SharedSignal last;
  } cooperative;

 private:
  struct Limits {
    size_t stack = 1024, output = size_t{1} << 20;
  };
  struct Workspace {
    size_t heap_limit = size_t{8} << 20;
    PoolMemory heap, grid_barrier;
  };
  struct OutputBuffer {
    PoolMemory memory;
    unsigned reported_lost = 0;
    services::Output& head() const { return *reinterpret_cast<services::Output*>(memory.get()); }
  };

  void flush_locked();
  void tell_locked(const Error& error);
  void set_heap_limit(size_t bytes);
  services::Output& output();

  const Card& card_;
  std::atomic<Status> fault_{Status::kSuccess};
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Ring>> rings_;
  Limits limits_;
  std::vector<OutputBuffer> outputs_;  ///< A new limit makes another, while kernels may still have the last.
  std::mutex workspace_mutex_;         ///< Its holder may wait for the card, so the handlers of faults never take it.
  Workspace workspace_;
};

}  // namespace sateen::driver::amd
