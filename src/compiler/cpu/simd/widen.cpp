#include "compiler/cpu/simd/widen.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/abi.h"
#include "compiler/cpu/maths.h"
#include "compiler/cpu/simd/atomics.h"
#include "compiler/cpu/simd/collectives.h"
#include "compiler/cpu/simd/memory_access.h"

using namespace llvm;
using sateen::cpu_abi::Thread;

namespace sateen::cpu {
namespace {

class Widener {
 public:
  Widener(Lanes& lanes, Instruction& instruction, Mask mask, const Surroundings& surroundings)
      : lanes_(lanes), builder_(lanes.builder), instruction_(instruction), mask_(mask), surroundings_(surroundings) {}

  Parts emit() {
    if (auto* load = dyn_cast<LoadInst>(&instruction_)) return emit_load(lanes_, *load, mask_);
    if (auto* store = dyn_cast<StoreInst>(&instruction_)) return emit_store(lanes_, *store, mask_), Parts{};
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction_))
      return {.vector = emit_atomic(lanes_, instruction_, mask_)};
    if (auto* call = dyn_cast<CallInst>(&instruction_)) {
      const Builtin builtin = builtin_of(call);
      if (calls_scalar_code(*call)) return {.vector = call_by_lane(*call)};
      if (call->getIntrinsicID() == Intrinsic::prefetch) return prefetch_next_gang(), Parts{};
      if (builtin == Builtin::kWarp) return emit_collective(lanes_, *call, mask_);
      if (builtin == Builtin::kSleef || builtin == Builtin::kRsqrtEstimate) return maths(*call);
      if (builtin != Builtin::kNone) return surroundings_.emit_marker(*call, mask_);
    }
    const Shape shape = lanes_.shape(&instruction_);
    const bool same_effect = isa<MemIntrinsic>(instruction_) && all_of(instruction_.operands(), [&](Value* operand) {
                               return lanes_.shape(operand).is_uniform();
                             });
    if (shape.is_uniform() || same_effect) return {{on_segment(0)}};
    Parts parts;
    for (unsigned segment = 0; segment < lanes_.gangs.segments() && !shape.is_varying(); ++segment)
      parts.scalars.push_back(on_segment(segment));
    if (!shape.is_exact()) parts.vector = on_vectors();
    return parts;
  }

 private:
  Value* on_segment(unsigned segment) {
    return emit_copy(lanes_, instruction_, map_to_vector(instruction_.operands(), [&](Value* operand) {
                       return lanes_.scalar(operand, segment);
                     }));
  }

  /// Only a short strided run is worth it.
  void prefetch_next_gang() {
    constexpr int64_t kCacheLine = 64, kLongestStride = 16;
    const int64_t stride = lanes_.shape(instruction_.getOperand(0)).stride, run = stride * lanes_.gangs.width;
    if (stride <= 0 || stride > kLongestStride) return;
    for (int64_t offset = run; offset < 2 * run; offset += kCacheLine) {
      auto operands = map_to_vector(instruction_.operands(), [&](Value* source) { return lanes_.scalar(source); });
      operands[0] = builder_.CreatePtrAdd(operands[0], builder_.getInt64(offset));
      emit_copy(lanes_, instruction_, operands);
    }
  }

  Value* operand(unsigned index) { return lanes_.vector(instruction_.getOperand(index)); }

