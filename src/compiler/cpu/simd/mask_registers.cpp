// On AVX2 and NEON a comparison gives, and a blend takes, a word of all ones or all zeros for each lane. LLVM instead
// carries a vector of i1 between blocks as packed bytes, so a divergent loop spends more on packing and unpacking its
// mask than on its work. Here logic and phis on masks become the same on registers of 32-bit words, and each consumer
// gets a sign test beside it, which instruction selection folds away.
#include "compiler/cpu/simd/mask_registers.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace sateen::cpu {
namespace {

using Words = SmallVector<Value*, 4>;

class MaskRewriter {
 public:
  MaskRewriter(Function& function, unsigned lanes)
      : function_(function),
        builder_(function.getContext()),
        lanes_(lanes),
        register_(FixedVectorType::get(builder_.getInt32Ty(), lanes)) {}

  void run() {
    std::vector<Instruction*> masks;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      for (Instruction& instruction : *block)
        if (registers_in(&instruction) != 0) masks.push_back(&instruction);
    for (Instruction* mask : masks) {
      builder_.SetInsertPoint(isa<PHINode>(mask) ? mask : mask->getNextNode());
      Words words = convert(*mask);
      words_[mask] = std::move(words);
    }
    for (Instruction* mask : masks)
      if (auto* phi = dyn_cast<PHINode>(mask)) connect(*phi);
    for (Instruction* mask : masks) rewrite_consumers(*mask);
  }

 private:
  unsigned registers_in(const Value* value) const {
    const auto* type = dyn_cast<FixedVectorType>(value->getType());
    const bool is_mask = type && type->getElementType()->isIntegerTy(1) && type->getNumElements() % lanes_ == 0;
    return is_mask ? type->getNumElements() / lanes_ : 0;
  }

  Value* part(Value* vector, unsigned index) {
    return builder_.CreateShuffleVector(vector, createSequentialMask(index * lanes_, lanes_, 0));
  }

  Value* word(Value* mask, unsigned index) {
    const auto found = words_.find(mask);
    return found != words_.end() ? found->second[index] : builder_.CreateSExt(part(mask, index), register_);
  }

  Words convert(Instruction& mask) {
    Words words;
    Value *left = nullptr, *right = nullptr;
    Value* extended = nullptr;
    int first = 0;
    for (unsigned i = 0; i < registers_in(&mask); ++i) {
      const auto* slice = dyn_cast<ShuffleVectorInst>(&mask);
      bool is_logic = true;
      if (isa<PHINode>(mask)) {
        words.push_back(builder_.CreatePHI(register_, mask.getNumOperands()));
      } else if (match(&mask, m_LogicalAnd(m_Value(left), m_Value(right)))) {
        words.push_back(builder_.CreateAnd(word(left, i), word(right, i)));
      } else if (match(&mask, m_LogicalOr(m_Value(left), m_Value(right)))) {
        words.push_back(builder_.CreateOr(word(left, i), word(right, i)));
      } else if (match(&mask, m_Xor(m_Value(left), m_Value(right)))) {
        words.push_back(builder_.CreateXor(word(left, i), word(right, i)));
      } else if (auto* select = dyn_cast<SelectInst>(&mask)) {
        Value* condition = select->getCondition();
        if (condition->getType()->isVectorTy()) condition = builder_.CreateIsNeg(word(condition, i));
        words.push_back(
            builder_.CreateSelect(condition, word(select->getTrueValue(), i), word(select->getFalseValue(), i)));
      } else if (slice && words_.contains(mask.getOperand(0)) && slice->isExtractSubvectorMask(first) &&
                 first % lanes_ == 0) {
        words.push_back(word(mask.getOperand(0), first / lanes_ + i));
      } else if (const auto* compare = dyn_cast<CmpInst>(&mask)) {
        is_logic = false;
        words.push_back(builder_.CreateSExt(
            builder_.CreateCmp(compare->getPredicate(), part(mask.getOperand(0), i), part(mask.getOperand(1), i)),
            register_));
      } else {
        is_logic = false;
        if (!extended) extended = builder_.CreateSExt(&mask, mask.getType()->getWithNewBitWidth(32));
        conversions_.insert(extended);
        words.push_back(part(extended, i));
      }
      if (is_logic) logic_.insert(&mask);
    }
    return words;
  }

  void connect(PHINode& phi) {
    for (auto [incoming, from] : zip(phi.incoming_values(), phi.blocks())) {
      builder_.SetInsertPoint(from->getTerminator());
      for (unsigned i = 0; i < registers_in(&phi); ++i)
        cast<PHINode>(word(&phi, i))->addIncoming(word(incoming, i), from);
    }
  }

  /// "Is any lane set?" and "are all?" need only one register's signs.
  void rewrite_tests(Instruction& mask, BitCastInst& bits) {
    for (User* user : make_early_inc_range(bits.users())) {
      auto* test = dyn_cast<ICmpInst>(user);
      const auto* against = test ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
      if (!against || !test->isEquality() || (!against->isZero() && !against->isMinusOne())) continue;
      builder_.SetInsertPoint(test);
      Words words = words_[&mask];
      for (size_t count = words.size() / 2; count > 0; count /= 2)
        for (size_t i = 0; i < count; ++i)
          words[i] =
              builder_.CreateBinOp(against->isZero() ? Instruction::Or : Instruction::And, words[i], words[i + count]);
      Value* signs = builder_.CreateBitCast(builder_.CreateIsNeg(words[0]), builder_.getIntNTy(lanes_));
      replace_instruction(
          test, builder_.CreateICmp(test->getPredicate(), signs, builder_.getInt(against->getValue().trunc(lanes_))));
    }
  }

  void rewrite_consumers(Instruction& mask) {
    for (Use& use : make_early_inc_range(mask.uses())) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<PHINode>(user) || logic_.contains(user) || conversions_.contains(user)) continue;
      auto* bits = dyn_cast<BitCastInst>(user);
      if (bits && isPowerOf2_32(registers_in(&mask))) rewrite_tests(mask, *bits);
      if (!logic_.contains(&mask) && user->getParent() == mask.getParent()) continue;
      builder_.SetInsertPoint(user);
      const Words& words = words_[&mask];
      use.set(builder_.CreateIsNeg(words.size() == 1 ? words[0] : concatenateVectors(builder_, words)));
    }
  }

  Function& function_;
  IRBuilder<> builder_;
  unsigned lanes_;
  FixedVectorType* register_;
  DenseMap<Value*, Words> words_;
  DenseSet<Value*> logic_, conversions_;
};

}  // namespace

void keep_masks_as_words(Function& function, const Target& target) {
  if (target.isa() == VectorIsa::kAvx512) return;
  MaskRewriter(function, target.vector_bits() / 32).run();
  target.run(function, "adce");
}

}  // namespace sateen::cpu
