// A locked instruction costs some twenty cycles, and far more when workers contend. Two facts avoid most of them:
// shared memory belongs to one OS thread, and lanes that update one address can combine their operands first.
#include "compiler/cpu/simd/atomics.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/cpu/simd/address.h"
#include "compiler/cpu/simd/collectives.h"
#include "compiler/cpu/simd/private_memory.h"
#include "compiler/cpu/simd/widen.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

/// One lane's update. `operands` stand for the instruction's own.
Value* update_once(Lanes& lanes, Instruction& update, ArrayRef<Value*> operands) {
  if (!update.hasMetadata(kOwnedAccess)) return emit_copy(lanes, update, operands);
  IRBuilder<>& builder = lanes.builder;
  Value* old = builder.CreateLoad(operands[1]->getType(), operands[0]);
  if (const auto* modify = dyn_cast<AtomicRMWInst>(&update)) {
    builder.CreateStore(buildAtomicRMWValue(modify->getOperation(), builder, old, operands[1]), operands[0]);
    return old;
  }
  Value* equal = builder.CreateICmpEQ(old, operands[1]);
  builder.CreateStore(builder.CreateSelect(equal, operands[2], old), operands[0]);
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(update.getType()), old, 0), equal, 1);
}

std::optional<Intrinsic::ID> combining_reduction(AtomicRMWInst::BinOp operation) {
  constexpr std::pair<AtomicRMWInst::BinOp, Intrinsic::ID> kReductions[] = {
      {AtomicRMWInst::Add, Intrinsic::vector_reduce_add},   {AtomicRMWInst::Sub, Intrinsic::vector_reduce_add},
      {AtomicRMWInst::And, Intrinsic::vector_reduce_and},   {AtomicRMWInst::Or, Intrinsic::vector_reduce_or},
      {AtomicRMWInst::Xor, Intrinsic::vector_reduce_xor},   {AtomicRMWInst::Max, Intrinsic::vector_reduce_smax},
      {AtomicRMWInst::Min, Intrinsic::vector_reduce_smin},  {AtomicRMWInst::UMax, Intrinsic::vector_reduce_umax},
      {AtomicRMWInst::UMin, Intrinsic::vector_reduce_umin}, {AtomicRMWInst::FAdd, Intrinsic::vector_reduce_fadd}};
  for (const auto& [candidate, reduction] : kReductions)
    if (candidate == operation) return reduction;
  return std::nullopt;
}

/// Hands out tickets: one update for the total, and to each lane the sum of the lanes before it.
Value* add_with_results(Lanes& lanes, AtomicRMWInst& update, Mask mask) {
  IRBuilder<>& builder = lanes.builder;
  Type* type = update.getType();
  Value* total = lanes.new_variable(type);
  builder.CreateStore(Constant::getNullValue(type), total);
  Value* before =
      lanes.for_each_lane(mask, {lanes.lane_input(update.getValOperand())}, {type}, type, [&](ArrayRef<Value*> own) {
        Value* sum = builder.CreateLoad(type, total);
        builder.CreateStore(builder.CreateAdd(sum, own[0]), total);
        return sum;
      });
  Value* old = update_once(lanes, update, {lanes.scalar(update.getPointerOperand()), builder.CreateLoad(type, total)});
  return builder.CreateAdd(lanes.splat(old), before);
}

}  // namespace

Value* emit_atomic(Lanes& lanes, Instruction& update, Mask mask) {
  Value* pointer = update.getOperand(0);
  auto* modify = dyn_cast<AtomicRMWInst>(&update);
  if (modify && lanes.shape(pointer).is_uniform() && !update.getType()->isVectorTy() &&
      !update.getType()->is16bitFPTy()) {
    if (const auto reduction = combining_reduction(modify->getOperation()); reduction && update.use_empty()) {
      update_once(
          lanes, update,
          {lanes.scalar(pointer), reduce_lanes(lanes, *reduction, lanes.vector(modify->getValOperand()), mask)});
      return nullptr;
    }
    if (modify->getOperation() == AtomicRMWInst::Add) return add_with_results(lanes, *modify, mask);
  }
  lanes.report.add(update, Remark::kAtomicByLane);
  const bool owned = update.hasMetadata(kOwnedAccess);
  const ScatteredAddress address(lanes, pointer, owned, mask);
  SmallVector<Value*> inputs{address.parts()};
  SmallVector<Type*> types{address.part_type()};
  for (Value* operand : drop_begin(update.operands())) {
    inputs.push_back(lanes.lane_input(operand));
    types.push_back(operand->getType());
  }
  const auto one_lane = [&](ArrayRef<Value*> own) {
    SmallVector<Value*> operands(own);
    operands[0] = address.resolve(own[0]);
    return update_once(lanes, update, operands);
  };
  return lanes.for_each_lane(mask, inputs, types, update.use_empty() ? nullptr : update.getType(), one_lane,
                             owned ? kLaneUnroll : 1);
}

}  // namespace sateen::cpu
