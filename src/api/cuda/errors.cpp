// Errors, versions, and the functions that exist only to say that they are not supported.
#include <hip/hip_runtime_api.h>

#include <utility>

#include "api/cuda/edge.h"

using namespace sateen::cuda;

namespace {

struct Description {
  const char *name, *text;
};

Description describe(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return {"cudaSuccess", "no error"};
#define SATEEN_RUNTIME_ERROR(code, name, text) \
  case code:                                   \
    return {"cudaError" #name, text};
#define SATEEN_ERROR(code, name, driver_name, text) SATEEN_RUNTIME_ERROR(code, name, text)
#include <sateen/api/errors.inc>
    default:
      return {"unrecognized error code", "unrecognized error code"};
  }
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }

const char* hipGetErrorName(cudaError_t error) {
  if (error == cudaSuccess) return "hipSuccess";
  if (error == cudaErrorMemoryAllocation) return "hipErrorOutOfMemory";
  if (error == cudaErrorInvalidResourceHandle) return "hipErrorInvalidHandle";
  switch (error) {
#define SATEEN_RUNTIME_ERROR(code, name, text) \
  case code:                                   \
    return "hipError" #name;
#define SATEEN_ERROR(code, name, driver_name, text) SATEEN_RUNTIME_ERROR(code, name, text)
#include <sateen/api/errors.inc>
    default:
      return "hipErrorUnknown";
  }
}

cudaError_t cudaPeekAtLastError() { return last_error(); }
// Even a device's fault is cleared here, until the next call that needs the device reports it again.
cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return entry([&] { need(version) = CUDART_VERSION; });
}
cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

// As in CUDA when no profiler is attached.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
