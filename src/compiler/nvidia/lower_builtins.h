// Replaces the calls to include/sateen/device/builtins.h with NVIDIA's instructions.
#pragma once
#include <cstdint>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace sateen::nvidia {

/// Whether lower_builtins, or the GPU's driver, provides this function.
bool is_builtin(const llvm::Function& function);

void lower_builtins(llvm::Module& module, uint32_t architecture);

}  // namespace sateen::nvidia
