// x86 has no conversion that saturates, and LLVM's stand-in takes the lanes one at a time, at seven instructions each.
// Here the plain conversion is made of the whole vector, and comparisons replace the lanes that were out of range.
#include "compiler/cpu/simd/conversions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

using namespace llvm;

namespace sateen::cpu {

void expand_conversions(Function& function, const Target& target) {
  if (target.isa() == VectorIsa::kNeon) return;
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const bool is_signed = call && call->getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!call || (!is_signed && call->getIntrinsicID() != Intrinsic::fptoui_sat) || !call->getType()->isVectorTy())
      continue;
    IRBuilder<> builder(call);
    Type* type = call->getType();
    Value* real = builder.CreateFreeze(call->getArgOperand(0));
    const int bits = type->getScalarSizeInBits();
    const double limit = std::ldexp(1.0, bits - is_signed);
    const auto number = [&](double value) { return ConstantFP::get(real->getType(), value); };
    // NaN becomes 0, as do negative numbers if there is no sign.
    Value* is_kept = is_signed ? builder.CreateFCmpORD(real, real) : builder.CreateFCmpOGT(real, number(0));
    Value* held = builder.CreateSelect(is_kept, real, number(0));
    Value* result = builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, held, type);
    const auto unless = [&](Value* condition, const APInt& instead) {
      result = builder.CreateSelect(condition, ConstantInt::get(type, instead), result);
    };
    unless(builder.CreateFCmpOGE(real, number(limit)),
           is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits));
    if (is_signed) unless(builder.CreateFCmpOLE(real, number(-limit)), APInt::getSignedMinValue(bits));
    replace_instruction(call, result);
  }
}

}  // namespace sateen::cpu
