// A processor's OpenCL runs neighbouring work-items as the lanes of vectors, if its compiler sees how. These passes
// put a kernel in the forms that it makes the best code of. None changes a result.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

/// How values differ between neighbours along the work-group's first axis. It is a guess, which ignores control flow.
class Lanes {
 public:
  explicit Lanes(Function& kernel) : dominators_(kernel), loops_(dominators_) {
    SmallVector<const Value*> next;
    for (const Instruction& instruction : instructions(kernel)) {
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (is_lane(&instruction) || isa<AllocaInst>(instruction) || (call && !call->doesNotAccessMemory()))
        next.push_back(&instruction);
    }
    while (!next.empty())
      if (const Value* value = next.pop_back_val(); varying_.insert(value).second) append_range(next, value->users());
  }

  const LoopInfo& loops() const { return loops_; }
  bool varies(const Value* value) const { return varying_.contains(value); }

  /// Whether each lane has its neighbour's value plus or minus one.
  bool counts(const Value* value, unsigned depth = 12) const {
    if (is_lane(value)) return true;
    if (depth == 0 || !varies(value)) return false;
    const auto* step = cast<Instruction>(value);
    if (isa<CastInst, FreezeInst, PHINode, GetElementPtrInst>(step))
      return any_of(step->operands(), [&](const Value* operand) { return counts(operand, depth * 2 / 3); });
    if (!is_contained({Instruction::Add, Instruction::Sub}, step->getOpcode())) return false;
    const Value *x = step->getOperand(0), *y = step->getOperand(1);
    return varies(x) != varies(y) && counts(varies(x) ? x : y, depth - 1);
  }

 private:
  static bool is_lane(const Value* value) {
    return callee_name(value) == kLocalIdCall && literal(*cast<CallInst>(value)) == 0;
  }

  const DominatorTree dominators_;
  const LoopInfo loops_;
  DenseSet<const Value*> varying_;
};

/// The sign extension of an index, taken inside its sums and products.
Value* widened(IRBuilder<>& builder, Value* index, unsigned depth) {
  const auto* operation = dyn_cast<BinaryOperator>(index);
  if (depth == 0 || !operation || !isa<OverflowingBinaryOperator>(operation) || !operation->hasNoSignedWrap())
    return builder.CreateSExt(index, builder.getInt64Ty());
  Value* first = widened(builder, operation->getOperand(0), depth - 1);
  Instruction* wide =
      BinaryOperator::Create(operation->getOpcode(), first, widened(builder, operation->getOperand(1), depth - 1));
  wide->setHasNoSignedWrap();
  return builder.Insert(wide);
}

bool extends_index(const CastInst* cast) {
  return cast->getSrcTy()->isIntegerTy(32) && (isa<SExtInst>(cast) || (isa<ZExtInst>(cast) && cast->hasNonNeg()));
}

/// Only a 64-bit sum shows that neighbours touch neighbouring words.
void widen(CastInst* cast) {
  IRBuilder<> builder(cast);
  replace(cast, widened(builder, cast->getOperand(0), 5));
}

