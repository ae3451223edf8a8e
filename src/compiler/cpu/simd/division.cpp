// A quotient of 32-bit numbers truncates to the right answer in double. So does the product with a reciprocal that is
// made 2^-40 too large: that lifts a whole quotient clear of rounding, and any other is 2^-32 or more below the next.
#include "compiler/cpu/simd/division.h"

#include "compiler/cpu/simd/widen.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

constexpr double kLiftedOne = 1 + 0x1p-40;

bool is_signed(const BinaryOperator& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

/// `by_reciprocal` suits a divisor that serves many dividends. A scalar one may go with a vector of them.
Value* divide_in_reals(IRBuilder<>& builder, const BinaryOperator& division, Value* dividend, Value* divisor,
                       bool as_signed, bool by_reciprocal) {
  Type* type = dividend->getType();
  Type* real = type->getScalarSizeInBits() <= 16 && !by_reciprocal ? builder.getFloatTy() : builder.getDoubleTy();
  const auto to_real = [&](Value* value) {
    return builder.CreateCast(as_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                              value->getType()->getWithNewType(real));
  };
  const auto spread = [&](Value* value) {
    const bool differs = value->getType()->isVectorTy() != type->isVectorTy();
    return differs ? builder.CreateVectorSplat(cast<VectorType>(type)->getElementCount(), value) : value;
  };
  Value *above = to_real(dividend), *below = to_real(divisor);
  Value* ratio = by_reciprocal
                     ? builder.CreateFMul(above, spread(builder.CreateFDiv(ConstantFP::get(real, kLiftedOne), below)))
                     : builder.CreateFDiv(above, below);
  Value* quotient = builder.CreateCast(as_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio, type);
  if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv) return quotient;
  return builder.CreateSub(dividend, builder.CreateMul(quotient, spread(divisor)));
}

/// Most 64-bit divisions are of indices that fit in 31 bits.
Value* divide_long(Lanes& lanes, BinaryOperator& division, Mask mask) {
  IRBuilder<>& builder = lanes.builder;
  Value *dividend = lanes.vector(division.getOperand(0)), *divisor = lanes.lane_input(division.getOperand(1));
  Value* is_large =
      builder.CreateIsNotNull(builder.CreateLShr(builder.CreateOr(dividend, lanes.vector(division.getOperand(1))), 31));
  const auto narrow = [&](Value* value) {
    return builder.CreateTrunc(value, value->getType()->getWithNewBitWidth(32));
  };
  Value* result = lanes.new_variable(dividend->getType());
  lanes.emit_if(
      lanes.any(lanes.both(mask, builder.CreateFreeze(is_large))),
      [&] { builder.CreateStore(emit_by_lane(lanes, division, mask), result); },
      [&] {
        Value* words = divide_in_reals(builder, division, narrow(dividend), narrow(divisor), true,
                                       !divisor->getType()->isVectorTy());
        builder.CreateStore(builder.CreateZExt(words, dividend->getType()), result);
      });
  return builder.CreateLoad(dividend->getType(), result);
}

}  // namespace

Value* emit_division(Lanes& lanes, BinaryOperator& division, Mask mask) {
  Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
  const auto* literal = dyn_cast<ConstantInt>(divisor);
  if (literal && !literal->isZero() && !literal->isMinusOne())
    return lanes.builder.CreateBinOp(division.getOpcode(), lanes.vector(dividend), lanes.vector(divisor));
  if (division.getType()->getIntegerBitWidth() > 32) return divide_long(lanes, division, mask);
  return divide_in_reals(lanes.builder, division, lanes.vector(dividend), lanes.lane_input(divisor),
                         is_signed(division), lanes.shape(divisor).is_uniform());
}

void multiply_instead(BinaryOperator& division) {
  if (!division.getType()->isIntegerTy() || division.getType()->getIntegerBitWidth() > 32) return;
  IRBuilder<> builder(&division);
  replace_instruction(&division, divide_in_reals(builder, division, division.getOperand(0), division.getOperand(1),
                                                 is_signed(division), true));
}

}  // namespace sateen::cpu
