#include "compiler/frontend/dialect/vendor_headers.h"

#include <algorithm>
#include <array>

namespace sateen::frontend {

bool is_vendor_header(const std::filesystem::path& file) {
  // How the names at the top of a toolkit's include folder begin. The folder may hold other software too.
  constexpr std::array kStarts = {"cccl",       "cooperative_groups",
                                  "crt",        "cub",
                                  "cuComplex",  "cuda",
                                  "cudnn",      "cufft",
                                  "cufile",     "cupti",
                                  "curand",     "cusolver",
                                  "cusparse",   "device_",
                                  "driver_",    "math_constants",
                                  "mma.h",      "nccl",
                                  "npp",        "nvblas",
                                  "nvjpeg",     "nvJit",
                                  "nvml",       "nvrtc",
                                  "nvToolsExt", "nvtx",
                                  "nvvm",       "sm_",
                                  "thrust"};
  for (std::filesystem::path entry = file; entry.has_relative_path(); entry = entry.parent_path()) {
    const std::string name = entry.filename();
    std::error_code ignored;
    if (std::ranges::any_of(kStarts, [&](const char* start) { return name.starts_with(start); }) &&
        exists(entry.parent_path() / "crt/host_config.h", ignored) &&
        !exists(entry.parent_path() / "sateen/api", ignored))
      return true;
  }
  return false;
}

}  // namespace sateen::frontend
