// The rules hold for every lane, active or not, so none of them leans on nsw, nuw or a dominating condition.
#include "compiler/cpu/simd/shape.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "compiler/cpu/simd/gang.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

class Rules {
 public:
  Rules(const Instruction& instruction, function_ref<Shape(const Value*)> shape_of, const GangLayout& gangs)
      : instruction_(instruction), shape_of_(shape_of), gangs_(gangs), first_(shape_of(instruction.getOperand(0))) {
    if (instruction.getNumOperands() < 2) return;
    second_ = shape_of(instruction.getOperand(1));
    const auto* literal = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (literal && literal->getBitWidth() <= 64) constant_ = literal;
  }

  Shape apply() const {
    const auto all = [&](bool (Shape::*holds)() const) {
      return all_of(instruction_.operands(), [&](const Value* operand) { return (shape_of_(operand).*holds)(); });
    };
    Shape result;
    if (all(&Shape::is_uniform))
      result = Shape::uniform();
    else if (all(&Shape::is_flat) && suits_idle_segments())
      result = strided(0);
    else if (bits(&instruction_) > 64 || bits(instruction_.getOperand(0)) > 64)
      return Shape::varying();
    else
      result = stride_rule();
    if (result.is_flat() && gangs_.segments() == 1) result.kind = Shape::kUniform;
    if (!result.is_varying()) result.zero_bits = std::min(zero_bits(), 64U);
    return result;
  }

 private:
  /// A uniform divisor is neither 0 nor -1, because some lane is active and prepare.cpp has seen to that lane.
  bool suits_idle_segments() const {
    if (isa<CallInst>(instruction_)) return isa<MinMaxIntrinsic>(instruction_);
    return (instruction_.isIntDivRem() && second_.is_uniform()) || isSafeToSpeculativelyExecute(&instruction_);
  }

  static unsigned bits(const Value* value) {
    return value->getType()->isIntegerTy() ? value->getType()->getIntegerBitWidth() : 64;
  }

  Shape strided(uint64_t stride, bool wraps = false) const {
    wraps = wraps && bits(&instruction_) > 32;
    if (wraps && gangs_.launch.wide_memory) return Shape::varying();
    return {
        .kind = Shape::kStrided, .wraps = wraps, .stride = SignExtend64(stride, std::min(bits(&instruction_), 64U))};
  }

  /// If a segment of the first operand fills an aligned range of 2^k values, that k. Nothing carries out of its bits.
  std::optional<unsigned> span() const {
    if (first_.wraps || first_.stride <= 0 || !isPowerOf2_64(first_.stride)) return std::nullopt;
    const unsigned span = Log2_64(first_.stride) + Log2_32(gangs_.segment);
    if (first_.zero_bits < span || span >= bits(instruction_.getOperand(0))) return std::nullopt;
    return span;
  }

