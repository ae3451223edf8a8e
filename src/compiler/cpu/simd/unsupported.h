#pragma once
#include <llvm/ADT/Twine.h>

#include <stdexcept>

#include "compiler/passes/source_location.h"

namespace sateen::cpu {

/// Valid code that the vectorizer cannot take. The kernel runs on the reference executor, and this is the reason.
class Unsupported : public std::runtime_error {
 public:
  explicit Unsupported(const std::string& what) : std::runtime_error(what) {}
  Unsupported(const llvm::Instruction& where, const llvm::Twine& what)
      : std::runtime_error(source_location(where) + ": " + what.str()) {}
};

}  // namespace sateen::cpu
