#include "compiler/passes/reachability.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace sateen {

SetVector<GlobalValue*> reachable_from(ArrayRef<GlobalValue*> roots) {
  SetVector<Constant*> seen(roots.begin(), roots.end());
  SetVector<GlobalValue*> found;
  const auto visit_operands = [&](User& user) {
    for (Value* operand : user.operands())
      if (isa<Constant>(operand) && !isa<ConstantData>(operand)) seen.insert(cast<Constant>(operand));
  };
  for (size_t next = 0; next < seen.size(); ++next) {
    if (auto* global = dyn_cast<GlobalValue>(seen[next])) found.insert(global);
    if (auto* function = dyn_cast<Function>(seen[next]))
      for (Instruction& instruction : instructions(*function)) visit_operands(instruction);
    else
      visit_operands(*seen[next]);
  }
  return found;
}

}  // namespace sateen
