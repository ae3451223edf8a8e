#include "compiler/passes/shared_tables.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>

using namespace llvm;

namespace sateen {
namespace {

bool holds_shared_address(const Constant& constant) {
  if (const auto* global = dyn_cast<GlobalValue>(&constant))
    return global->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED;
  return any_of(constant.operands(), [](const Use& part) { return holds_shared_address(*cast<Constant>(part)); });
}

void store_members(IRBuilder<>& builder, Constant* value, Value* address) {
  if (!isa<ConstantAggregate>(value) || value->getType()->isVectorTy()) {
    builder.CreateAlignedStore(value, address, Align(1));
    return;
  }
  for (unsigned i = 0; i < value->getNumOperands(); ++i)
    store_members(builder, value->getAggregateElement(i),
                  builder.CreateConstInBoundsGEP2_32(value->getType(), address, 0, i));
}

}  // namespace

void localize_shared_tables(Module& module) {
  for (GlobalVariable& table : make_early_inc_range(module.globals())) {
    if (!table.isConstant() || !table.hasInitializer() || !holds_shared_address(*table.getInitializer())) continue;
    convertUsersOfConstantsToInstructions({&table});
    DenseMap<Function*, Value*> copies;
    for (Use& use : make_early_inc_range(table.uses())) {
      auto* user = dyn_cast<Instruction>(use.getUser());
      if (!user) continue;
      Value*& copy = copies[user->getFunction()];
      if (!copy) {
        IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        AllocaInst* local = builder.CreateAlloca(table.getValueType());
        local->setAlignment(std::max(local->getAlign(), table.getAlign().valueOrOne()));
        store_members(builder, table.getInitializer(), local);
        copy = builder.CreatePointerBitCastOrAddrSpaceCast(local, table.getType());
      }
      use.set(copy);
    }
    if (table.use_empty() && table.hasLocalLinkage()) table.eraseFromParent();
  }
}

}  // namespace sateen
