// The calls that the CPU back end gives a meaning to: those of the portable IR, and its own markers.
#pragma once
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "image/cpu_abi.h"

namespace sateen::cpu {

enum class Builtin {
  kNone,
  // From the portable IR.
  kThreadIdx,
  kBlockIdx,
  kBlockDim,
  kGridDim,
  kLaneId,
  kProcessorId,
  kProcessorCount,
  kDynamicSharedSize,
  kBarrier,
  kBarrierCount,
  kNamedBarrier,
  kNamedBarrierArrive,
  kIsShared,
  kIsConstant,
  kSharedAddress,
  kSharedPointer,
  kSleep,
  kExit,
  kRsqrtEstimate,
  kSleef,
  // Markers for both executors.
  kWarp,  ///< (op, mask, value, operand): any warp collective, as Services::warp takes it.
  kBase,  ///< (Area): where an area of memory starts.
  // Markers inside the vectorizer.
  kGang,     ///< The number of the running gang within its block.
  kLane,     ///< The thread's place in its gang.
  kAlive,    ///< Whether the thread is waiting to enter this region.
  kYield,    ///< Lets the other threads of the block run.
  kLeave,    ///< (region): the thread goes on in that region.
  kSave,     ///< (slot, value)
  kResume,   ///< (slot): what was saved there.
  kTally,    ///< (predicate): counts towards the next barrier's result.
  kTallied,  ///< The last barrier's result.
  kPermute,  ///< (values, lanes), on whole vectors.
  kAll,      ///< (condition): true only if it holds in all of the gang's active lanes.
  /// (buffer, row, count, element size): copies `count` elements of each lane's row to or from the gang's buffer, which
  /// holds a vector for each.
  kReadRows,
  kWriteRows,
};

enum class Area : uint32_t { kArguments, kVariables, kShared, kDynamicShared, kFrame, kExchange };

Builtin builtin_of(const llvm::Function& function);
/// kNone for anything but a call to a built-in.
Builtin builtin_of(const llvm::Value* value);
llvm::CallInst* call_builtin(llvm::IRBuilderBase& builder, Builtin builtin, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments = {});
llvm::Value* area_base(llvm::IRBuilderBase& builder, Area area);
std::vector<llvm::CallInst*> calls_to(llvm::Function& function, Builtin builtin);

/// Whether the thread can wait for others there.
bool is_collective(Builtin builtin);
/// Whether this is a volatile or atomic access, which other threads can observe or answer.
bool is_communication(const llvm::Instruction& instruction);

inline unsigned literal_argument(const llvm::CallInst& call, unsigned index = 0) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

inline cpu_abi::WarpOp warp_op(const llvm::CallInst& call) { return cpu_abi::WarpOp{literal_argument(call)}; }

inline void replace_instruction(llvm::Instruction* old, llvm::Value* replacement) {
  if (!old->use_empty()) old->replaceAllUsesWith(replacement);
  old->eraseFromParent();
}

/// A snapshot of the instructions of one class, which stays valid while the function changes.
template <class T = llvm::Instruction>
std::vector<T*> instructions_of(llvm::Function& function) {
  std::vector<T*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* match = llvm::dyn_cast<T>(&instruction)) found.push_back(match);
  return found;
}

}  // namespace sateen::cpu
