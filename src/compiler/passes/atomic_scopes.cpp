// For NVPTX, Clang drops the scope argument of __scoped_atomic_*, which leaves the system's: the slowest. So a function
// of the device headers calls a marker, and the scope that it names goes to each atomic and fence of that function.
//
//   call @__sateen_scope_block(); fence seq_cst  ->  fence syncscope("block") seq_cst
#include "compiler/passes/atomic_scopes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace sateen {

void apply_atomic_scopes(Module& module) {
  for (const StringRef name : {"block", "device", "system"}) {
    Function* marker = module.getFunction(("__sateen_scope_" + name).str());
    if (!marker) continue;
    const SyncScope::ID scope = module.getContext().getOrInsertSyncScopeID(name == "system" ? "" : name);
    for (User* user : make_early_inc_range(marker->users())) {
      auto* call = dyn_cast<CallInst>(user);
      if (!call) continue;
      for (Instruction& instruction : instructions(call->getFunction()))
        if (instruction.isAtomic()) setAtomicSyncScopeID(&instruction, scope);
      call->eraseFromParent();
    }
  }
}

}  // namespace sateen
