// Keeps devices' compilers away from code that they are known to get wrong. waits.cpp avoids one more case.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

bool has_barrier(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& step) { return callee_name(&step).contains("ControlBarrier"); });
}

/// A private array that is only ever read and written as whole words of one size.
struct Words {
  /// False if the pointer has some other use.
  bool collect(Instruction* pointer) {
    return all_of(pointer->users(), [&](User* user) {
      if (auto* step = dyn_cast<GetElementPtrInst>(user)) {
        steps.push_back(step);
        return step->getNumIndices() == 1 && collect(step);
      }
      auto* access = cast<Instruction>(user);
      if (getLoadStorePointerOperand(access) != pointer || access->isVolatile()) return false;
      const Type* type = getLoadStoreType(access);
      const int64_t size = type->isVectorTy() ? 0 : type->getScalarSizeInBits() / 8;
      accesses.push_back(access);
      return size > 1 && std::exchange(bytes, size) == (accesses.size() == 1 ? 0 : size);
    });
  }

  static int64_t unit_of(const GetElementPtrInst* step) {
    const auto* count = dyn_cast<ConstantInt>(step->getOperand(1));
    const int64_t size = step->getDataLayout().getTypeAllocSize(step->getSourceElementType());
    return count ? size * count->getSExtValue() : size;
  }

  bool steps_by_words() const {
    return bytes != 0 && all_of(steps, [&](const GetElementPtrInst* step) { return unit_of(step) % bytes == 0; });
  }

  SmallVector<GetElementPtrInst*> steps;
  SmallVector<Instruction*> accesses;
  int64_t bytes = 0;
};

/// The array gets the type of its words, which lets the vectorizer interleave the work-items' copies. Each word goes in
/// and out through an operation that the compiler cannot see through, as does its index, so that no fill or copy is
/// found.
void disguise_words(AllocaInst* array, const Words& words) {
  IRBuilder<> builder(array);
  Type* type = builder.getIntNTy(8 * words.bytes);
  array->setAllocatedType(
      ArrayType::get(type, divideCeil(*array->getAllocationSize(array->getDataLayout()), words.bytes)));
  array->setAlignment(Align(words.bytes));
  DenseMap<const Value*, Value*> indices{{array, builder.getInt64(0)}};
  for (GetElementPtrInst* step : words.steps) {
    builder.SetInsertPoint(step);
    Value *index = step->getOperand(1), *count = builder.getInt64(Words::unit_of(step) / words.bytes);
    if (!isa<ConstantInt>(index)) count = builder.CreateMul(builder.CreateSExt(index, count->getType()), count);
    Value* sum = builder.CreateAdd(indices.at(step->getPointerOperand()), count);
    indices[step] = sum;
  }
  for (Instruction* access : words.accesses) {
    builder.SetInsertPoint(access);
    const auto disguised = [&](Value* bits) {
      return builder.CreateXor(bits, builder.CreateTrunc(word(builder, spirv_abi::kZero), type));
    };
    Value* index = builder.CreateXor(indices.at(getLoadStorePointerOperand(access)), word(builder, spirv_abi::kZero));
    Value* address = builder.CreateInBoundsGEP(type, array, index);
    if (isa<StoreInst>(access))
      replace(access, builder.CreateStore(disguised(builder.CreateBitCast(access->getOperand(0), type)), address));
    else
      replace(access, builder.CreateBitCast(disguised(builder.CreateLoad(type, address)), access->getType()));
  }
}

/// Intel's compiler for processors joins neighbouring stores to a private array into a fill, and then loses the fill
/// when it vectorizes the kernel: `unsigned words[8] = {a, b, c, d}` keeps rubbish for its zeros. It is safe with an
/// array in which it finds no fill, and with one whose address becomes a number, though that one is slow.
void protect_private_arrays(Function& kernel) {
  for (AllocaInst* array : all<AllocaInst>(kernel)) {
    if (Words words; words.collect(array) && words.steps_by_words()) {
      disguise_words(array, words);
      continue;
    }
    const std::vector<Use*> uses(pointer_iterator(array->use_begin()), pointer_iterator(array->use_end()));
    IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* number =
        builder.CreateAdd(builder.CreatePtrToInt(array, builder.getInt64Ty()), word(builder, spirv_abi::kZero));
    Value* hidden = builder.CreateIntToPtr(number, array->getType());
    for (Use* use : uses) use->set(hidden);
  }
}

/// Where a kernel opens with a test of its position, Intel's compiler for processors leaves out the work-items that it
/// reckons will fail. It reckons wrongly if a sum wraps round, as in `int(i + offset) < n`. It looks no further than
/// the first effect, so the kernel opens with a store, which never runs.
void hide_opening_tests(Function& kernel, const Launches& launches, bool is_flat) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* zero = word(builder, spirv_abi::kZero);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNotNull(zero), builder.GetInsertPoint(), false));
  builder.CreateStore(thread_rank(builder, launches, is_flat), builder.CreateIntToPtr(zero, builder.getPtrTy(kGlobal)));
}

/// Gives the branches that end the chosen blocks conditions that no compiler can know to be uniform.
void disguise_branches(Function& kernel, function_ref<bool(const BasicBlock*)> is_chosen) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* id = call_pure(builder, kLocalIdCall, builder.getInt32Ty(), {builder.getInt32(0)});
  Value* never = builder.CreateIsNotNull(builder.CreateAnd(id, narrow_word(builder, spirv_abi::kZero)));
  for (BranchInst* branch : all<BranchInst>(kernel)) {
    if (!branch->isConditional() || !is_chosen(branch->getParent())) continue;
    builder.SetInsertPoint(branch);
    branch->setCondition(builder.CreateXor(branch->getCondition(), never));
  }
}

/// In a kernel that has barriers, PoCL adds more to each loop whose trip count is uniform, and the kernel can then give
/// wrong results. So every loop gets a condition that it cannot know to be uniform.
void disguise_loops(Function& kernel) {
  if (none_of(make_pointer_range(kernel), has_barrier)) return;
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  disguise_branches(kernel, [&](const BasicBlock* block) {
    const Loop* loop = loops.getLoopFor(block);
    return loop && loop->isLoopExiting(block) && none_of(loop->blocks(), has_barrier);
  });
}

/// Intel's vectorizer crashes if a branch that it took for uniform turns out otherwise once it has masked the code
/// before it. That has happened in rounds alone, where nearly all code is masked. There no branch is left looking
/// uniform, but the one that starts the next round.
void disguise_rounds(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  disguise_branches(kernel, [&](const BasicBlock* block) {
    const Loop* loop = loops.getLoopFor(block);
    return loop && !loop->getOutermostLoop()->isLoopExiting(block);
  });
}

}  // namespace

void work_round_compilers(Function& kernel, const Launches& launches, bool is_flat, bool in_rounds) {
  if (launches.has(spirv_abi::kVectorizes)) {
    protect_private_arrays(kernel);
    if (in_rounds) disguise_rounds(kernel);
    hide_opening_tests(kernel, launches, is_flat);
  }
  if (launches.has(spirv_abi::kAddsBarriers)) disguise_loops(kernel);
}

}  // namespace sateen::spirv