  Shape stride_rule() const {
    const uint64_t stride = first_.stride;
    const bool wraps = first_.wraps || second_.wraps;
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
        return strided(stride + second_.stride, wraps);
      case Instruction::Sub:
        return strided(stride - second_.stride, wraps);
      case Instruction::Mul:
        return constant_ ? strided(stride * constant_->getZExtValue(), wraps) : Shape::varying();
      case Instruction::Shl:
        return constant_ && constant_->getZExtValue() < 64 ? strided(stride << constant_->getZExtValue(), wraps)
                                                           : Shape::varying();
      case Instruction::Trunc:
      case Instruction::PtrToInt:
      case Instruction::PtrToAddr:
      case Instruction::Freeze:
      case Instruction::AddrSpaceCast:
        return strided(stride, wraps);
      case Instruction::IntToPtr:
      case Instruction::ZExt:
      case Instruction::SExt:
        return widened();
      case Instruction::GetElementPtr:
        return address();
      case Instruction::Select:
        return first_.is_flat() ? selected() : Shape::varying();
      case Instruction::And:
        return constant_ ? masked(constant_->getSExtValue()) : Shape::varying();
      case Instruction::Or:
      case Instruction::Xor:
        return with_high_bits();
      case Instruction::LShr:
      case Instruction::AShr:
        return constant_ ? shifted_right(constant_->getZExtValue()) : Shape::varying();
      case Instruction::UDiv:
      case Instruction::URem:
        if (!constant_ || constant_->isZero() || second_.zero_bits < span().value_or(UINT_MAX)) return Shape::varying();
        return strided(instruction_.getOpcode() == Instruction::URem ? stride : 0);
      case Instruction::ICmp:
        return compares_alike() ? strided(0) : Shape::varying();
      default:
        return Shape::varying();
    }
  }

  Shape widened() const {
    const unsigned from = bits(instruction_.getOperand(0));
    if (from == 64 || span()) return strided(first_.stride, first_.wraps);
    return from >= 32 ? strided(first_.stride, true) : Shape::varying();
  }

  Shape address() const {
    uint64_t stride = first_.stride;
    bool wraps = first_.wraps;
    for (auto step = gep_type_begin(instruction_); step != gep_type_end(instruction_); ++step) {
      const Shape index = shape_of_(step.getOperand());
      if (index.is_flat()) continue;
      if (bits(step.getOperand()) != 64) return Shape::varying();
      stride += index.stride * step.getSequentialElementStride(instruction_.getDataLayout()).getFixedValue();
      wraps |= index.wraps;
    }
    return strided(stride, wraps);
  }

  Shape selected() const {
    const Shape either = join(second_, shape_of_(instruction_.getOperand(2)));
    return either.is_varying() ? either : strided(either.stride, either.wraps);
  }

  Shape masked(uint64_t mask) const {
    const uint64_t moving = ~maskTrailingOnes<uint64_t>(std::countr_zero(static_cast<uint64_t>(first_.stride)));
    if (const auto low = span()) {
      const uint64_t lanes = moving & maskTrailingOnes<uint64_t>(*low);
      if ((mask & lanes) == lanes) return strided(first_.stride);
      if ((mask & lanes) == 0) return strided(0);
    }
    if ((mask & moving) == moving) return strided(first_.stride, first_.wraps);
    // How LLVM writes the zero extension of an index that it has already widened.
    const uint64_t word = moving & UINT32_MAX;
    return bits(&instruction_) >= 32 && (mask & word) == word ? strided(first_.stride, true) : Shape::varying();
  }

  Shape with_high_bits() const {
    if (constant_ && constant_->isMinusOne() && instruction_.getOpcode() == Instruction::Xor)
      return strided(-static_cast<uint64_t>(first_.stride), first_.wraps);
    return second_.is_flat() && second_.zero_bits >= span().value_or(UINT_MAX) ? strided(first_.stride)
                                                                               : Shape::varying();
  }

  Shape shifted_right(uint64_t count) const {
    if (count >= span().value_or(UINT_MAX)) return strided(0);
    if (first_.wraps || count > 32 || first_.stride % (int64_t{1} << count) != 0) return Shape::varying();
    if (span()) return strided(first_.stride >> count);
    return bits(&instruction_) == 64 ? strided(first_.stride >> count, true) : Shape::varying();
  }

  /// `threadIdx.x < 32` is the same for a whole warp, and so is any bound that no segment straddles.
  bool compares_alike() const {
    const auto predicate = cast<ICmpInst>(instruction_).getPredicate();
    if (ICmpInst::isEquality(predicate))
      return first_.is_exact() && second_.is_exact() && first_.stride == second_.stride;
    const auto low = span();
    if (!low || !second_.is_flat()) return false;
    if (ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate)) return second_.zero_bits >= *low;
    return constant_ && constant_->getValue().countr_one() >= *low;
  }

  unsigned zero_bits() const {
    const unsigned first = first_.zero_bits, second = second_.zero_bits;
    const unsigned count = constant_ ? constant_->getLimitedValue(64) : 0;
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
      case Instruction::Sub:
      case Instruction::Or:
      case Instruction::Xor:
      case Instruction::URem:
        return std::min(first, second);
      case Instruction::Mul:
        return first + second;
      case Instruction::Shl:
        return first + count;
      case Instruction::And:
        return std::max(first, second);
      case Instruction::LShr:
      case Instruction::AShr:
        return constant_ && first > count ? first - count : 0;
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::SExt:
      case Instruction::Freeze:
        return first;
      case Instruction::Select:
        return std::min<unsigned>(second, shape_of_(instruction_.getOperand(2)).zero_bits);
      default:
        return 0;
    }
  }

  const Instruction& instruction_;
  function_ref<Shape(const Value*)> shape_of_;
  const GangLayout& gangs_;
  Shape first_, second_;
  const ConstantInt* constant_ = nullptr;
};

}  // namespace

Shape join(Shape first, Shape second) {
  if (first.kind == Shape::kUnknown) return second;
  if (second.kind == Shape::kUnknown) return first;
  if (first.is_varying() || second.is_varying() || first.stride != second.stride) return Shape::varying();
  return {std::max(first.kind, second.kind), first.wraps || second.wraps, std::min(first.zero_bits, second.zero_bits),
          first.stride};
}

Shape shape_of_constant(const Value* constant) {
  Shape shape = Shape::uniform();
  if (const auto* number = dyn_cast<ConstantInt>(constant))
    shape.zero_bits = std::min(number->getValue().countr_zero(), 64U);
  return shape;
}

Shape shape_of_arithmetic(const Instruction& instruction, function_ref<Shape(const Value*)> shape_of,
                          const GangLayout& gangs) {
  return Rules(instruction, shape_of, gangs).apply();
}

}  // namespace sateen::cpu