  Value* on_vectors() {
    const auto is_vector = [](const Value* value) { return value->getType()->isVectorTy(); };
    if (auto* select = dyn_cast<SelectInst>(&instruction_); select && !is_vector(select->getCondition()))
      return lanes_.blend(lanes_.lane_input(select->getCondition()), operand(1), operand(2));
    if (auto* member = dyn_cast<ExtractValueInst>(&instruction_))
      return builder_.CreateExtractValue(operand(0), member->getIndices());
    if (auto* member = dyn_cast<InsertValueInst>(&instruction_))
      return builder_.CreateInsertValue(operand(0), operand(1), member->getIndices());
    if (isa<FreezeInst>(instruction_)) return builder_.CreateFreeze(operand(0));
    if (isa<ExtractElementInst, InsertElementInst>(instruction_)) {
      const auto* place = dyn_cast<ConstantInt>(instruction_.getOperand(instruction_.getNumOperands() - 1));
      if (place && isa<ExtractElementInst>(instruction_))
        return builder_.CreateExtractValue(operand(0), place->getZExtValue());
      if (place) return builder_.CreateInsertValue(operand(0), operand(1), place->getZExtValue());
    }
    if (is_vector(&instruction_) || any_of(instruction_.operands(), is_vector)) return by_lane();
    if (instruction_.isIntDivRem()) return divide();
    if (auto* call = dyn_cast<CallInst>(&instruction_)) return intrinsic(*call);

    SmallVector<Value*> operands;
    for (Value* source : instruction_.operands())
      operands.push_back(isa<GetElementPtrInst>(instruction_) ? lanes_.lane_input(source) : lanes_.vector(source));
    if (none_of(operands, is_vector)) operands[0] = lanes_.splat(operands[0]);
    Value* wide = emit_copy(lanes_, instruction_, operands);
    wide->mutateType(lanes_.wide_type(instruction_.getType()));
    return wide;
  }

  /// What is safe to speculate may run under an empty mask, which a loop over the active lanes cannot.
  Value* by_lane() {
    return emit_by_lane(lanes_, instruction_,
                        instruction_.mayHaveSideEffects() || instruction_.isIntDivRem() ? mask_ : nullptr);
  }

