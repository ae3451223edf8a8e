// A gang is the threads that run together as one set of vectors. Where a kernel can tell, it is exactly a warp.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/lower.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

inline constexpr unsigned kNarrowest = 8;

struct GangLayout {
  unsigned width = cpu_abi::kWarpSize;
  /// The lanes of a gang that lie in one row of the block, when that is fewer than all. Strides hold within a segment.
  unsigned segment = cpu_abi::kWarpSize;
  /// Each row of the block is padded with idle lanes to a multiple of this.
  unsigned row_multiple = 1;
  Specialization launch;

  unsigned segments() const { return width / segment; }
  unsigned max_gangs() const;
  llvm::Value* emit_gang_count(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> block_dim) const;
};

/// Warp collectives see the warp, and code that uses volatile often counts on its lock-step.
bool observes_warps(llvm::Function& kernel);

GangLayout choose_gangs(llvm::Function& kernel, const Specialization& launch, const Target& target);

/// Puts in what is known of the block's shape and the grid's size, for the optimiser to use.
void specialize_launch(llvm::Function& kernel, const Specialization& launch);

/// Computes each thread's position from Builtin::kGang and kLane, and makes lanes that are no thread return at once.
void place_threads(llvm::Function& kernel, const GangLayout& gangs);

/// Makes two gangs of each, once threads are placed. The block's shape must be known.
void halve_gangs(llvm::Function& kernel, GangLayout& gangs);

/// The tag of the operand bundle in which a call to scalar code carries threadIdx and the lane.
inline constexpr const char* kThreadBundle = "sateen.thread";
void pass_position_to_calls(llvm::Function& kernel, const GangLayout& gangs);

/// Whether this is a call that stays a call, made once for each lane.
bool calls_scalar_code(const llvm::Instruction& instruction);

}  // namespace sateen::cpu
