// Emits one instruction of a region for a whole gang.
#pragma once
#include <functional>

#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// What a region's code needs from the loops around it.
struct Surroundings {
  llvm::Value* block = nullptr;  ///< The cpu_abi::Block.
  /// Emits a marker whose meaning belongs to the schedule, such as Builtin::kGang or kLeave.
  std::function<Parts(llvm::CallInst&, Mask)> emit_marker;
};

/// `instruction` is neither a phi nor a terminator. Unless it is safe to speculate, some lane of `mask` is active.
void widen(Lanes& lanes, llvm::Instruction& instruction, Mask mask, const Surroundings& surroundings);

/// A copy of the instruction with other operands, and without promises that inactive lanes could break.
llvm::Value* emit_copy(Lanes& lanes, const llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> operands);
/// Runs a copy of the instruction for each active lane.
llvm::Value* emit_by_lane(Lanes& lanes, llvm::Instruction& instruction, Mask mask);

}  // namespace sateen::cpu
