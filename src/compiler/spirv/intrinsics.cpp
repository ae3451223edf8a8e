// The SPIR-V back end turns many of LLVM's intrinsics into functions of its own making, or into instructions that
// devices do not take. Each becomes plain arithmetic here, or a function of OpenCL's whose result is exact.
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include <cmath>

#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

constexpr std::pair<Intrinsic::ID, const char*> kOpenClNames[] = {
    {Intrinsic::fabs, "fabs"},       {Intrinsic::copysign, "copysign"}, {Intrinsic::sqrt, "sqrt"},
    {Intrinsic::fma, "fma"},         {Intrinsic::fmuladd, "fma"},       {Intrinsic::floor, "floor"},
    {Intrinsic::ceil, "ceil"},       {Intrinsic::trunc, "trunc"},       {Intrinsic::round, "round"},
    {Intrinsic::rint, "rint"},       {Intrinsic::nearbyint, "rint"},    {Intrinsic::roundeven, "rint"},
    {Intrinsic::minnum, "fmin"},     {Intrinsic::maxnum, "fmax"},       {Intrinsic::minimumnum, "fmin"},
    {Intrinsic::maximumnum, "fmax"}, {Intrinsic::minimum, "fmin"},      {Intrinsic::maximum, "fmax"},
};

class Expander : IRBuilder<> {
 public:
  explicit Expander(IntrinsicInst& call)
      : IRBuilder<>(&call),
        call_(call),
        id_(call.getIntrinsicID()),
        x_(call.getArgOperand(0)),
        y_(call.arg_size() > 1 ? call.getArgOperand(1) : nullptr),
        type_(x_->getType()),
        width_(type_->getScalarSizeInBits()) {}

  /// Null for an intrinsic that is not known here.
  Value* expand() { return type_->isFloatingPointTy() ? on_floats() : on_integers(); }

 private:
  Value* number(uint64_t value) { return ConstantInt::get(type_, value); }
  Value* bits_of(Value* real) { return CreateBitCast(real, getIntNTy(width_)); }

  /// The wrapped result, and whether it overflowed.
  std::pair<Value*, Value*> checked(const BinaryOpIntrinsic& operation) {
    const Instruction::BinaryOps opcode = operation.getBinaryOp();
    const bool is_signed = operation.isSigned();
    Value* result = CreateBinOp(opcode, x_, y_);
    if (opcode == Instruction::Mul) {
      Type* wide = getIntNTy(2 * width_);
      return {result, CreateICmpNE(CreateMul(CreateIntCast(x_, wide, is_signed), CreateIntCast(y_, wide, is_signed)),
                                   CreateIntCast(result, wide, is_signed))};
    }
    if (!is_signed) return {result, opcode == Instruction::Add ? CreateICmpULT(result, x_) : CreateICmpULT(x_, y_)};
    Value* other = CreateXor(y_, opcode == Instruction::Add ? result : x_);
    return {result, CreateIsNeg(CreateAnd(CreateXor(x_, result), other))};
  }

  Value* saturated(const SaturatingInst& operation) {
    auto [result, overflows] = checked(operation);
    Value* limit = operation.getBinaryOp() == Instruction::Add ? Constant::getAllOnesValue(type_) : number(0);
    if (operation.isSigned()) limit = CreateXor(CreateAShr(x_, width_ - 1), APInt::getSignedMaxValue(width_));
    return CreateSelect(overflows, limit, result);
  }

  /// Reverses the order of groups of `unit` bits.
  Value* reversed(unsigned unit) {
    const unsigned width = PowerOf2Ceil(width_);
    Value* result = CreateZExt(x_, getIntNTy(width));
    for (; unit < width; unit *= 2) {
      const APInt low = APInt::getSplat(width, APInt::getLowBitsSet(2 * unit, unit));
      result = CreateOr(CreateShl(CreateAnd(result, low), unit), CreateAnd(CreateLShr(result, unit), low));
    }
    return CreateTrunc(CreateLShr(result, width - width_), type_);
  }

