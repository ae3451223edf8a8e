#include "compiler/cpu/simd/address.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/cpu/simd/widen.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

constexpr unsigned kMaxDepth = 12;

/// The exact value in one lane of a segment. What may have wrapped round is computed afresh for that lane.
Value* in_lane(Lanes& lanes, Value* value, unsigned segment, Value* lane, unsigned depth = 0) {
  IRBuilder<>& builder = lanes.builder;
  const Shape shape = lanes.shape(value);
  if (shape.is_flat()) return lanes.scalar(value, segment);
  if (shape.is_exact()) {
    Value* step = builder.CreateMul(lane, builder.getInt64(shape.stride));
    Value* start = lanes.scalar(value, segment);
    if (start->getType()->isPointerTy()) return builder.CreatePtrAdd(start, step);
    return builder.CreateAdd(start, builder.CreateTrunc(step, start->getType()));
  }
  auto* instruction = cast<Instruction>(value);
  if (isa<PHINode>(instruction) || depth == kMaxDepth)
    return builder.CreateExtractElement(
        lanes.vector(value), builder.CreateAdd(lane, builder.getInt64(uint64_t{segment} * lanes.gangs.segment)));
  return emit_copy(lanes, *instruction, map_to_vector(instruction->operands(), [&](Value* operand) {
                     return in_lane(lanes, operand, segment, lane, depth + 1);
                   }));
}

/// The value in one lane of the gang. What has 64 bits is computed afresh, which spares a vector of it, and so is a
/// butterfly's index.
Value* in_any_lane(Lanes& lanes, Value* value, Value* lane, unsigned depth) {
  if (lanes.shape(value).is_uniform()) return lanes.scalar(value);
  if (lanes.shape(value).is_exact() && lanes.gangs.segments() == 1)
    return in_lane(lanes, value, 0, lanes.builder.CreateZExt(lane, lanes.builder.getInt64Ty()));
  auto* instruction = cast<Instruction>(value);
  const bool is_long =
      value->getType()->isPointerTy() || value->getType()->isIntegerTy(64) ||
      (instruction->getOpcode() == Instruction::Xor && lanes.shape(instruction->getOperand(0)).is_exact() &&
       lanes.shape(instruction->getOperand(1)).is_exact());
  const bool is_plain =
      isa<GetElementPtrInst, SExtInst, ZExtInst, BinaryOperator>(value) && !instruction->isIntDivRem();
  if (!is_long || !is_plain || depth == kMaxDepth / 2)
    return lanes.builder.CreateExtractElement(lanes.vector(value), lane);
  return emit_copy(lanes, *instruction, map_to_vector(instruction->operands(), [&](Value* operand) {
                     return in_any_lane(lanes, operand, lane, depth + 1);
                   }));
}

Value* low_words(Lanes& lanes, Value* value, unsigned depth);

Value* offset_words(Lanes& lanes, const GetElementPtrInst& address, unsigned depth) {
  IRBuilder<>& builder = lanes.builder;
  const DataLayout& layout = address.getDataLayout();
  Value* sum = lanes.splat(builder.getInt32(0));
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    const auto words = [&](uint64_t number) { return lanes.splat(builder.getInt32(static_cast<uint32_t>(number))); };
    if (StructType* record = step.getStructTypeOrNull())
      sum = builder.CreateAdd(sum, words(layout.getStructLayout(record)->getElementOffset(
                                       cast<ConstantInt>(step.getOperand())->getZExtValue())));
    else
      sum = builder.CreateAdd(sum, builder.CreateMul(low_words(lanes, step.getOperand(), depth + 1),
                                                     words(step.getSequentialElementStride(layout))));
  }
  return sum;
}

