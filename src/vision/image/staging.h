// Pinned memory of the host's, from and to which a device copies while it runs kernels.
#pragma once
#include "libs/array/work.h"
#include "vision/image/image.h"

namespace sateen::vision {

/// It is for one thread, whose current stream makes the copies.
class Staging {
 public:
  explicit Staging(int device) : device_(device), copied_(device, false) {}
  Staging(const Staging&) = delete;
  ~Staging();

  /// Waits until the last copy is over. The first `kept` bytes stay as they were.
  unsigned char* room(size_t bytes, size_t kept = 0);
  /// Queues a copy of the first bytes.
  Array send(int64_t bytes);
  /// Waits for the array's elements, which it leaves dense.
  const unsigned char* receive(const Array& x);

 private:
  const int device_;
  libs::array::Event copied_;
  void* bytes_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace sateen::vision
