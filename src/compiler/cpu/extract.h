// Takes from an image's IR the part that one shared object needs.
#pragma once
#include <llvm/IR/Module.h>

#include <memory>
#include <string>

#include "compiler/cpu/target.h"

namespace sateen::cpu {

/// Reads bitcode, leaving function bodies unread until they are needed. The bytes must outlive the module.
std::unique_ptr<llvm::Module> read_lazily(llvm::StringRef bitcode, llvm::LLVMContext& context);

/// A module of `roots`, all that they refer to, and the device library's definitions for those.
std::unique_ptr<llvm::Module> extract(std::unique_ptr<llvm::Module> source, llvm::ArrayRef<std::string> roots,
                                      const Target& target);

}  // namespace sateen::cpu
