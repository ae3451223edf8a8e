// How fast an integer or an address moves: from one trip of a loop to the next, or from one thread or block to the
// next.
#pragma once
#include <llvm/Analysis/LoopInfo.h>

#include "compiler/cpu/builtins.h"

namespace sateen::cpu {

class Slopes {
 public:
  /// An estimate looks through clamps and remainders. An exact slope holds modulo 2^32, and uses nothing that the loop
  /// computes.
  enum class Precision { kEstimate, kExact };

  /// All code goes to where `builder` points.
  Slopes(llvm::IRBuilder<>& builder, const llvm::LoopInfo& loops, const llvm::Loop& loop, Precision precision)
      : builder_(builder), loops_(loops), loop_(&loop), exact_(precision == Precision::kExact) {}
  /// Estimates along one axis of Builtin::kBlockIdx or kThreadIdx.
  Slopes(llvm::IRBuilder<>& builder, const llvm::LoopInfo& loops, Builtin index, unsigned axis)
      : builder_(builder), loops_(loops), index_(index), axis_(axis) {}

  /// An i64, or null if the value does not move evenly.
  llvm::Value* of(llvm::Value* value);
  /// The value in the loop's first trip. It must have an exact slope.
  llvm::Value* start(llvm::Value* value);

 private:
  llvm::Value* compute(llvm::Instruction& instruction);
  llvm::Value* of_phi(llvm::PHINode& phi);
  llvm::Value* of_product(llvm::Value* moving, llvm::Value* factor);
  llvm::Value* of_offset(llvm::GetElementPtrInst& address, llvm::function_ref<llvm::Value*(llvm::Value*)> of_index);
  llvm::Value* sum(llvm::Value* first, llvm::Value* second);
  llvm::Value* fixed(llvm::Value* value);

  llvm::IRBuilder<>& builder_;
  const llvm::LoopInfo& loops_;
  const llvm::Loop* loop_ = nullptr;
  bool exact_ = false;
  Builtin index_ = Builtin::kNone;
  unsigned axis_ = 0;
  llvm::DenseMap<llvm::Value*, llvm::Value*> slopes_, starts_;
};

inline bool is_zero(const llvm::Value* slope) {
  return llvm::isa_and_nonnull<llvm::ConstantInt>(slope) && llvm::cast<llvm::ConstantInt>(slope)->isZero();
}

}  // namespace sateen::cpu
