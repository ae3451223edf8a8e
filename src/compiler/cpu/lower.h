// The CPU back end: portable IR to a shared object that follows image/cpu_abi.h.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "compiler/cpu/target.h"
#include "image/cpu_abi.h"
#include "support/error.h"

namespace sateen::image {
class Image;
}

namespace sateen::cpu {

/// What is known about the launches that the code will serve.
struct Specialization {
  std::optional<cpu_abi::Triple> block;
  bool wide_grid = false;
  bool wide_memory = false;
};

struct KernelRequest {
  std::string name;
  bool reference = false;
  Specialization launch;
  Destination destination;
  std::string fallback_reason;  ///< Why SIMD code is not even to be tried.
};

/// Names a construct that no executor can run, and its line.
struct Refusal : UserError {
  using UserError::UserError;
};

/// Both throw Refusal, or another UserError if the image or the installation is at fault.
void lower_kernel(const image::Image& image, const KernelRequest& request, const std::filesystem::path& output);
void lower_variables(const image::Image& image, const Destination& destination, const std::filesystem::path& output);

}  // namespace sateen::cpu
