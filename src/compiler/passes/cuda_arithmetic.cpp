// LLVM makes an over-wide shift poison, and lets each code generator fuse a multiply and an add where it likes. CUDA
// programs count on `1u << lane_count` being 0 for 32 lanes, and two executors can be compared only if they round
// alike.
//
//   shl x, n                       ->  select (n <u 32), (shl x, n), 0        one PTX instruction again on NVIDIA
//   llvm.fptoui.sat.i8(x)          ->  trunc (llvm.fptoui.sat.i32(x))
//   fadd contract (fmul a, b), c   ->  llvm.fmuladd(a, b, c)
//
// This runs on unoptimised IR, where a product has a single use only within its own expression.
#include "compiler/passes/cuda_arithmetic.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace sateen {
namespace {

Instruction* fusable_product(Value* value) {
  auto* product = dyn_cast<Instruction>(value);
  const bool fusable = product && product->getOpcode() == Instruction::FMul && product->hasAllowContract();
  return fusable && product->hasOneUse() ? product : nullptr;
}

void fuse(Instruction& sum) {
  const unsigned side = fusable_product(sum.getOperand(0)) ? 0 : 1;
  Instruction* product = fusable_product(sum.getOperand(side));
  if (!product) return;
  IRBuilder<> builder(&sum);
  Value* factor = product->getOperand(0);
  Value* addend = sum.getOperand(1 - side);
  if (sum.getOpcode() == Instruction::FSub) {
    Value*& subtracted = side == 0 ? addend : factor;
    subtracted = builder.CreateFNeg(subtracted);
  }
  sum.replaceAllUsesWith(
      builder.CreateIntrinsic(Intrinsic::fmuladd, sum.getType(), {factor, product->getOperand(1), addend}));
  sum.eraseFromParent();
  product->eraseFromParent();
}

}  // namespace

void clamp_shifts(Function& function) {
  for (Instruction& shift : make_early_inc_range(instructions(function))) {
    if (!shift.isShift()) continue;
    Value* count = shift.getOperand(1);
    Type* type = shift.getType();
    const unsigned width = type->getScalarSizeInBits();
    if (auto* constant = dyn_cast<ConstantInt>(count); constant && constant->getValue().ult(width)) continue;
    IRBuilder<> builder(&shift);
    if (shift.getOpcode() == Instruction::AShr) {
      shift.setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, count, ConstantInt::get(type, width - 1)));
      continue;
    }
    Value* narrow = builder.CreateICmpULT(count, ConstantInt::get(type, width));
    shift.replaceAllUsesWith(builder.CreateSelect(narrow, builder.Insert(shift.clone()), Constant::getNullValue(type)));
    shift.eraseFromParent();
  }
}

void wrap_narrow_conversions(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, call->getIntrinsicID()) ||
        call->getType()->getScalarSizeInBits() >= 32)
      continue;
    IRBuilder<> builder(call);
    Value* real = call->getArgOperand(0);
    Value* word = builder.CreateIntrinsic(call->getIntrinsicID(),
                                          {call->getType()->getWithNewBitWidth(32), real->getType()}, real);
    call->replaceAllUsesWith(builder.CreateTrunc(word, call->getType()));
    call->eraseFromParent();
  }
}

void expand_wide_conversions(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const bool is_signed = call && call->getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!call || (!is_signed && call->getIntrinsicID() != Intrinsic::fptoui_sat) || !call->getType()->isIntegerTy(128))
      continue;
    IRBuilder<> builder(call);
    Value* real = builder.CreateFPExt(call->getArgOperand(0), builder.getDoubleTy());
    const auto number = [&](double value) { return ConstantFP::get(real->getType(), value); };
    Value* result = builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, real, call->getType());
    const auto unless = [&](Value* condition, const APInt& instead) {
      result = builder.CreateSelect(condition, builder.getInt(instead), result);
    };
    unless(builder.CreateFCmpOGE(real, number(is_signed ? 0x1p127 : 0x1p128)),
           is_signed ? APInt::getSignedMaxValue(128) : APInt::getMaxValue(128));
    if (is_signed) unless(builder.CreateFCmpOLT(real, number(-0x1p127)), APInt::getSignedMinValue(128));
    unless(is_signed ? builder.CreateFCmpUNO(real, real) : builder.CreateFCmpULT(real, number(0)), APInt::getZero(128));
    call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
}

void settle_contraction(Function& function) {
  const auto is_sum = [](const Instruction& instruction) {
    return instruction.getOpcode() == Instruction::FAdd || instruction.getOpcode() == Instruction::FSub;
  };
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (is_sum(instruction) && instruction.hasAllowContract()) fuse(instruction);
  for (Instruction& instruction : instructions(function)) {
    if (!isa<FPMathOperator>(instruction) || !instruction.hasAllowContract()) continue;
    instruction.setHasAllowContract(false);
    if (is_sum(instruction) || instruction.getOpcode() == Instruction::FMul)
      instruction.setMetadata(kMayFuse, MDNode::get(function.getContext(), {}));
  }
}

}  // namespace sateen
