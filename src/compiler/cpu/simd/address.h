// The forms in which a gang's addresses can be handed to memory.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// For a strided pointer: the address that puts each active lane of the segment at its stride from the start.
/// `mask` covers the segment alone. If none of its lanes is active, the result is arbitrary.
llvm::Value* segment_start(Lanes& lanes, llvm::Value* pointer, unsigned segment, Mask mask);

/// Any pointer, as 32-bit offsets from one base where that is sure to reach, and as whole pointers otherwise.
class ScatteredAddress {
 public:
  ScatteredAddress(Lanes& lanes, llvm::Value* pointer, bool owned);

  /// The vector to take apart lane by lane, and the type of one lane.
  llvm::Value* parts() const { return parts_; }
  llvm::Type* part_type() const { return parts_->getType()->getScalarType(); }
  /// The pointer, or the vector of pointers, for one lane's part or for all.
  llvm::Value* resolve(llvm::Value* part) const;

 private:
  llvm::IRBuilder<>& builder_;
  llvm::Value* base_ = nullptr;
  llvm::Value* parts_ = nullptr;
};

}  // namespace sateen::cpu