  Value* funnel_shift() {
    Value* count = CreateURem(call_.getArgOperand(2), number(width_));
    Value* rest = CreateSub(number(width_ - 1), count);
    if (id_ == Intrinsic::fshl) return CreateOr(CreateShl(x_, count), CreateLShr(CreateLShr(y_, 1), rest));
    return CreateOr(CreateShl(CreateShl(x_, 1), rest), CreateLShr(y_, count));
  }

  Value* on_integers() {
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&call_))
      return CreateSelect(CreateICmp(extreme->getPredicate(), x_, y_), x_, y_);
    if (const auto* operation = dyn_cast<SaturatingInst>(&call_)) return saturated(*operation);
    if (const auto* operation = dyn_cast<WithOverflowInst>(&call_)) {
      auto [result, overflows] = checked(*operation);
      return CreateInsertValue(CreateInsertValue(PoisonValue::get(call_.getType()), result, 0), overflows, 1);
    }
    if (const auto* order = dyn_cast<CmpIntrinsic>(&call_))
      return CreateSub(CreateZExt(CreateICmp(order->getGTPredicate(), x_, y_), call_.getType()),
                       CreateZExt(CreateICmp(order->getLTPredicate(), x_, y_), call_.getType()));
    switch (id_) {
      case Intrinsic::abs:
        return CreateSelect(CreateIsNeg(x_), CreateNeg(x_), x_);
      case Intrinsic::bswap:
        return reversed(8);
      case Intrinsic::bitreverse:
        return reversed(1);
      case Intrinsic::fshl:
      case Intrinsic::fshr:
        return funnel_shift();
      case Intrinsic::ptrmask:
        return CreatePtrAdd(x_, CreateNeg(CreateAnd(CreatePtrToInt(x_, y_->getType()), CreateNot(y_))));
      case Intrinsic::launder_invariant_group:
      case Intrinsic::strip_invariant_group:
        return x_;
      default:
        return nullptr;
    }
  }

  Value* is_of_class() {
    const fltSemantics& format = type_->getFltSemantics();
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
    const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
    const APInt zero = APInt::getZero(width_), sign = APInt::getSignMask(width_);
    const std::tuple<FPClassTest, FPClassTest, APInt, APInt> ranges[] = {
        {fcPosZero, fcNegZero, zero, zero + 1},       {fcPosSubnormal, fcNegSubnormal, zero + 1, normal},
        {fcPosNormal, fcNegNormal, normal, infinity}, {fcPosInf, fcNegInf, infinity, infinity + 1},
        {fcSNan, fcSNan, infinity + 1, quiet},        {fcQNan, fcQNan, quiet, sign}};
    const uint64_t wanted = cast<ConstantInt>(y_)->getZExtValue();
    Value* result = getFalse();
    for (const auto& [positive, negative, first, end] : ranges) {
      if ((wanted & (positive | negative)) == 0) continue;
      Value* bits = bits_of(x_);
      if (wanted & negative) bits = wanted & positive ? CreateAnd(bits, ~sign) : CreateXor(bits, sign);
      result = CreateOr(CreateICmpULT(CreateSub(bits, getInt(first)), getInt(end - first)), result);
    }
    return result;
  }

  Value* saturated_conversion(bool is_signed) {
    Type* integer = call_.getType();
    const unsigned width = integer->getIntegerBitWidth();
    Value* real = type_->is16bitFPTy() ? CreateFPExt(x_, getFloatTy()) : x_;
    const double end = std::ldexp(1.0, static_cast<int>(width) - is_signed);
    Value* above = CreateFCmpOGE(real, ConstantFP::get(real->getType(), end));
    Value* below = CreateFCmpOLE(real, ConstantFP::get(real->getType(), is_signed ? -end : 0));
    Value* result = CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, real, integer);
    result =
        CreateSelect(above, getInt(is_signed ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width)), result);
    result = CreateSelect(below, getInt(is_signed ? APInt::getSignedMinValue(width) : APInt::getZero(width)), result);
    return CreateSelect(CreateFCmpUNO(real, real), Constant::getNullValue(integer), result);
  }

  Value* power(int64_t exponent) {
    Value *one = ConstantFP::get(type_, 1), *result = one, *square = x_;
    for (uint64_t rest = std::abs(exponent); rest != 0; rest /= 2, square = CreateFMul(square, square))
      if (rest % 2 != 0) result = CreateFMul(result, square);
    return exponent < 0 ? CreateFDiv(one, result) : result;
  }

  Value* on_floats() {
    if (id_ == Intrinsic::is_fpclass) return is_of_class();
    if (id_ == Intrinsic::canonicalize || id_ == Intrinsic::arithmetic_fence) return x_;
    if (id_ == Intrinsic::fptosi_sat || id_ == Intrinsic::fptoui_sat)
      return saturated_conversion(id_ == Intrinsic::fptosi_sat);
    if (id_ == Intrinsic::powi && isa<ConstantInt>(y_)) return power(cast<ConstantInt>(y_)->getSExtValue());
    const auto* known = find_if(kOpenClNames, [&](const auto& entry) { return entry.first == id_; });
    if (known == std::end(kOpenClNames)) return nullptr;

    Type* wide = type_;
    if (type_->is16bitFPTy()) wide = call_.arg_size() == 3 ? getDoubleTy() : getFloatTy();
    SmallVector<Value*> arguments;
    for (Value* argument : call_.args()) arguments.push_back(CreateFPExt(argument, wide));
    Value* result =
        CreateFPTrunc(call_built_in(*this, std::string("__spirv_ocl_") + known->second, wide, arguments), type_);
    const bool least = id_ == Intrinsic::minimum || id_ == Intrinsic::minimumnum;
    if (!least && id_ != Intrinsic::maximum && id_ != Intrinsic::maximumnum) return result;
    // These put -0 below +0.
    Value* tie = least ? CreateOr(bits_of(x_), bits_of(y_)) : CreateAnd(bits_of(x_), bits_of(y_));
    result = CreateSelect(CreateFCmpOEQ(x_, y_), CreateBitCast(tie, type_), result);
    if (id_ == Intrinsic::minimumnum || id_ == Intrinsic::maximumnum) return result;
    return CreateSelect(CreateFCmpUNO(x_, y_), ConstantFP::getQNaN(type_), result);
  }

  IntrinsicInst& call_;
  const Intrinsic::ID id_;
  Value *const x_, *const y_;
  Type* const type_;
  const unsigned width_;
};