/// The low 32 bits of an integer or a pointer in every lane, computed without 64-bit vectors as far as possible.
Value* low_words(Lanes& lanes, Value* value, unsigned depth) {
  IRBuilder<>& builder = lanes.builder;
  const auto narrow = [&](Value* whole) {
    Type* words = whole->getType()->getWithNewType(builder.getInt32Ty());
    return whole->getType()->isPtrOrPtrVectorTy() ? builder.CreatePtrToInt(whole, words)
                                                  : builder.CreateSExtOrTrunc(whole, words);
  };
  const Shape shape = lanes.shape(value);
  const bool is_long = value->getType()->isPointerTy() || value->getType()->isIntegerTy(64);
  if (is_long && !shape.is_varying()) {
    Shape low = shape;
    low.wraps = false;
    return lanes.spread(map_to_vector(lanes.parts(value, low).scalars, narrow), shape.stride);
  }
  if (!is_long || depth >= kMaxDepth) return narrow(lanes.vector(value));
  auto* instruction = cast<Instruction>(value);
  const auto operand = [&](unsigned index) { return low_words(lanes, instruction->getOperand(index), depth + 1); };
  switch (instruction->getOpcode()) {
    case Instruction::ZExt:
      return builder.CreateZExtOrTrunc(lanes.vector(instruction->getOperand(0)), lanes.wide_type(builder.getInt32Ty()));
    case Instruction::SExt:
    case Instruction::PtrToInt:
      return operand(0);
    case Instruction::Shl:
      if (const auto* count = dyn_cast<ConstantInt>(instruction->getOperand(1)); !count || count->uge(32)) break;
      [[fallthrough]];
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::And:
      return builder.CreateBinOp(cast<BinaryOperator>(instruction)->getOpcode(), operand(0), operand(1));
    case Instruction::GetElementPtr:
      return builder.CreateAdd(operand(0), offset_words(lanes, *cast<GetElementPtrInst>(instruction), depth));
    default:
      break;
  }
  return narrow(lanes.vector(value));
}

}  // namespace

Value* segment_start(Lanes& lanes, Value* pointer, unsigned segment, Mask mask) {
  const Shape shape = lanes.shape(pointer);
  if (!mask || !shape.wraps) return lanes.scalar(pointer, segment);
  IRBuilder<>& builder = lanes.builder;
  Value* bits = builder.CreateOr(lanes.as_bits(mask), uint64_t{1} << (lanes.gangs.segment - 1));
  Value* lane = builder.CreateZExt(lanes.lowest_lane(bits), builder.getInt64Ty());
  return builder.CreatePtrAdd(in_lane(lanes, pointer, segment, lane),
                              builder.CreateMul(lane, builder.getInt64(-shape.stride)));
}

Value* address_in_lane(Lanes& lanes, Value* pointer, Value* lane) { return in_any_lane(lanes, pointer, lane, 0); }

Value* offsets_from(Lanes& lanes, Value* pointer, Value* start) {
  return lanes.builder.CreateSub(low_words(lanes, pointer, 0),
                                 lanes.splat(lanes.builder.CreatePtrToInt(start, lanes.builder.getInt32Ty())));
}

ScatteredAddress::ScatteredAddress(Lanes& lanes, Value* pointer, bool owned, Mask mask) : builder_(lanes.builder) {
  SmallVector<GetElementPtrInst*> steps;
  Value* root = pointer;
  for (; !lanes.shape(root).is_uniform() && isa<GetElementPtrInst>(root); root = steps.back()->getPointerOperand())
    steps.push_back(cast<GetElementPtrInst>(root));
  if (!lanes.shape(root).is_uniform() || (!owned && lanes.gangs.launch.wide_memory)) {
    parts_ = lanes.vector(pointer);
    return;
  }
  base_ = lanes.scalar(root);
  if (!owned && use_own_index(lanes, steps)) return;
  parts_ = lanes.splat(builder_.getInt32(0));
  for (const GetElementPtrInst* step : steps) parts_ = builder_.CreateAdd(parts_, offset_words(lanes, *step, 0));
  if (owned) return;
  // The root may lie far outside the allocation, but the active lanes are all within 2^31 bytes of each other.
  Value* lane =
      mask ? builder_.CreateZExt(lanes.lowest_lane(lanes.as_bits(mask)), builder_.getInt64Ty()) : builder_.getInt64(0);
  base_ = in_any_lane(lanes, pointer, lane, 0);
  Value* own = builder_.CreateSub(builder_.CreatePtrToInt(base_, builder_.getInt32Ty()),
                                  builder_.CreatePtrToInt(lanes.scalar(root), builder_.getInt32Ty()));
  parts_ = builder_.CreateSub(parts_, lanes.splat(own));
}

