#include "compiler/cpu/simd/butterfly.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/simd/address.h"
#include "compiler/cpu/simd/collectives.h"
#include "compiler/cpu/simd/private_memory.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

constexpr int64_t kWord = 4;

/// The `j`, where `value` is something flat plus `scale * (i ^ j)` and `i` counts through an aligned range.
Value* find_partner(const Lanes& lanes, Value* value, int64_t scale) {
  using namespace PatternMatch;
  const auto is_flat = [&](const Value* part) { return lanes.shape(part).is_flat(); };
  if (auto* address = dyn_cast<GetElementPtrInst>(value)) {
    SmallMapVector<Value*, APInt, 4> terms;
    APInt offset(64, 0);
    if (!address->collectOffset(address->getDataLayout(), 64, terms, offset)) return nullptr;
    terms.remove_if([&](const auto& term) { return is_flat(term.first); });
    if (terms.empty()) return find_partner(lanes, address->getPointerOperand(), scale);
    const bool fits = terms.size() == 1 && terms.front().second == scale && is_flat(address->getPointerOperand());
    return fits ? find_partner(lanes, terms.front().first, 1) : nullptr;
  }
  if (!value->getType()->isIntegerTy(32) && !value->getType()->isIntegerTy(64)) return nullptr;
  Value *left = nullptr, *right = nullptr;
  if (match(value, m_ZExtOrSExt(m_Value(left)))) return find_partner(lanes, left, scale);
  if (!match(value, m_BinOp(m_Value(left), m_Value(right)))) return nullptr;
  if (is_flat(left)) std::swap(left, right);
  if (!is_flat(right)) return nullptr;
  if (match(value, m_Add(m_Value(), m_Value()))) return find_partner(lanes, left, scale);
  const Shape index = lanes.shape(left);
  const bool counts = index.is_exact() && index.stride == 1 && index.zero_bits >= Log2_32(lanes.gangs.width);
  return counts && scale == 1 && match(value, m_Xor(m_Value(), m_Value())) ? right : nullptr;
}

class Butterfly {
 public:
  Butterfly(Lanes& lanes, Instruction& access, Value* partner, Mask mask)
      : lanes_(lanes),
        builder_(lanes.builder),
        mask_(mask),
        is_owned_(access.hasMetadata(kOwnedAccess)),
        length_(std::min(lanes.target.vector_bits() / 32, lanes.gangs.width)),
        type_(FixedVectorType::get(getLoadStoreType(&access), length_)) {
    lanes.report.add(access, Remark::kPermuted);
    flip_ =
        builder_.CreateAnd(builder_.CreateTrunc(lanes.scalar(partner), builder_.getInt32Ty()), lanes.gangs.width - 1);
    order_ = builder_.CreateXor(builder_.CreateStepVector(type_->getWithNewType(builder_.getInt32Ty())),
                                builder_.CreateVectorSplat(length_, builder_.CreateAnd(flip_, length_ - 1)));
    Value* lane = mask ? lanes.lowest_lane(lanes.as_bits(mask)) : builder_.getInt32(0);
    start_ =
        builder_.CreateGEP(builder_.getInt32Ty(), address_in_lane(lanes, getLoadStorePointerOperand(&access), lane),
                           builder_.CreateNeg(builder_.CreateXor(lane, flip_)));
  }

  Value* load() {
    SmallVector<Value*> pieces;
    for (unsigned first = 0; first < lanes_.gangs.width; first += length_)
      pieces.push_back(permute(builder_.CreateFreeze(
          !mask_ || is_owned_ ? static_cast<Value*>(builder_.CreateAlignedLoad(type_, run_of(first), Align(1)))
                              : builder_.CreateMaskedLoad(type_, run_of(first), Align(1), mask_of(first)))));
    return lanes_.concatenate(pieces);
  }

  void store(Value* values) {
    for (unsigned first = 0; first < lanes_.gangs.width; first += length_) {
      Value *piece = permute(builder_.CreateFreeze(lanes_.slice(values, first, length_))), *run = run_of(first);
      if (mask_ && !is_owned_) {
        builder_.CreateMaskedStore(piece, run, Align(1), mask_of(first));
        continue;
      }
      if (mask_) piece = builder_.CreateSelect(mask_of(first), piece, builder_.CreateAlignedLoad(type_, run, Align(1)));
      builder_.CreateAlignedStore(piece, run, Align(1));
    }
  }

 private:
  /// It is its own inverse.
  Value* permute(Value* piece) { return permute_register(builder_, piece, order_); }

  Value* run_of(unsigned first) {
    return builder_.CreateGEP(builder_.getInt32Ty(), start_,
                              builder_.CreateXor(builder_.CreateAnd(flip_, -length_), first));
  }

  Value* mask_of(unsigned first) {
    return builder_.CreateIsNeg(permute(builder_.CreateSExt(lanes_.slice(mask_, first, length_), order_->getType())));
  }

  Lanes& lanes_;
  IRBuilder<>& builder_;
  Mask mask_;
  bool is_owned_;
  unsigned length_;
  Type* type_;
  Value *flip_, *order_, *start_;
};

}  // namespace

Value* butterfly_partner(const Lanes& lanes, Instruction& access) {
  const bool suits = lanes.target.vector_bits() >= 256 && lanes.gangs.segments() == 1 &&
                     !lanes.gangs.launch.wide_memory &&
                     getLoadStoreType(&access)->getPrimitiveSizeInBits() == 8 * kWord;
  return suits ? find_partner(lanes, getLoadStorePointerOperand(&access), kWord) : nullptr;
}

Value* load_butterfly(Lanes& lanes, Instruction& load, Value* partner, Mask mask) {
  return Butterfly(lanes, load, partner, mask).load();
}

void store_butterfly(Lanes& lanes, Instruction& store, Value* partner, Mask mask) {
  Butterfly(lanes, store, partner, mask).store(lanes.vector(store.getOperand(0)));
}

}  // namespace sateen::cpu