  Value* intrinsic(CallInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    if (!isTriviallyVectorizable(id) && !isa<WithOverflowInst>(call)) return by_lane();
    SmallVector<Value*> arguments;
    for (const Use& argument : call.args()) {
      const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr);
      if (stays_scalar && !lanes_.shape(argument).is_uniform()) return by_lane();
      arguments.push_back(stays_scalar ? lanes_.scalar(argument) : lanes_.vector(argument));
    }
    CallInst* wide = builder_.CreateIntrinsic(lanes_.wide_type(call.getType()), id, arguments);
    wide->copyIRFlags(&call);
    return wide;
  }

  /// No vector unit divides integers, but a quotient of 32-bit numbers truncates to the right answer in double.
  Value* divide() {
    const auto opcode = cast<BinaryOperator>(instruction_).getOpcode();
    const auto* literal = dyn_cast<ConstantInt>(instruction_.getOperand(1));
    if (literal && !literal->isZero() && !literal->isMinusOne())
      return builder_.CreateBinOp(opcode, operand(0), operand(1));
    const unsigned bits = instruction_.getType()->getIntegerBitWidth();
    if (bits > 32) return divide_long();
    return divide_in_reals(operand(0), operand(1), opcode == Instruction::SDiv || opcode == Instruction::SRem);
  }

  Value* divide_in_reals(Value* dividend, Value* divisor, bool is_signed) {
    Type* real = lanes_.wide_type(dividend->getType()->getScalarSizeInBits() <= 16 ? builder_.getFloatTy()
                                                                                   : builder_.getDoubleTy());
    const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
    Value* ratio =
        builder_.CreateFDiv(builder_.CreateCast(to_real, dividend, real), builder_.CreateCast(to_real, divisor, real));
    Value* quotient =
        builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio, dividend->getType());
    if (instruction_.getOpcode() == Instruction::SDiv || instruction_.getOpcode() == Instruction::UDiv) return quotient;
    return builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor));
  }

  /// Most 64-bit divisions are of indices that fit in 31 bits.
  Value* divide_long() {
    Value *dividend = operand(0), *divisor = operand(1);
    Value* is_large = builder_.CreateIsNotNull(builder_.CreateLShr(builder_.CreateOr(dividend, divisor), 31));
    BasicBlock *large = lanes_.new_block(), *small = lanes_.new_block(), *after = lanes_.new_block();
    builder_.CreateCondBr(lanes_.any(lanes_.both(mask_, builder_.CreateFreeze(is_large))), large, small);
    builder_.SetInsertPoint(after);
    PHINode* result = builder_.CreatePHI(dividend->getType(), 2);
    const auto finish = [&](Value* value) { result->addIncoming(value, builder_.CreateBr(after)->getParent()); };
    builder_.SetInsertPoint(large);
    finish(by_lane());
    builder_.SetInsertPoint(small);
    Type* words = lanes_.wide_type(builder_.getInt32Ty());
    finish(builder_.CreateZExt(
        divide_in_reals(builder_.CreateTrunc(dividend, words), builder_.CreateTrunc(divisor, words), true),
        result->getType()));
    builder_.SetInsertPoint(after);
    return result;
  }

  Parts maths(CallInst& call) {
    const bool uniform = lanes_.shape(&call).is_uniform();
    const auto arguments = map_to_vector(call.args(), [&](Value* argument) {
      if (uniform) return lanes_.scalar(argument);
      Value* wide = lanes_.vector(argument);
      // One wild value in an idle lane would send the whole vector down SLEEF's slow path.
      return builtin_of(&call) == Builtin::kSleef ? lanes_.blend(mask_, wide, ConstantFP::get(wide->getType(), 1))
                                                  : wide;
    });
    Value* result = emit_maths(builder_, call, arguments, lanes_.target);
    return uniform ? Parts{{result}} : Parts{.vector = result};
  }

  Value* call_by_lane(CallInst& call) {
    Value* thread = call_service(builder_, offsetof(cpu_abi::Services, thread), builder_.getPtrTy());
    builder_.CreateStore(surroundings_.block, thread);
    static_assert(offsetof(Thread, block) == 0 &&
                  offsetof(Thread, lane) == offsetof(Thread, thread_idx) + sizeof(cpu_abi::Triple));
    const auto inputs = map_to_vector(call.operands(), [&](Value* source) { return lanes_.lane_input(source); });
    const auto types = map_to_vector(call.operands(), [](Value* source) { return source->getType(); });
    return lanes_.for_each_lane(mask_, inputs, types, call.getType(), [&](ArrayRef<Value*> operands) {
      for (const auto [index, coordinate] : enumerate(operands.drop_front(call.arg_size()).drop_back()))
        builder_.CreateStore(coordinate, builder_.CreatePtrAdd(thread, builder_.getInt64(offsetof(Thread, thread_idx) +
                                                                                         index * sizeof(uint32_t))));
      CallInst* copy =
          builder_.CreateCall(call.getFunctionType(), operands.back(), operands.take_front(call.arg_size()));
      copy->setCallingConv(call.getCallingConv());
      copy->setAttributes(call.getAttributes().removeFnAttributes(call.getContext()));
      return copy;
    });
  }

  Lanes& lanes_;
  IRBuilder<>& builder_;
  Instruction& instruction_;
  Mask mask_;
  const Surroundings& surroundings_;
};

}  // namespace

Value* emit_copy(Lanes& lanes, const Instruction& instruction, ArrayRef<Value*> operands) {
  Instruction* copy = instruction.clone();
  for (auto [use, operand] : zip_equal(copy->operands(), operands)) use.set(operand);
  copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
  if (!lanes.shape(&instruction).is_uniform() && !isa<FPMathOperator>(copy)) copy->dropPoisonGeneratingFlags();
  return lanes.builder.Insert(copy);
}

Value* emit_by_lane(Lanes& lanes, Instruction& instruction, Mask mask) {
  const auto inputs = map_to_vector(instruction.operands(), [&](Value* operand) { return lanes.lane_input(operand); });
  const auto types = map_to_vector(instruction.operands(), [](Value* operand) { return operand->getType(); });
  return lanes.for_each_lane(mask, inputs, types, instruction.use_empty() ? nullptr : instruction.getType(),
                             [&](ArrayRef<Value*> operands) { return emit_copy(lanes, instruction, operands); });
}

void widen(Lanes& lanes, Instruction& instruction, Mask mask, const Surroundings& surroundings) {
  lanes.builder.SetCurrentDebugLocation(instruction.getDebugLoc());
  const Parts parts = Widener(lanes, instruction, mask, surroundings).emit();
  if (!instruction.use_empty()) lanes.define(&instruction, parts);
}

}  // namespace sateen::cpu
