// Events: points in a stream that other streams and the host can wait for.
#pragma once
#include <optional>

#include "drivers/sharing.h"
#include "runtime/stream.h"

namespace sateen::runtime {

class Event {
 public:
  Event(Device& device, driver::EventOptions options);
  /// One that other processes can record and wait for.
  Event(Device& device, std::unique_ptr<driver::SharedEvent> shared);

  Device& device() const { return device_; }
  Handle handle() const { return handle_; }
  /// In a capturing stream these two make edges of the graph.
  void record(Stream& stream);
  void hold_back(Stream& stream);
  bool done();
  void synchronize();
  /// Nothing if either event is pending.
  std::optional<float> milliseconds_since(Event& start);
  /// Throws unless the event is shared.
  driver::SharingKey key();

 private:
  void refuse_if_captured();

  Device& device_;
  const Handle handle_ = new_handle();
  const bool timed_;
  driver::SharedEvent* const shared_ = nullptr;
  const std::unique_ptr<driver::Event> event_;
  std::atomic<bool> recorded_{false}, captured_{false};
};

}  // namespace sateen::runtime
