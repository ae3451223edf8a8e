// Streams and events, and waits that a user can interrupt.
#pragma once
#include <cuda_runtime_api.h>

#include <cstdint>
#include <memory>

namespace sateen::libs::array {

/// A long wait calls this many times a second, and ends if it throws. The device's work goes on.
extern void (*on_long_wait)();

class Stream {
 public:
  Stream(int device, bool is_blocking, int priority);
  Stream(const Stream&) = delete;
  ~Stream();

  /// The legacy stream, which is also that of a vendor's runtime in the process.
  static const std::shared_ptr<Stream>& legacy(int device);
  /// The last of the device's that this thread has entered, or else the legacy stream.
  static const std::shared_ptr<Stream>& current(int device);
  static void enter(std::shared_ptr<Stream> stream);
  static void leave();

  int device() const { return device_; }
  /// The legacy stream's is null, and means it only while its device is the current one.
  cudaStream_t handle() const { return handle_; }
  bool is_idle() const;
  /// Says that work on so many elements is queued. A wait for little is quicker, since it need not be interruptible.
  void note_work(int64_t elements = kUnknownWork) const;
  void wait() const;
  /// Later work waits for all that `earlier`, a stream of any device, has now.
  void follow(const Stream& earlier) const;
  /// The same for a handle from another library, which is Sateen's or the vendor's.
  void order_with(uintptr_t other, bool goes_first) const;

 private:
  static constexpr int64_t kUnknownWork = 1 << 20;

  explicit Stream(int device) : device_(device) {}

  int device_;
  cudaStream_t handle_ = nullptr;
};

class Event {
 public:
  Event(int device, bool is_timed);
  Event(const Event&) = delete;
  ~Event();

  int device() const { return device_; }
  void record(const Stream& stream);
  void hold_back(const Stream& stream) const;
  bool is_done() const;
  void wait() const;
  /// Waits for both.
  double milliseconds_since(const Event& start) const;

 private:
  int device_;
  bool is_recorded_ = false;
  cudaEvent_t handle_ = nullptr;
};

/// For all of a device's streams.
void wait_for_device(int device);

}  // namespace sateen::libs::array
