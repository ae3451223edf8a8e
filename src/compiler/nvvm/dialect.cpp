// NVIDIA's compiler gives plain IR the meaning that a GPU's instructions have.
//
//   @x = global i32 0          ->  @x = addrspace(1) global i32 0
//   fptosi x                   ->  llvm.fptosi.sat(x)
//   fmul, fadd, fsub           ->  the same with `contract`
//   atomicrmw, cmpxchg         ->  the same with syncscope("device")
//   store [n x T] zero         ->  llvm.memset
//   every function and call    ->  convergent
#include "compiler/nvvm/dialect.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "compiler/passes/cuda_arithmetic.h"

using namespace llvm;

namespace sateen::nvvm {
namespace {

void move_to_global_space(GlobalVariable& variable) {
  auto* moved = new GlobalVariable(*variable.getParent(), variable.getValueType(), false, variable.getLinkage(),
                                   variable.hasInitializer() ? variable.getInitializer() : nullptr, "", &variable,
                                   GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL, true);
  moved->setAlignment(variable.getAlign());
  moved->takeName(&variable);
  variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
}

/// With the alignment of the widest load, neighbouring ones can be joined.
void settle_shared(GlobalVariable& variable) {
  constexpr Align kWidest = Align::Constant<16>();
  variable.setLinkage(GlobalValue::InternalLinkage);
  if (isAligned(kWidest, variable.getDataLayout().getTypeAllocSize(variable.getValueType())))
    variable.setAlignment(std::max(kWidest, variable.getAlign().valueOrOne()));
}

void saturate(Instruction& conversion) {
  IRBuilder<> builder(&conversion);
  Value* real = conversion.getOperand(0);
  conversion.replaceAllUsesWith(
      builder.CreateIntrinsic(isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                              {conversion.getType(), real->getType()}, real));
  conversion.eraseFromParent();
}

/// Numba clears each local array so. LLVM would make a store for each element, and take minutes over a long one.
bool clears_array(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return store && store->isSimple() && isa<ConstantAggregateZero>(store->getValueOperand()) &&
         store->getValueOperand()->getType()->isArrayTy();
}

void clear_bytes(StoreInst& store) {
  IRBuilder<> builder(&store);
  builder.CreateMemSet(store.getPointerOperand(), builder.getInt8(0),
                       store.getDataLayout().getTypeStoreSize(store.getValueOperand()->getType()), store.getAlign());
  store.eraseFromParent();
}

void settle(Instruction& instruction, const Settings& settings) {
  if (clears_array(instruction)) return clear_bytes(cast<StoreInst>(instruction));
  if (isa<FPToSIInst, FPToUIInst>(instruction)) return saturate(instruction);
  if (is_contained({Instruction::FMul, Instruction::FAdd, Instruction::FSub}, instruction.getOpcode()) && settings.fuse)
    instruction.setHasAllowContract(true);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) && getAtomicSyncScopeID(&instruction) == SyncScope::System)
    setAtomicSyncScopeID(&instruction, instruction.getContext().getOrInsertSyncScopeID("device"));
  if (auto* call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm()) call->setConvergent();
}

}  // namespace

void settle_variables(Module& module) {
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.getName().starts_with("llvm.")) continue;
    if (variable.hasCommonLinkage() && variable.use_empty())
      variable.eraseFromParent();
    else if (variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED && variable.hasInitializer())
      settle_shared(variable);
    else if (variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_GENERIC && !variable.isConstant())
      move_to_global_space(variable);
  }
}

void settle_operations(Module& module, const Settings& settings) {
  if (Function* root = module.getFunction("__nv_sqrtf"); root && settings.approximate_root)
    root->replaceAllUsesWith(module.getOrInsertFunction("__nv_fast_sqrtf", root->getFunctionType()).getCallee());
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    function.setConvergent();
    function.setDoesNotThrow();
    if (settings.flush_denormals) function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    for (Instruction& instruction : make_early_inc_range(instructions(function))) settle(instruction, settings);
    // Before anything folds constants, which would make a wide shift poison and saturate to a byte.
    clamp_shifts(function);
    wrap_narrow_conversions(function);
  }
}

}  // namespace sateen::nvvm
