// NVPTX writes every atomicrmw as a plain `atom`, which is relaxed and has the scope of the device.
//
//   atomicrmw add acq_rel          ->  fence release; atomicrmw add monotonic; fence acquire
//   atomicrmw add, system scope    ->  asm "atom.sys.add.u32"
//
// A block's scope may stay the device's, which is stronger. An operation that PTX lacks becomes a loop around cmpxchg,
// whose scope NVPTX does keep.
#include "compiler/nvidia/lower_atomics.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace sateen::nvidia {
namespace {

/// The operation and the letter of its type, or nothing if PTX has no such atomic.
StringRef ptx_operation(AtomicRMWInst::BinOp operation, unsigned bits) {
  switch (operation) {
    case AtomicRMWInst::Xchg:
      return "exch.b";
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      return "add.u";
    case AtomicRMWInst::FAdd:
      return bits == 16 ? "add.noftz.f" : "add.f";
    case AtomicRMWInst::And:
      return "and.b";
    case AtomicRMWInst::Or:
      return "or.b";
    case AtomicRMWInst::Xor:
      return "xor.b";
    case AtomicRMWInst::Max:
      return "max.s";
    case AtomicRMWInst::Min:
      return "min.s";
    case AtomicRMWInst::UMax:
      return "max.u";
    case AtomicRMWInst::UMin:
      return "min.u";
    case AtomicRMWInst::UIncWrap:
      return bits == 32 ? "inc.u" : "";
    case AtomicRMWInst::UDecWrap:
      return bits == 32 ? "dec.u" : "";
    default:
      return "";
  }
}

void widen_to_system(AtomicRMWInst& atomic) {
  Type* type = atomic.getType();
  const auto bits = static_cast<unsigned>(atomic.getDataLayout().getTypeSizeInBits(type));
  const StringRef operation = ptx_operation(atomic.getOperation(), bits);
  if (operation.empty() || type->isVectorTy() ||
      (bits != 32 && bits != 64 && !(type->isHalfTy() && operation[0] == 'a')))
    return;
  IRBuilder<> builder(&atomic);
  Value* operand = atomic.getValOperand();
  if (atomic.getOperation() == AtomicRMWInst::Sub) operand = builder.CreateNeg(operand);
  Value* address = builder.CreateAddrSpaceCast(atomic.getPointerOperand(), builder.getPtrTy());
  const char* narrow = bits == 32 ? "=r,l,r,~{memory}" : "=h,l,h,~{memory}";
  InlineAsm* instruction = InlineAsm::get(FunctionType::get(type, {address->getType(), type}, false),
                                          ("atom.sys." + operation + Twine(bits) + " $0, [$1], $2;").str(),
                                          bits == 64 ? "=l,l,l,~{memory}" : narrow, true);
  atomic.replaceAllUsesWith(builder.CreateCall(instruction, {address, operand}));
  atomic.eraseFromParent();
}

void lower(AtomicRMWInst& atomic) {
  if (atomic.getSyncScopeID() == SyncScope::SingleThread)
    atomic.setSyncScopeID(atomic.getContext().getOrInsertSyncScopeID("block"));
  const AtomicOrdering ordering = atomic.getOrdering();
  const SyncScope::ID scope = atomic.getSyncScopeID();
  const bool sequential = ordering == AtomicOrdering::SequentiallyConsistent;
  IRBuilder<> builder(&atomic);
  if (isReleaseOrStronger(ordering)) builder.CreateFence(sequential ? ordering : AtomicOrdering::Release, scope);
  builder.SetInsertPoint(atomic.getNextNode());
  if (isAcquireOrStronger(ordering)) builder.CreateFence(AtomicOrdering::Acquire, scope);
  atomic.setOrdering(AtomicOrdering::Monotonic);
  if (scope == SyncScope::System) widen_to_system(atomic);
}

/// A fence for the compiler alone, on which NVPTX would abort.
void lower_signal_fence(FenceInst& fence) {
  IRBuilder<> builder(&fence);
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true));
  fence.eraseFromParent();
}

}  // namespace

void lower_atomics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* atomic = dyn_cast<AtomicRMWInst>(&instruction)) {
      lower(*atomic);
    } else if (getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread) {
      if (auto* fence = dyn_cast<FenceInst>(&instruction))
        lower_signal_fence(*fence);
      else
        setAtomicSyncScopeID(&instruction, function.getContext().getOrInsertSyncScopeID("block"));
    }
  }
}

}  // namespace sateen::nvidia
