// The CPU back end: portable IR to a shared object that follows image/cpu_abi.h.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "image/cpu_abi.h"
#include "image/image.h"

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
};

/// Both throw UserError, naming the construct and its line, for code that no executor can run.
void lower_kernel(const image::Image& image, const KernelRequest& request, const std::filesystem::path& output);
void lower_variables(const image::Image& image, const std::filesystem::path& output);

}  // namespace sateen::cpu
