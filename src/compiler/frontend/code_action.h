// Parses a source and generates its IR, with the hooks that Sateen needs in between.
#pragma once
#include <memory>

namespace clang {
class CompilerInstance;
}
namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace sateen::frontend {

/// The module, with the attributes of marks.h. Null if the source has errors.
std::unique_ptr<llvm::Module> generate_code(clang::CompilerInstance& compiler, llvm::LLVMContext& context);

}  // namespace sateen::frontend
