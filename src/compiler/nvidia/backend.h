// Turns device IR into PTX.
#pragma once
#include <cstdint>
#include <string>

namespace llvm {
class Module;
}

namespace sateen::nvidia {

struct Architecture {
  uint32_t number = 750;         ///< As __CUDA_ARCH__ has it.
  bool exact = false;            ///< With the instructions of that architecture alone, as sm_90a.
  bool large_arguments = false;  ///< A kernel has over 4 KiB of parameters, which takes a later PTX.

  std::string name() const { return "sm_" + std::to_string(number / 10) + (exact ? "a" : ""); }
  /// The LLVM feature for the oldest PTX that has all we use there, so that old drivers load it.
  std::string ptx_feature() const;
};

/// Readies the back end. It sets LLVM's process-wide options for GPUs, so host code must not be optimised while it
/// lives.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();
};

/// Links the device library, lowers the built-ins and optimises. Only what has external linkage is sure to remain.
void lower(llvm::Module& module, Architecture architecture, bool keep_lines);

/// The PTX of a lowered module.
std::string emit_ptx(llvm::Module& module, Architecture architecture);

}  // namespace sateen::nvidia
