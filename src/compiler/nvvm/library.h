// The functions of functions.cu, as the installation has them.
#pragma once
#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace sateen::nvvm {

class Library {
 public:
  explicit Library(llvm::LLVMContext& context);
  ~Library();

  const llvm::Module& module() const { return *module_; }

  /// Gives the intrinsics that the library has their names here. LLVM's parser would refuse some, and rewrite others.
  std::string rename_intrinsics(std::string_view text) const;

  /// Adds what `module` calls, marked for inlining. The code has no lines of its own, and so gets its callers'.
  void link_into(llvm::Module& module) &&;

 private:
  std::string bitcode_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace sateen::nvvm
