// Which of OpenCL's devices Sateen can use, and what each can do.
#pragma once
#include <list>
#include <string>
#include <vector>

#include "drivers/driver.h"
#include "drivers/opencl/library.h"

namespace sateen::driver::opencl {

struct Hardware {
  cl_platform_id platform;
  cl_device_id id;
  Properties properties;
  uint32_t features = 0;  ///< Of spirv_abi::Feature.
  std::string build_options;
  std::shared_ptr<const Usm> usm;  ///< If null, memory is the system's, through fine-grained SVM.
  size_t largest_allocation = 0;
  int most_threads = 0;
  bool is_processor = false;       ///< It is the host's own, so the host can reach all of its memory.
  bool takes_host_memory = false;  ///< Kernels can use any of the host's addresses.
  bool is_default = false;         ///< A program that names no device may get it.
};

struct Survey {
  std::list<Hardware> usable;         ///< Those that are `is_default` come first, and processors last.
  std::vector<std::string> left_out;  ///< Each names a device and its lack.
};

/// Throws UserError if there is no loader, or if SATEEN_OPENCL_WITHOUT is bad.
Survey survey_hardware();

}  // namespace sateen::driver::opencl
