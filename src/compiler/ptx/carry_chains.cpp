// Big-number code wraps add.cc and addc in functions of their own, and counts on the flag surviving from one call to
// the next. Portable IR is taken before inlining, and there the flag is a local variable. So from each statement that
// reads an earlier flag we walk backwards to where it was set. A call on the way that may set it is inlined; on
// reaching the function's start, the function is inlined into its callers. Nothing else is inlined.
#include "compiler/ptx/carry_chains.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/passes/source_location.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

using Calls = llvm::SetVector<llvm::CallInst*>;

class Joiner {
 public:
  explicit Joiner(const std::function<CarryUse(const llvm::CallInst&)>& use_of) : use_of_(&use_of) {}

  void run(llvm::Module& module) {
    for (llvm::Function& function : module) {
      for (llvm::Instruction& instruction : llvm::instructions(function)) {
        const CarryUse found = use(instruction);
        if (found.reads_earlier) pending_.insert(&function);
        if (found.writes) writers_.insert(&function);
      }
    }
    add_callers(writers_);

    while (!pending_.empty()) {
      for (llvm::CallInst* call : calls_that_cut_chains(*pending_.pop_back_val())) {
        llvm::Function* caller = call->getFunction();
        llvm::Function* callee = call->getCalledFunction();
        if (finite_.insert(callee).second && is_recursive(*callee))
          throw UserError("{}: inline PTX: a carry chain runs through a recursive call", source_location(*call));
        llvm::InlineFunctionInfo info;
        if (const llvm::InlineResult result = llvm::InlineFunction(*call, info); !result.isSuccess())
          throw UserError("{}: inline PTX: a carry chain runs through a call that cannot be inlined: {}",
                          source_location(*call), result.getFailureReason());
        pending_.insert(caller);
      }
    }
  }

 private:
  CarryUse use(const llvm::Instruction& instruction) const {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return call && call->isInlineAsm() ? (*use_of_)(*call) : CarryUse{};
  }

  static Calls calls_to(llvm::Function& function) {
    Calls calls;
    for (llvm::User* user : function.users())
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->getCalledFunction() == &function)
        calls.insert(call);
    return calls;
  }

  static void add_callers(llvm::SetVector<llvm::Function*>& functions) {
    for (size_t i = 0; i < functions.size(); ++i)
      for (llvm::CallInst* call : calls_to(*functions[i])) functions.insert(call->getFunction());
  }

  static bool is_recursive(llvm::Function& function) {
    llvm::SetVector<llvm::Function*> callers;
    for (llvm::CallInst* call : calls_to(function)) callers.insert(call->getFunction());
    add_callers(callers);
    return callers.contains(&function);
  }

  /// Walks back from `instruction`, itself included, and returns whether the block sets the flag.
  bool finds_writer(llvm::Instruction* instruction, Calls& calls) const {
    for (; instruction; instruction = instruction->getPrevNode()) {
      if (use(*instruction).writes) return true;
      auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
      if (call && writers_.contains(call->getCalledFunction())) {
        calls.insert(call);
        return true;
      }
    }
    return false;
  }

  Calls calls_that_cut_chains(llvm::Function& function) const {
    Calls calls;
    llvm::SetVector<llvm::BasicBlock*> open;  // Blocks that need the flag when they start.
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (use(instruction).reads_earlier && !finds_writer(instruction.getPrevNode(), calls))
        open.insert(instruction.getParent());
    for (size_t i = 0; i < open.size(); ++i)
      for (llvm::BasicBlock* before : llvm::predecessors(open[i]))
        if (!finds_writer(&before->back(), calls)) open.insert(before);
    return calls.empty() && open.contains(&function.getEntryBlock()) ? calls_to(function) : calls;
  }

  const std::function<CarryUse(const llvm::CallInst&)>* use_of_;
  llvm::SetVector<llvm::Function*> pending_, writers_;
  llvm::SmallPtrSet<llvm::Function*, 16> finite_;  ///< Known not to be recursive.
};

}  // namespace

void join_carry_chains(llvm::Module& module, const std::function<CarryUse(const llvm::CallInst&)>& use_of) {
  Joiner(use_of).run(module);
}

}  // namespace sateen::ptx
