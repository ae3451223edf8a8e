// The edge of the driver API. Most of it is the runtime API in another form, and none of it touches the last error.
#pragma once
#include <cuda.h>

#include "api/cuda/edge.h"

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

#define SATEEN_FORWARD(name, call, ...)                 \
  CUresult name(__VA_ARGS__) {                          \
    return sateen::cuda::forward([&] { return call; }); \
  }

}  // namespace sateen::cuda
