#include "compiler/cpu/simd/slope.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sateen::cpu {

Value* Slopes::of(Value* value) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || (loop_ && !loop_->contains(instruction))) return builder_.getInt64(0);
  if (const auto [known, is_new] = slopes_.try_emplace(value); !is_new) return known->second;
  const Type* type = value->getType();
  const bool is_index = type->isPointerTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
  Value* slope = is_index ? compute(*instruction) : nullptr;
  return slopes_[value] = slope;
}

Value* Slopes::start(Value* value) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop_->contains(instruction)) return value;
  if (const auto* phi = dyn_cast<PHINode>(value)) return phi->getIncomingValueForBlock(loop_->getLoopPreheader());
  if (Value* known = starts_.lookup(value)) return known;
  Instruction* copy = instruction->clone();
  for (Use& operand : copy->operands()) operand.set(start(operand));
  copy->dropPoisonGeneratingFlags();
  return starts_[value] = builder_.Insert(copy);
}

/// As an i64, if it does not move.
Value* Slopes::fixed(Value* value) {
  if (exact_ ? !loop_->isLoopInvariant(value) : !is_zero(of(value))) return nullptr;
  return builder_.CreateSExt(value, builder_.getInt64Ty());
}

Value* Slopes::sum(Value* first, Value* second) {
  if (!first || !second) return nullptr;
  if (is_zero(first)) return second;
  return is_zero(second) ? first : builder_.CreateAdd(first, second);
}

Value* Slopes::of_product(Value* moving, Value* factor) {
  Value *slope = of(moving), *scale = slope ? fixed(factor) : nullptr;
  if (!scale) return nullptr;
  return is_zero(slope) ? slope : builder_.CreateMul(slope, scale);
}

Value* Slopes::of_offset(GetElementPtrInst& address, function_ref<Value*(Value*)> of_index) {
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (!address.collectOffset(address.getDataLayout(), 64, terms, constant)) return nullptr;
  Value* total = builder_.getInt64(0);
  for (const auto& [index, scale] : terms) {
    Value* slope = of_index(index);
    total = sum(total, slope ? builder_.CreateMul(slope, builder_.getInt(scale)) : nullptr);
  }
  Value* step = of_index(builder_.getInt(constant));
  return sum(total, step);
}

Value* Slopes::of_phi(PHINode& phi) {
  const Loop* own = loops_.getLoopFor(phi.getParent());
  if (!own || own->getHeader() != phi.getParent() || !own->isLoopSimplifyForm()) return nullptr;
  if (own != loop_) return exact_ ? nullptr : of(phi.getIncomingValueForBlock(own->getLoopPreheader()));
  auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(own->getLoopLatch()));
  if (!next || !is_contained(next->operands(), &phi)) return nullptr;
  const auto invariant = [&](Value* step) { return own->isLoopInvariant(step) ? fixed(step) : nullptr; };
  if (auto* address = dyn_cast<GetElementPtrInst>(next)) return of_offset(*address, invariant);
  return next->getOpcode() == Instruction::Add ? invariant(next->getOperand(next->getOperand(0) == &phi)) : nullptr;
}

Value* Slopes::compute(Instruction& instruction) {
  const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
  switch (instruction.getOpcode()) {
    case Instruction::PHI:
      return of_phi(cast<PHINode>(instruction));
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc:
    case Instruction::Freeze:
      return operand(0);
    case Instruction::Add: {
      Value* first = operand(0);
      return sum(first, operand(1));
    }
    case Instruction::Sub: {
      Value *first = operand(0), *second = operand(1);
      return sum(first, second ? builder_.CreateNeg(second) : nullptr);
    }
    case Instruction::Mul:
      if (Value* slope = of_product(instruction.getOperand(0), instruction.getOperand(1))) return slope;
      return of_product(instruction.getOperand(1), instruction.getOperand(0));
    case Instruction::Shl:
      if (const auto* count = dyn_cast<ConstantInt>(instruction.getOperand(1)); count && !count->uge(32))
        return of_product(instruction.getOperand(0), builder_.getInt64(uint64_t{1} << count->getZExtValue()));
      break;
    case Instruction::GetElementPtr: {
      Value* base = operand(0);
      return sum(base, of_offset(cast<GetElementPtrInst>(instruction), [&](Value* index) { return of(index); }));
    }
    default:
      break;
  }
  if (exact_) return nullptr;
  if (!loop_ && builtin_of(&instruction) == index_)
    return builder_.getInt64(literal_argument(cast<CallInst>(instruction)) == axis_);
  if (isa<SelectInst, MinMaxIntrinsic>(instruction)) {
    const unsigned first = isa<SelectInst>(instruction);
    return is_zero(operand(first)) ? operand(first + 1) : operand(first);
  }
  if (all_of(instruction.operands(), [&](Value* source) { return is_zero(of(source)); })) return builder_.getInt64(0);
  const bool wraps_round = instruction.getOpcode() == Instruction::URem || instruction.getOpcode() == Instruction::SRem;
  return wraps_round && is_zero(operand(1)) ? operand(0) : nullptr;
}

}  // namespace sateen::cpu
