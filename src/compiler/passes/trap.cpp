#include "compiler/passes/trap.h"

#include <llvm/IR/IRBuilder.h>

namespace sateen {

void define_as_trap(llvm::Function& function) {
  function.setSubprogram(nullptr);
  function.setAttributes({});
  function.setVisibility(llvm::GlobalValue::DefaultVisibility);
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
  builder.CreateUnreachable();
}

}  // namespace sateen
