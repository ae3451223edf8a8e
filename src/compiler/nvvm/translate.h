// From NVVM IR, which is what Numba writes, to a kernel image.
#pragma once
#include <cstdint>
#include <span>
#include <string>

namespace sateen::nvvm {

struct Settings {
  uint32_t architecture = 800;  ///< As __CUDA_ARCH__ has it.
  bool fuse = true;
  bool flush_denormals = false;
  bool approximate_division = false;
  bool approximate_root = false;
  bool keep_variables = false;  ///< For a debugger.
};

/// Joins modules of text. The result is as from `sateen-cc -ptx -rdc=true`: PTX, and then an image that a link takes,
/// and that runs as it is if it needs nothing from another. Throws UserError for IR that is wrong or unsupported.
std::string translate(std::span<const std::string> modules, const Settings& settings);

}  // namespace sateen::nvvm
