#pragma once
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>

namespace sateen {

/// Prints errors alone. The optimiser's warnings, such as of a loop that it could not unroll, are not the user's
/// concern.
inline void show_only_errors(llvm::LLVMContext& context) {
  struct Handler : llvm::DiagnosticHandler {
    bool handleDiagnostics(const llvm::DiagnosticInfo& info) override { return info.getSeverity() != llvm::DS_Error; }
  };
  context.setDiagnosticHandler(std::make_unique<Handler>());
}

inline bool has_errors(const llvm::LLVMContext& context) { return context.getDiagHandlerPtr()->HasErrors; }

}  // namespace sateen
