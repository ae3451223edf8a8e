// From OpenCL C to Clang's IR.
#pragma once
#include <llvm/IR/Module.h>

#include <set>
#include <stdexcept>

namespace sateen::opencl {

struct BadOptions : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Clang's flags for a build's options. Throws BadOptions.
std::vector<std::string> flags_for(const std::string& options);

/// Prints the diagnostics, in which the source is `name`. Null if there are errors. Adds to `paths` each file and
/// folder that it looks for, found or not.
std::unique_ptr<llvm::Module> compile_source(const std::string& text, const std::string& name,
                                             llvm::ArrayRef<std::string> flags, llvm::LLVMContext& context,
                                             std::set<std::string>& paths);

}  // namespace sateen::opencl
