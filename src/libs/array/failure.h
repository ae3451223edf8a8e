// How array operations fail. Each cause is one of Python's exceptions, and the message names what was given.
#pragma once
#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <stdexcept>

namespace sateen::libs::array {

enum class Cause { kType, kValue, kIndex, kAxis, kOverflow, kMemory, kLinearAlgebra, kSharing, kCompiler, kDevice };

struct Failure : std::runtime_error {
  Failure(Cause cause, const std::string& message) : std::runtime_error(message), cause(cause) {}
  Cause cause;
};

[[noreturn]] void fail_with(Cause cause, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(Cause cause, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  fail_with(cause, format, fmt::make_format_args(arguments...));
}

/// Throws the runtime's error in its own words, and clears it.
void ensure(cudaError_t result);

}  // namespace sateen::libs::array
