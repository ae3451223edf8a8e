#include "api/cuda/edge.h"

#include <cstdio>

namespace sateen::cuda {
namespace {

Status told(Status status, const char* message) {
  if (*message) std::fprintf(stderr, "sateen: %s\n", message);
  return status;
}

}  // namespace

Status current_status() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return told(error.status(), error.what());
  } catch (const UserError& error) {
    // Below the runtime, only reading an image's code and lowering it fail so.
    return told(Status::kNoCodeForDevice, error.what());
  } catch (const std::bad_alloc&) {
    return Status::kOutOfMemory;
  } catch (const std::exception& error) {
    return told(Status::kUnknown, error.what());
  }
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

void unsupported(std::string_view what) { throw Error(Status::kNotSupported, "{} is not supported", what); }

runtime::Device* device_of(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice && location.type <= cudaMemLocationTypeHostNumaCurrent);
  return location.type == cudaMemLocationTypeDevice ? &runtime::device_at(location.id) : nullptr;
}

void require_descriptor(int handle_type) {
  require(handle_type != cudaMemHandleTypeNone);
  if (handle_type != cudaMemHandleTypePosixFileDescriptor) unsupported("A shareable handle that is no file descriptor");
}

bool& null_stream_is_per_thread() {
  thread_local bool per_thread = false;
  return per_thread;
}

std::shared_ptr<runtime::Stream> stream_of(cudaStream_t stream) {
  const auto number = std::bit_cast<uintptr_t>(stream);
  constexpr uintptr_t kPerThread = 2;
  if (number > kPerThread) return handles<runtime::Stream>().at(stream);
  runtime::Device& device = runtime::current_device();
  const bool per_thread = stream ? number == kPerThread : null_stream_is_per_thread();
  return per_thread ? runtime::per_thread_stream(device) : device.streams().legacy();
}

}  // namespace sateen::cuda
