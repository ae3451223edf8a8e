// The edge of the CUDA APIs: where handles become objects, and errors become codes.
#pragma once
#include <cuda_runtime_api.h>

#include "runtime/stream.h"

namespace sateen::cuda {

using runtime::Error;
using runtime::fail;
using runtime::Handle;
using runtime::handles;
using runtime::require;
using runtime::Status;

/// The code for the exception in flight, whose message goes to stderr.
Status current_status() noexcept;
cudaError_t& last_error();

/// Runs the body of a runtime API function. Success leaves the thread's last error as it is.
template <class Body>
cudaError_t entry(Body&& body) noexcept {
  try {
    body();
    return cudaSuccess;
  } catch (...) {
    return last_error() = static_cast<cudaError_t>(current_status());
  }
}

/// For a function that asks whether work is done. "Not yet" is an answer, and does not become the last error.
template <class Body>
cudaError_t query_entry(Body&& body) noexcept {
  bool done = false;
  const cudaError_t error = entry([&] { done = body(); });
  return error || done ? error : cudaErrorNotReady;
}

/// What a pointer argument points to, which must be something.
template <class T>
T& need(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

template <class T, class Value>
void put_optional(T* pointer, Value value) {
  if (pointer) *pointer = value;
}

template <class ApiHandle>
ApiHandle as(Handle handle) {
  return reinterpret_cast<ApiHandle>(const_cast<void*>(handle));
}

inline std::byte* bytes_at(const void* pointer) { return static_cast<std::byte*>(const_cast<void*>(pointer)); }

[[noreturn]] void unsupported(std::string_view what);

/// Null for the host.
runtime::Device* device_of(cudaMemLocation location);
/// Throws unless a program asks for a file descriptor, the one kind of handle that processes can share.
void require_descriptor(int handle_type);

/// Whether the call that this thread is in came through a per-thread form.
bool& null_stream_is_per_thread();
std::shared_ptr<runtime::Stream> stream_of(cudaStream_t stream);

}  // namespace sateen::cuda