/// Copies or fills in the widest words that the alignment allows, with a loop if they are many.
void expand_block_operation(MemIntrinsic& operation) {
  constexpr uint64_t kMostUnrolled = 32;
  auto* copy = dyn_cast<MemTransferInst>(&operation);
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  uint64_t unit = MinAlign(length ? length->getZExtValue() : 1, 8);
  unit = MinAlign(unit, operation.getDestAlign().valueOrOne().value());
  if (copy) unit = MinAlign(unit, copy->getSourceAlign().valueOrOne().value());

  IRBuilder<> builder(&operation);
  Type* type = builder.getIntNTy(8 * unit);
  const auto read = [&](Value* index) -> Value* {
    if (copy)
      return builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index), Align(unit),
                                       operation.isVolatile());
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), type),
                             builder.getInt(APInt::getSplat(8 * unit, APInt(8, 1))));
  };
  const auto write = [&](Value* index, Value* value) {
    builder.CreateAlignedStore(value, builder.CreateGEP(type, operation.getRawDest(), index), Align(unit),
                               operation.isVolatile());
  };

  if (length && length->getZExtValue() / unit <= kMostUnrolled) {
    SmallVector<Value*> words;
    for (const uint64_t i : seq(length->getZExtValue() / unit)) words.push_back(read(builder.getInt64(i)));
    for (auto [i, value] : enumerate(words)) write(builder.getInt64(i), value);
  } else if (auto* move = dyn_cast<MemMoveInst>(&operation)) {
    if (!expandMemMoveAsLoop(move, TargetTransformInfo(operation.getDataLayout()))) return;
  } else {
    Value* bytes = builder.CreateZExt(operation.getLength(), builder.getInt64Ty());
    Value* count = builder.CreateLShr(bytes, Log2_64(unit));
    Instruction* any = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), operation.getIterator(), false);
    auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, any->getIterator());
    builder.SetInsertPoint(body);
    write(index, read(index));
  }
  operation.eraseFromParent();
}

