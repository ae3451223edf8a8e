// Describes a device module's kernels and variables for the image.
#pragma once
#include <vector>

#include "image/image.h"

namespace llvm {
class Function;
class GlobalValue;
class Module;
}  // namespace llvm

namespace sateen::frontend {

bool is_kernel(const llvm::GlobalValue& value);
/// Whether this is a variable that the host can name.
bool is_host_visible(const llvm::GlobalValue& value);

uint64_t static_shared_bytes(llvm::Function& kernel);

std::vector<image::Kernel> describe_kernels(llvm::Module& module);
std::vector<image::Variable> describe_variables(const llvm::Module& module);

}  // namespace sateen::frontend
