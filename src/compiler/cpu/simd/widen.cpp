#include "compiler/cpu/simd/widen.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/abi.h"
#include "compiler/cpu/maths.h"
#include "compiler/cpu/simd/atomics.h"
#include "compiler/cpu/simd/collectives.h"
#include "compiler/cpu/simd/division.h"
#include "compiler/cpu/simd/memory_access.h"
#include "compiler/cpu/simd/prefetch.h"
#include "compiler/cpu/simd/rows.h"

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
      if (call->getIntrinsicID() == Intrinsic::prefetch) return emit_prefetch(lanes_, *call), Parts{};
      if (builtin == Builtin::kReadRows || builtin == Builtin::kWriteRows)
        return emit_row_copy(lanes_, *call, mask_), Parts{};
      if (builtin == Builtin::kAll) return {{holds_in_all(call->getArgOperand(0))}};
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
    if (shape.is_exact()) return parts;
    lanes_.report.add(instruction_, Remark::kVectorized);
    parts.vector = on_vectors();
    return parts;
  }

 private:
  Value* on_segment(unsigned segment) {
    return emit_copy(lanes_, instruction_, map_to_vector(instruction_.operands(), [&](Value* operand) {
                       return lanes_.scalar(operand, segment);
                     }));
  }

  /// It may be false for the sake of a segment that is idle.
  Value* holds_in_all(Value* condition) {
    if (!lanes_.shape(condition).is_flat())
      return builder_.CreateNot(
          lanes_.any(lanes_.both(mask_, builder_.CreateNot(builder_.CreateFreeze(lanes_.vector(condition))))));
    Value* all = builder_.getTrue();
    for (unsigned segment = 0; segment < lanes_.gangs.segments(); ++segment)
      all = builder_.CreateAnd(builder_.CreateFreeze(lanes_.scalar(condition, segment)), all);
    return all;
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
    if (instruction_.isIntDivRem()) return emit_division(lanes_, cast<BinaryOperator>(instruction_), mask_);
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
    lanes_.report.add(call, Remark::kCallByLane);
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