/// OpenCL allows a float's quotient and root an error of some units, unless the device offers better.
void correct_rounding(Function& kernel) {
  for (Instruction* instruction : all(kernel)) {
    if (!instruction->getType()->isFloatTy()) continue;
    IRBuilder<> builder(instruction);
    const auto* root = dyn_cast<IntrinsicInst>(instruction);
    Type* type = instruction->getType();
    if (root && root->getIntrinsicID() == Intrinsic::sqrt)
      replace(instruction, call(builder, "__sateen_spirv_exact_sqrt", type, {root->getArgOperand(0)}));
    else if (instruction->getOpcode() == Instruction::FDiv && !instruction->hasAllowReciprocal())
      replace(instruction, call(builder, "__sateen_spirv_exact_divide", type,
                                {instruction->getOperand(0), instruction->getOperand(1)}));
  }
}

Value* count_bits(IRBuilder<>& builder, Value* value, bool leading_zeros) {
  const unsigned width = value->getType()->getIntegerBitWidth();
  Type* type = builder.getIntNTy(width <= 32 ? 32 : 64);
  if (width <= 64) {
    Value* count = call_built_in(builder, leading_zeros ? "__spirv_ocl_clz" : "__spirv_ocl_popcount", type,
                                 {builder.CreateZExt(value, type)});
    if (!leading_zeros) return count;
    return builder.CreateSub(count, ConstantInt::get(type, type->getIntegerBitWidth() - width));
  }
  Value* top = builder.CreateTrunc(builder.CreateLShr(value, 64), builder.getIntNTy(width - 64));
  Value* high = builder.CreateZExt(count_bits(builder, top, leading_zeros), type);
  Value* both = builder.CreateAdd(high, count_bits(builder, builder.CreateTrunc(value, type), leading_zeros));
  return leading_zeros ? builder.CreateSelect(builder.CreateIsNull(top), both, high) : both;
}

}  // namespace

void expand_bit_count(IntrinsicInst& count) {
  const Intrinsic::ID id = count.getIntrinsicID();
  if (!is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::ctpop}, id)) return;
  IRBuilder<> builder(&count);
  Value* value = count.getArgOperand(0);
  Type* type = value->getType();
  if (id == Intrinsic::cttz)
    value = builder.CreateAnd(builder.CreateNot(value), builder.CreateSub(value, ConstantInt::get(type, 1)));
  replace(&count, builder.CreateZExtOrTrunc(count_bits(builder, value, id == Intrinsic::ctlz), type));
}

void expand_intrinsics(Function& kernel, const Launches& launches) {
  if (!launches.has(spirv_abi::kExactDivision)) correct_rounding(kernel);
  for (IntrinsicInst* intrinsic : all<IntrinsicInst>(kernel)) {
    const bool is_hint = intrinsic->isAssumeLikeIntrinsic() ||
                         is_contained({Intrinsic::prefetch, Intrinsic::donothing}, intrinsic->getIntrinsicID());
    if (is_hint) {
      replace(intrinsic, intrinsic->use_empty() ? nullptr : PoisonValue::get(intrinsic->getType()));
    } else if (auto* operation = dyn_cast<MemIntrinsic>(intrinsic)) {
      expand_block_operation(*operation);
    } else if (intrinsic->getIntrinsicID() == Intrinsic::fmuladd && launches.has(spirv_abi::kVectorizes) &&
               (intrinsic->getType()->isFloatTy() || intrinsic->getType()->isDoubleTy())) {
      // Intel's compiler fuses `mad` too, and masks fewer of its operands.
      IRBuilder<> builder(intrinsic);
      replace(intrinsic,
              call_built_in(builder, "__spirv_ocl_mad", intrinsic->getType(), to_vector_of<Value*>(intrinsic->args())));
    } else if (intrinsic->arg_size() != 0 && !intrinsic->getArgOperand(0)->getType()->isVectorTy()) {
      if (Value* expanded = Expander(*intrinsic).expand()) replace(intrinsic, expanded);
    }
  }
}

}  // namespace sateen::spirv
