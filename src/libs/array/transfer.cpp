#include "libs/array/transfer.h"

#include "libs/array/copying.h"
#include "libs/array/failure.h"
#include "libs/array/work.h"

namespace sateen::libs::array {
namespace {

constexpr int64_t kLargestStaged = 64 << 10;

/// The CPU device must be told of a buffer in which a 32-bit index can wrap round.
void announce(const Array& x) {
  const auto [first, end] = span_of(x);
  if (end - first < int64_t{1} << 31) return;
  // The device keeps that in mind for good.
  if (cudaHostRegister(first, end - first, cudaHostRegisterDefault) == cudaSuccess) cudaHostUnregister(first);
  cudaGetLastError();
}

}  // namespace

Array upload(const void* elements, const Dims& shape, Type type, int device) {
  const Work work(device);
  Array result = work.make(shape, type);
  if (!result.data) return result;
  const auto queue = [&](const void* from) {
    ensure(cudaMemcpyAsync(result.data, from, result.bytes(), cudaMemcpyDefault, work.context().stream));
  };
  // The runtime reads pageable memory before it returns. The caller's may have been pinned, by any library.
  if (result.bytes() <= kLargestStaged) {
    queue(std::string(static_cast<const char*>(elements), result.bytes()).data());
    return result;
  }
  // Only the wait for earlier work may be interrupted, while nothing is using the host's memory.
  work.stream()->wait();
  queue(elements);
  ensure(cudaStreamSynchronize(work.context().stream));
  return result;
}

void download(const Array& x, void* elements) {
  const Work work(x.device());
  const Array source = dense(x);
  const char* from = work.read(source);
  work.stream()->wait();
  if (x.size() == 0) return;
  ensure(cudaMemcpyAsync(elements, from, x.bytes(), cudaMemcpyDefault, work.context().stream));
  ensure(cudaStreamSynchronize(work.context().stream));
}

Number item_of(const Array& x) {
  if (x.size() != 1) fail(Cause::kValue, "an array of shape {} is not one number", text_of(x.shape));
  kernels::Bits128 element{};
  download(x, &element);
  return number_at(&element, x.type);
}

Array copy_to(const Array& x, int device) {
  if (device == x.device()) return copy(x);
  const Work there(device);
  const Work here(x.device());
  // The runtime may know nothing of another library's memory.
  const Array source = x.memory->block() ? dense(x) : copy(x);
  Array result = empty(x.shape, x.type, device);
  if (x.size() == 0) return result;
  here.stream()->follow(*there.stream());
  ensure(cudaMemcpyPeerAsync(result.data, device, here.read(source), x.device(), x.bytes(), here.context().stream));
  there.stream()->follow(*here.stream());
  return result;
}

Array adopt(Foreign foreign, int device) {
  Array x{.data = static_cast<char*>(foreign.data),
          .type = foreign.type,
          .is_writable = foreign.is_writable,
          .shape = std::move(foreign.shape),
          .strides = std::move(foreign.strides)};
  if (checked_size(x.shape) == 0) return empty(x.shape, x.type, device);
  if (reinterpret_cast<uintptr_t>(x.data) % size_of(x.type) != 0)
    fail(Cause::kSharing, "elements of {} cannot be shared unless they are aligned to {} bytes", name_of(x.type),
         size_of(x.type));
  for (int d = 0; d < x.rank(); ++d)
    if (x.shape[d] > 1 && x.strides[d] == 0) x.is_writable = false;
  const Work work(device);
  if (foreign.is_the_hosts) announce(x);
  x.memory = std::make_shared<Memory>(device, std::move(foreign.owner));
  if (foreign.is_the_hosts) x.memory->share_with_host();
  return x;
}

void lend_to_host(const Array& x) {
  const Work work(x.device());
  x.memory->write_on(work.stream());
  work.stream()->wait();
  x.memory->share_with_host();
}

void lend_to_legacy_stream(const Array& x) {
  const auto& legacy = Stream::legacy(x.device());
  x.memory->write_on(legacy);
  legacy->note_work();
}

}  // namespace sateen::libs::array
