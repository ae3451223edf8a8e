#include "compiler/passes/source_location.h"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace sateen {

const llvm::DILocation& users_frame(const llvm::DILocation& location) {
  const bool is_ours = location.getInlinedAt() && location.getFilename().contains("sateen/device/");
  return is_ours ? users_frame(*location.getInlinedAt()) : location;
}

std::string source_location(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (!location) return llvm::demangle(instruction.getFunction()->getName());
  const llvm::DILocation& own = users_frame(*location);
  return fmt::format("{}:{}", own.getFilename().str(), own.getLine());
}

}  // namespace sateen
