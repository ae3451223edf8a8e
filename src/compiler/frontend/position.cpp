// A read of one member becomes one call. Any other use, such as a copy or a reference, gets a copy of the variable that
// its function makes on entry.
#include "compiler/frontend/position.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "support/error.h"

using namespace llvm;

namespace sateen::frontend {
namespace {

constexpr std::pair<const char*, const char*> kBuiltinOf[] = {{"threadIdx", "__sateen_thread_idx"},
                                                              {"blockIdx", "__sateen_block_idx"},
                                                              {"blockDim", "__sateen_block_dim"},
                                                              {"gridDim", "__sateen_grid_dim"}};

Function* declare_builtin(Module& module, StringRef name) {
  Type* word = Type::getInt32Ty(module.getContext());
  auto* builtin = cast<Function>(module.getOrInsertFunction(name, word, word).getCallee());
  builtin->setDoesNotAccessMemory();
  builtin->setDoesNotThrow();
  builtin->setWillReturn();
  return builtin;
}

void replace_member_reads(Constant& address, Function& builtin) {
  const DataLayout& layout = builtin.getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(address.getType()), 0);
  const bool is_member = isa<GlobalVariable>(address.stripAndAccumulateConstantOffsets(layout, offset, true)) &&
                         is_contained({0U, 4U, 8U}, offset.getZExtValue());
  for (User* user : to_vector(address.users())) {
    if (isa<ConstantExpr>(user) && user->getType()->isPointerTy()) replace_member_reads(*cast<Constant>(user), builtin);
    auto* load = dyn_cast<LoadInst>(user);
    if (!load || !is_member || !load->getType()->isIntegerTy(32)) continue;
    IRBuilder<> builder(load);
    load->replaceAllUsesWith(builder.CreateCall(&builtin, builder.getInt32(offset.getZExtValue() / 4)));
    load->eraseFromParent();
  }
}

Value* copy_on_entry(Function& function, Function& builtin) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Value* copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), 3));
  for (unsigned axis = 0; axis < 3; ++axis)
    builder.CreateStore(builder.CreateCall(&builtin, builder.getInt32(axis)),
                        builder.CreateConstInBoundsGEP1_32(builder.getInt32Ty(), copy, axis));
  return copy;
}

void replace_by_copies(Constant& address, Function& builtin) {
  convertUsersOfConstantsToInstructions({&address});
  DenseMap<Function*, Value*> copies;
  for (Use& use : make_early_inc_range(address.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (!user) continue;
    Value*& copy = copies[user->getFunction()];
    if (!copy) copy = copy_on_entry(*user->getFunction(), builtin);
    use.set(copy);
  }
}

}  // namespace

void lower_position(Module& module) {
  for (const auto& [name, builtin_name] : kBuiltinOf) {
    GlobalVariable* variable = module.getNamedGlobal(name);
    if (!variable || !variable->isDeclaration()) continue;
    Function* builtin = declare_builtin(module, builtin_name);
    replace_member_reads(*variable, *builtin);
    variable->removeDeadConstantUsers();
    replace_by_copies(
        *ConstantExpr::getPointerBitCastOrAddrSpaceCast(variable, PointerType::getUnqual(module.getContext())),
        *builtin);
    variable->removeDeadConstantUsers();
    if (!variable->use_empty())
      throw UserError("the address of {} is no constant, and cannot be an initial value", name);
    variable->eraseFromParent();
  }
}

void define_host_position(Module& module) {
  for (const auto& [name, builtin_name] : kBuiltinOf) {
    GlobalVariable* variable = module.getNamedGlobal(name);
    if (!variable || !variable->isDeclaration()) continue;
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setLinkage(GlobalValue::InternalLinkage);
  }
}

}  // namespace sateen::frontend
