#pragma once
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>

namespace sateen {

/// What the variable asks for, and at least what its type needs.
inline llvm::Align alignment_of(const llvm::GlobalVariable& variable) {
  return std::max(variable.getAlign().valueOrOne(), variable.getDataLayout().getABITypeAlign(variable.getValueType()));
}

}  // namespace sateen
