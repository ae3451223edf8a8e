#include "compiler/passes/source_location.h"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace sateen {

std::string source_location(const llvm::Instruction& instruction) {
  const llvm::DILocation* location = instruction.getDebugLoc().get();
  if (!location) return llvm::demangle(instruction.getFunction()->getName());
  while (location->getInlinedAt() && location->getFilename().contains("sateen/device/"))
    location = location->getInlinedAt();
  return fmt::format("{}:{}", location->getFilename().str(), location->getLine());
}

}  // namespace sateen
