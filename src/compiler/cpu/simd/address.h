// The forms in which a gang's addresses can be handed to memory.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

inline constexpr uint32_t kSmallestPage = 4096;

/// For a strided pointer: the address that puts each active lane of the segment at its stride from the start.
/// `mask` covers the segment alone. If none of its lanes is active, the result is arbitrary.
llvm::Value* segment_start(Lanes& lanes, llvm::Value* pointer, unsigned segment, Mask mask);

/// The pointer that one lane of the gang holds.
llvm::Value* address_in_lane(Lanes& lanes, llvm::Value* pointer, llvm::Value* lane);

/// How far each lane's pointer lies past a scalar one, modulo 2^32.
llvm::Value* offsets_from(Lanes& lanes, llvm::Value* pointer, llvm::Value* start);

/// Any pointer, as 32-bit steps from one base where those are sure to reach, and as whole pointers otherwise.
class ScatteredAddress {
 public:
  ScatteredAddress(Lanes& lanes, llvm::Value* pointer, bool owned, Mask mask);

  /// The vector to take apart lane by lane, and the type of one lane.
  llvm::Value* parts() const { return parts_; }
  llvm::Type* part_type() const { return parts_->getType()->getScalarType(); }
  /// The bytes that one unit of a part stands for.
  int64_t scale() const { return scale_; }
  /// The pointer, or the vector of pointers, for one lane's part or for all.
  llvm::Value* resolve(llvm::Value* part) const;
  /// Straight code that visits the pointer of each lane. An idle lane gets an active one's.
  void for_each_pointer(Lanes& lanes, Mask mask, llvm::function_ref<void(uint64_t lane, llvm::Value*)> visit) const;

 private:
  bool use_own_index(Lanes& lanes, llvm::ArrayRef<llvm::GetElementPtrInst*> steps);

  llvm::IRBuilder<>& builder_;
  int64_t scale_ = 1;
  llvm::Value* base_ = nullptr;
  llvm::Value* parts_ = nullptr;
};

/// InstCombine widens a choice between an index and a constant, as in `a[i % n]`, which doubles the gathers. This
/// narrows it again, so it comes after the last InstCombine.
void narrow_chosen_indices(llvm::Function& function);

}  // namespace sateen::cpu
