#include "vision/image/staging.h"

#include <cstring>
#include <utility>

#include "libs/array/copying.h"
#include "libs/array/devices.h"

namespace sateen::vision {

using libs::array::ensure, libs::array::Work;

Staging::~Staging() {
  if (!libs::array::is_forked()) cudaFreeHost(bytes_);
}

unsigned char* Staging::room(size_t bytes, size_t kept) {
  if (kept == 0) copied_.wait();
  if (bytes > capacity_) {
    // Pinning is slow and makes the device wait, so it should soon stop.
    const libs::OnDevice scope(device_);
    const size_t capacity = bytes + bytes / 2;
    void* larger = nullptr;
    ensure(cudaMallocHost(&larger, capacity));
    if (kept > 0) std::memcpy(larger, bytes_, kept);
    capacity_ = capacity;
    ensure(cudaFreeHost(std::exchange(bytes_, larger)));
  }
  return static_cast<unsigned char*>(bytes_);
}

Array Staging::send(int64_t bytes) {
  const Work work(device_);
  Array sent = work.make({bytes}, Type::kUint8);
  ensure(cudaMemcpyAsync(work.write(sent), bytes_, bytes, cudaMemcpyDefault, work.context().stream));
  copied_.record(*work.stream());
  return sent;
}

const unsigned char* Staging::receive(const Array& x) {
  const Work work(device_);
  const Array dense = libs::array::dense(x);
  unsigned char* to = room(x.bytes());
  ensure(cudaMemcpyAsync(to, work.read(dense), x.bytes(), cudaMemcpyDefault, work.context().stream));
  copied_.record(*work.stream());
  copied_.wait();
  return to;
}

}  // namespace sateen::vision
