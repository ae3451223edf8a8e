#include "compiler/passes/source_location.h"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace sateen {

const llvm::DILocation& users_frame(const llvm::DILocation& location) {
  const llvm::DILocation* frame = &location;
  while (frame->getInlinedAt() && frame->getFilename().contains("sateen/device/")) frame = frame->getInlinedAt();
  return *frame;
}

std::string source_location(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (!location) return llvm::demangle(instruction.getFunction()->getName());
  const llvm::DILocation& own = users_frame(*location);
  return fmt::format("{}:{}", own.getFilename().str(), own.getLine());
}

}  // namespace sateen
