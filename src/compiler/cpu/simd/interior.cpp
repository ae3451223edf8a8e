// `a[min(x + 1, n - 1)]` and `a[i / n * pitch + i % n]` are gathers only for the few gangs at an edge. The code from
// such an instruction on, as far as it dominates within its loop, is copied. The copy has the simpler values of
// assumptions.h, and a scalar test for the whole gang picks between the two.
#include "compiler/cpu/simd/interior.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/simd/assumptions.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

/// In instructions. Copying more costs too much time at the first launch.
constexpr size_t kMaxScope = 1200;
constexpr unsigned kMaxAttempts = 24;

struct Plan {
  Instruction* first;
  std::vector<BasicBlock*> blocks;
  Assumptions assumptions;
};

/// Whether an address or a division by a variable is computed from it.
bool may_matter(const Instruction& source) {
  constexpr size_t kMaxVisited = 64;
  SmallSetVector<const Value*, 16> reached;
  reached.insert(&source);
  for (size_t next = 0; next < reached.size() && next < kMaxVisited; ++next) {
    const auto* instruction = cast<Instruction>(reached[next]);
    if (isa<GetElementPtrInst>(instruction) ||
        (instruction->isIntDivRem() && !isa<Constant>(instruction->getOperand(1))))
      return true;
    if (instruction->getType()->isIntegerTy()) reached.insert_range(instruction->users());
  }
  return false;
}

void copy_scope(Plan& plan, DenseSet<const BasicBlock*>& done) {
  BasicBlock* head = plan.first->getParent();
  IRBuilder<> builder(plan.first);
  SmallVector<Value*> simpler;
  for (Instruction* assumed : plan.assumptions.useful()) simpler.push_back(plan.assumptions.emit(builder, assumed));
  Value* holds = call_builtin(builder, Builtin::kAll, builder.getInt1Ty(), {plan.assumptions.test()});
  plan.blocks[0] = head->splitBasicBlock(plan.first);

  ValueToValueMapTy map;
  SmallVector<BasicBlock*> copies;
  for (BasicBlock* block : plan.blocks)
    map[block] = copies.emplace_back(CloneBasicBlock(block, map, "", head->getParent()));
  remapInstructionsInBlocks(copies, map);
  for (auto [block, copy] : zip(plan.blocks, copies)) {
    for (BasicBlock* next : successors(block)) {
      if (map.count(next)) continue;
      for (PHINode& phi : next->phis()) {
        Value* incoming = phi.getIncomingValueForBlock(block);
        phi.addIncoming(map.count(incoming) ? static_cast<Value*>(map[incoming]) : incoming, copy);
      }
    }
  }
  for (auto [assumed, value] : zip(plan.assumptions.useful(), simpler))
    replace_instruction(cast<Instruction>(map[assumed]), value);
  head->getTerminator()->eraseFromParent();
  BranchInst::Create(copies[0], plan.blocks[0], holds, head)
      ->setMetadata(LLVMContext::MD_prof, MDBuilder(head->getContext()).createBranchWeights(8, 1));
  done.insert_range(plan.blocks);
}

}  // namespace

bool add_interior_versions(Function& region, const Divergence& divergence, const GangLayout& gangs,
                           DenseSet<const BasicBlock*>& done, Report& report) {
  const DominatorTree dominators(region);
  const LoopInfo loops(dominators);
  const auto order = to_vector(ReversePostOrderTraversal<Function*>(&region));
  const auto shape_of = [&](const Value* value) { return divergence.shape(value); };
  std::vector<Plan> plans;
  DenseSet<const BasicBlock*> taken = done;
  unsigned attempts = 0;
  for (BasicBlock* head : order) {
    for (Instruction& first : *head) {
      if (taken.contains(head) || !shape_of(&first).is_varying() || !is_assumable(first, shape_of, gangs) ||
          !may_matter(first) || ++attempts > kMaxAttempts)
        continue;
      std::vector<BasicBlock*> blocks;
      std::vector<Instruction*> scope;
      const Loop* loop = loops.getLoopFor(head);
      for (BasicBlock* block : order) {
        // The region must keep its one return.
        const bool only_returns = block != head && isa<ReturnInst>(block->getTerminator());
        if (!dominators.dominates(head, block) || (loop && !loop->contains(block)) || only_returns) continue;
        blocks.push_back(block);
        append_range(
            scope, make_pointer_range(make_range(block == head ? first.getIterator() : block->begin(), block->end())));
      }
      if (scope.size() > kMaxScope || any_of(blocks, [&](const BasicBlock* block) { return taken.contains(block); }))
        continue;
      Assumptions assumptions(scope, divergence, gangs);
      if (!is_contained(assumptions.useful(), &first)) continue;
      for (const Instruction* assumed : assumptions.useful()) report.add(*assumed, Remark::kInterior);
      taken.insert_range(blocks);
      plans.push_back({&first, std::move(blocks), std::move(assumptions)});
    }
  }
  for (Plan& plan : plans) copy_scope(plan, done);
  return !plans.empty();
}

}  // namespace sateen::cpu