/// `array[index]` with a 32-bit index is what a gather instruction computes, exactly.
bool ScatteredAddress::use_own_index(Lanes& lanes, ArrayRef<GetElementPtrInst*> steps) {
  SmallVector<std::pair<Value*, uint64_t>> moving;
  for (const GetElementPtrInst* step : steps)
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index)
      if (!lanes.shape(index.getOperand()).is_uniform())
        moving.emplace_back(index.getOperand(), index.getSequentialElementStride(step->getDataLayout()));
  if (moving.size() != 1) return false;
  const auto [index, scale] = moving[0];
  auto* extension = dyn_cast<CastInst>(index);
  if (!isa<SExtInst, ZExtInst>(index) || extension->getSrcTy()->getIntegerBitWidth() > 32 || !isPowerOf2_64(scale) ||
      scale > 8)
    return false;

  for (const GetElementPtrInst* step : reverse(steps)) {
    const auto fixed = map_to_vector(
        step->indices(), [&](Value* part) { return part == extension ? builder_.getInt64(0) : lanes.scalar(part); });
    base_ = builder_.CreateGEP(step->getSourceElementType(), base_, fixed);
  }
  scale_ = static_cast<int64_t>(scale);
  parts_ = builder_.CreateIntCast(lanes.vector(extension->getOperand(0)), lanes.wide_type(builder_.getInt32Ty()),
                                  isa<SExtInst>(index));
  if (isa<ZExtInst>(index) && extension->getSrcTy()->isIntegerTy(32) && !extension->hasNonNeg()) {
    constexpr uint64_t kSignBit = uint64_t{1} << 31;
    parts_ = builder_.CreateXor(parts_, kSignBit);
    base_ = builder_.CreatePtrAdd(base_, builder_.getInt64(kSignBit * scale));
  }
  return true;
}

void ScatteredAddress::for_each_pointer(Lanes& lanes, Mask mask, function_ref<void(uint64_t, Value*)> visit) const {
  Value* parts = parts_;
  if (mask)
    parts = lanes.blend(mask, parts,
                        lanes.splat(builder_.CreateExtractElement(parts, lanes.lowest_lane(lanes.as_bits(mask)))));
  builder_.CreateStore(parts, lanes.buffer(0));
  for (uint64_t lane = 0; lane < lanes.gangs.width; ++lane) {
    // Volatile, or LLVM would extract it from the vector, which is slower.
    Value* place = builder_.CreateConstInBoundsGEP1_64(part_type(), lanes.buffer(0), lane);
    visit(lane, resolve(builder_.CreateLoad(part_type(), place, /*isVolatile=*/true)));
  }
}

Value* ScatteredAddress::resolve(Value* part) const {
  if (!base_) return part;
  return builder_.CreateGEP(builder_.getIntNTy(8 * scale_), base_,
                            builder_.CreateSExt(part, part->getType()->getWithNewBitWidth(64)));
}

void narrow_chosen_indices(Function& function) {
  using namespace PatternMatch;
  for (Instruction& choice : make_early_inc_range(instructions(function))) {
    Value* index = nullptr;
    const APInt* constant = nullptr;
    if (!choice.getType()->isVectorTy() || !match(&choice, m_c_Select(m_SExt(m_Value(index)), m_APInt(constant))) ||
        !constant->isSignedIntN(index->getType()->getScalarSizeInBits()) ||
        !all_of(choice.users(), IsaPred<GetElementPtrInst>))
      continue;
    IRBuilder<> builder(&choice);
    const auto narrow = [&](unsigned side) {
      return isa<Constant>(choice.getOperand(side)) ? builder.CreateTrunc(choice.getOperand(side), index->getType())
                                                    : index;
    };
    choice.replaceAllUsesWith(
        builder.CreateSExt(builder.CreateSelect(choice.getOperand(0), narrow(1), narrow(2)), choice.getType()));
    choice.eraseFromParent();
  }
}

}  // namespace sateen::cpu
