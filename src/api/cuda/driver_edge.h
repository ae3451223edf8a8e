// The edge of the driver API. Most of it is the runtime API in another form, and none of it touches the last error.
#pragma once
#include <cuda.h>

#include "api/cuda/commands.h"

namespace sateen::cuda {

/// `call` gives a runtime API code.
template <class Call>
CUresult forward(Call&& call) noexcept {
  const cudaError_t last = last_error(), error = call();
  last_error() = last;
  if (error == cudaErrorInvalidDeviceFunction) return CUDA_ERROR_INVALID_HANDLE;
  // The codes from 9 to 33 are the runtime API's finer words for a bad argument.
  if (error >= cudaErrorInvalidConfiguration && error < cudaErrorStubLibrary) return CUDA_ERROR_INVALID_VALUE;
  return static_cast<CUresult>(error);
}

template <class Body>
CUresult driver_entry(Body&& body) noexcept {
  return forward([&] { return entry(body); });
}

inline std::byte* at(CUdeviceptr address) { return std::bit_cast<std::byte*>(address); }
inline std::byte* at(const void* address) { return bytes_at(address); }

/// A pointer to the runtime API's twin of a type, which has the same layout and values.
template <class Twin, class T>
Twin* twin(T* pointer) {
  static_assert(sizeof(Twin) == sizeof(T));
  return reinterpret_cast<Twin*>(pointer);
}

/// For a function of the runtime API that is one of the driver API in another form.
inline cudaError_t as_runtime_call(CUresult result) {
  return result ? last_error() = static_cast<cudaError_t>(result) : cudaSuccess;
}

runtime::Device& device_of(CUcontext context);
CUcontext primary_context(runtime::Device& device);
runtime::CopyCommand driver_copy(const CUDA_MEMCPY3D& copy);

#define SATEEN_FORWARD(name, call, ...)                 \
  CUresult name(__VA_ARGS__) {                          \
    return sateen::cuda::forward([&] { return call; }); \
  }

}  // namespace sateen::cuda