/// Any other access is a gather, which takes half as long if it is one base for all lanes and a signed 32-bit index.
void shape_gathers(Function& kernel) {
  const Lanes lanes(kernel);
  for (GetElementPtrInst* outer : all<GetElementPtrInst>(kernel)) {
    auto* inner = dyn_cast<GetElementPtrInst>(outer->getPointerOperand());
    if (!inner || inner->getNumIndices() != 1 || outer->getNumIndices() != 1 || lanes.varies(outer->getOperand(1)) ||
        lanes.varies(inner->getOperand(0)) || !lanes.varies(inner->getOperand(1)))
      continue;
    IRBuilder<> builder(outer);
    Value* base = builder.CreateGEP(outer->getSourceElementType(), inner->getOperand(0), outer->getOperand(1));
    outer->setOperand(0, base);
    outer->setOperand(1, inner->getOperand(1));
    outer->setSourceElementType(inner->getSourceElementType());
    outer->setResultElementType(inner->getResultElementType());
    outer->setNoWrapFlags(GEPNoWrapFlags::none());
  }
  SmallVector<CastInst*> consecutive, scattered;
  for (CastInst* cast : all<CastInst>(kernel))
    if (extends_index(cast) && lanes.varies(cast)) (lanes.counts(cast) ? consecutive : scattered).push_back(cast);
  for_each(consecutive, widen);
  // The device's compiler would widen a loop's counter, and any sum of numbers that were cut from wider ones.
  IRBuilder<> entry(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* zero =
      call_built_in(entry, "__spirv_ocl_popcount", entry.getInt32Ty(), {narrow_word(entry, spirv_abi::kZero)});
  for (CastInst* cast : scattered) {
    IRBuilder<> builder(cast);
    Value* index = cast->getOperand(0);
    if (lanes.loops().getLoopFor(cast->getParent())) index = builder.CreateXor(index, zero);
    replace(cast, builder.CreateSExt(index, cast->getType()));
  }
}

/// A loop over a sparse row does little but gather, and leaves half of its lanes idle. Work-items that run one by one
/// are then faster, and the compiler leaves a kernel scalar that claims to have vectors of its own.
bool decline_lanes(Function& kernel) {
  const Lanes lanes(kernel);
  const auto only_gathers = [&](const Loop* loop) {
    unsigned gathers = 0, others = 0;
    bool is_left_apart = false;
    for (const BasicBlock* block : loop->blocks()) {
      is_left_apart |= loop->isLoopExiting(block) && lanes.varies(block->getTerminator());
      for (const Instruction& step : *block) {
        const Value* address = getLoadStorePointerOperand(&step);
        if (address && address->getType()->getPointerAddressSpace() == kGlobal && lanes.varies(address) &&
            !lanes.counts(address))
          ++gathers;
        else if (!isa<CastInst, PHINode, GetElementPtrInst, BranchInst, FreezeInst>(step))
          ++others;
      }
    }
    return is_left_apart && gathers >= 2 && others <= 4 * gathers;
  };
  const auto waits = [](const CallInst* call) { return call->isConvergent(); };
  const auto loops = lanes.loops().getLoopsInPreorder();
  if (loops.empty() || any_of(all<CallInst>(kernel), waits) || !all_of(loops, only_gathers)) return false;
  IRBuilder<> builder(kernel.getContext());
  Metadata* hint[] = {ConstantAsMetadata::get(PoisonValue::get(FixedVectorType::get(builder.getFloatTy(), 4))),
                      ConstantAsMetadata::get(builder.getInt32(0))};
  kernel.setMetadata("vec_type_hint", MDNode::get(kernel.getContext(), hint));
  return true;
}

/// Vector units divide doubles, but not integers. A quotient of 32-bit numbers that is no whole number is at least
/// 2^-32 of itself away from one, so rounding it to a double cannot carry it across.
void divide_as_doubles(Function& kernel) {
  const Lanes lanes(kernel);
  std::vector<BinaryOperator*> divisions = all<BinaryOperator>(kernel);
  erase_if(divisions, [&](const BinaryOperator* division) {
    return !division->isIntDivRem() || !division->getType()->isIntegerTy(32) || !lanes.varies(division) ||
           isa<Constant>(division->getOperand(1));
  });
  for (BinaryOperator* division : divisions) {
    IRBuilder<> builder(division);
    const bool is_signed = is_contained({Instruction::SDiv, Instruction::SRem}, division->getOpcode());
    const auto real = [&](Value* x) {
      return builder.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, x, builder.getDoubleTy());
    };
    Value *x = division->getOperand(0), *y = division->getOperand(1), *dividend = real(x);
    Value* result = builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                       builder.CreateFDiv(dividend, real(y)), division->getType());
    if (is_contained({Instruction::SRem, Instruction::URem}, division->getOpcode()))
      result = builder.CreateSub(x, builder.CreateMul(result, y));
    replace(division, result);
  }
}

