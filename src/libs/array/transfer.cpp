#include "libs/array/transfer.h"

#include "libs/array/copying.h"
#include "libs/array/devices.h"
#include "libs/array/failure.h"
#include "libs/array/work.h"

namespace sateen::libs::array {
namespace {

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
  // The runtime reads pageable memory before it returns. For much of it, that takes a wait which nothing interrupts.
  if (result.bytes() > 1 << 20) work.stream()->wait();
  ensure(cudaMemcpyAsync(result.data, elements, result.bytes(), cudaMemcpyHostToDevice, work.context().stream));
  cudaPointerAttributes attributes;
  ensure(cudaPointerGetAttributes(&attributes, elements));
  // A vendor's runtime may have pinned it, unknown to ours.
  if (attributes.type != cudaMemoryTypeUnregistered || !device_at(device).shares_host_memory) work.stream()->wait();
  return result;
}

void download(const Array& x, void* elements) {
  const Work work(x.device());
  const Array source = dense(x);
  const char* from = work.read(source);
  work.stream()->wait();
  if (x.size() == 0) return;
  ensure(cudaMemcpyAsync(elements, from, x.bytes(), cudaMemcpyDeviceToHost, work.context().stream));
  work.stream()->wait();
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
  const Array source = dense(x);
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

void lend_to_legacy_stream(const Array& x) { x.memory->write_on(Stream::legacy(x.device())); }

}  // namespace sateen::libs::array
