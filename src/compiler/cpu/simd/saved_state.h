// Where a block's threads keep their values from one region to the next.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// Hands out room in the worker's frame.
class Frame {
 public:
  Frame(llvm::Value* base, uint64_t taken) : base_(base), bytes_(taken) {}

  uint64_t reserve(uint64_t bytes);
  /// The address `offset + index * stride`.
  llvm::Value* at(llvm::IRBuilder<>& builder, uint64_t offset, llvm::Value* index, uint64_t stride) const;
  uint64_t bytes() const { return bytes_; }

 private:
  llvm::Value* base_;
  uint64_t bytes_;
};

/// A slot holds a vector for each gang, scalars for each gang, or one scalar for the block, as its shape allows.
class SavedState {
 public:
  /// `in_block` is null unless all gangs go through the regions in step.
  SavedState(Lanes& lanes, Frame& frame, llvm::ArrayRef<llvm::Type*> slots, const Divergence* in_block);

  void save(unsigned slot, llvm::Value* value, llvm::Value* gang, Mask mask);
  Parts resume(unsigned slot, llvm::Value* gang);
  /// Once all gangs have run a region, makes what they saved for the block visible.
  void commit(llvm::Function& region);

 private:
  struct Slot {
    llvm::Type* type;  ///< As it is stored.
    uint64_t offset = 0, stride = 0;
    llvm::AllocaInst *current = nullptr, *next = nullptr;  ///< For a slot of the block.
  };

  llvm::Type* in_memory(llvm::Type* type) const;
  llvm::Value* convert(llvm::Value* value, llvm::Type* type);

  Lanes& lanes_;
  Frame& frame_;
  llvm::ArrayRef<llvm::Type*> types_;
  std::vector<Slot> slots_;
};

}  // namespace sateen::cpu