/// In a loop that lanes leave apart, Intel's compiler masks each of OpenCL's functions, and SPIR-V has a fused
/// multiply-add only as one of those. So each trip's arithmetic waits for the test that ended the trip before. Where
/// a loop only computes, four trips now run between tests, and the results are those of the first that would have left.
void take_trips_together(BasicBlock& loop) {
  constexpr unsigned kTrips = 4;
  auto* branch = cast<BranchInst>(loop.getTerminator());
  const bool stays_if = branch->getSuccessor(0) == &loop;
  const auto body = to_vector(make_pointer_range(make_range(loop.getFirstNonPHIIt(), branch->getIterator())));
  std::vector<std::pair<Use*, Value*>> results;
  for (Instruction& instruction : loop)
    for (Use& use : instruction.uses())
      if (cast<Instruction>(use.getUser())->getParent() != &loop) results.emplace_back(&use, &instruction);

  IRBuilder<> builder(branch);
  ValueToValueMapTy latest;
  const auto now = [&](Value* value) { return latest.count(value) != 0 ? &*latest[value] : value; };
  const auto carried = [&] {
    return map_to_vector(loop.phis(), [&](PHINode& phi) { return now(phi.getIncomingValueForBlock(&loop)); });
  };
  Value* test = branch->getCondition();
  for (unsigned trip = 1; trip < kTrips; ++trip) {
    for (auto [phi, value] : zip(loop.phis(), carried())) latest[&phi] = value;
    for (Instruction* instruction : body) {
      Instruction* copy = builder.Insert(instruction->clone());
      for (Use& operand : copy->operands()) operand.set(now(operand));
      copy->dropPoisonGeneratingAnnotations();
      latest[instruction] = copy;
    }
    const auto pick = [&](Value* later, Value* earlier) {
      return builder.CreateSelect(test, stays_if ? later : earlier, stays_if ? earlier : later);
    };
    for (auto& [use, value] : results) value = pick(now(use->get()), value);
    test = pick(now(branch->getCondition()), builder.getInt1(!stays_if));
  }
  for (auto [phi, value] : zip(loop.phis(), carried())) phi.setIncomingValueForBlock(&loop, value);
  for (const auto& [use, value] : results) use->set(value);
  branch->setCondition(test);
}

void hide_tests_of_loops(Function& kernel) {
  constexpr size_t kMostInstructions = 32;
  const Lanes lanes(kernel);
  const auto is_fused = [](const Instruction& step) { return callee_name(&step).contains("__spirv_ocl_mad"); };
  const auto is_cheap = [](const Instruction& step) {
    return isa<PHINode, BranchInst>(step) ||
           (isSafeToSpeculativelyExecute(&step) && !isa<LoadInst>(step) && step.getOpcode() != Instruction::FDiv);
  };
  for (BasicBlock& block : kernel) {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch && branch->isConditional() && count(successors(&block), &block) == 1 && lanes.varies(branch) &&
        block.size() <= kMostInstructions && any_of(block, is_fused) && all_of(block, is_cheap))
      take_trips_together(block);
  }
}

}  // namespace

void suit_lanes(Function& kernel, const Launches& launches) {
  for (PossiblyDisjointInst* sum : all<PossiblyDisjointInst>(kernel))
    if (sum->isDisjoint() && !sum->getType()->isIntegerTy(1))
      replace(sum, IRBuilder<>(sum).CreateAdd(sum->getOperand(0), sum->getOperand(1), "", true, true));
  if (!launches.has(spirv_abi::kVectorizes) || decline_lanes(kernel)) {
    for (CastInst* cast : all<CastInst>(kernel))
      if (extends_index(cast)) widen(cast);
    return;
  }
  hide_tests_of_loops(kernel);
  if (launches.has(spirv_abi::kDoubles)) divide_as_doubles(kernel);
  shape_gathers(kernel);
}

}  // namespace sateen::spirv
