#include "libs/array/failure.h"

namespace sateen::libs::array {

void fail_with(Cause cause, fmt::string_view format, fmt::format_args arguments) {
  throw Failure(cause, fmt::vformat(format, arguments));
}

void ensure(cudaError_t result) {
  if (result == cudaSuccess) return;
  cudaGetLastError();
  fail(result == cudaErrorMemoryAllocation ? Cause::kMemory : Cause::kDevice, "{} ({})", cudaGetErrorString(result),
       cudaGetErrorName(result));
}

}  // namespace sateen::libs::array
