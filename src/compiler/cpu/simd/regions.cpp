// A region is all the code that can run after one stop (a barrier or a yield) and before the next, as a function of its
// own. Code that several stops lead to is copied, so a loop around a barrier is no loop in any region:
//
//   for (s = 128; s; s /= 2) {       region 1:  if (!alive()) return;
//     work(s);                                  s = resume(0) / 2;
//     barrier();                                if (s) { work(s); save(0, s); leave(1); }
//   }
//
// What is live across a stop is recomputed after it where that is cheap, and saved otherwise. Recomputing also keeps
// addresses out of the slots, where the way they derive from an index would be lost.
#include "compiler/cpu/simd/regions.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/cpu/abi.h"
#include "compiler/cpu/simd/unsupported.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

using OwnedFunction = decltype(Region::function);

constexpr unsigned kMaxRecomputeCost = 48;
/// In instructions. Compiling more takes minutes.
constexpr uint64_t kMaxTotalSize = 60'000;

/// A new function of the blocks that `entry` reaches.
OwnedFunction copy_from(BasicBlock* entry, const Twine& name) {
  Function* source = entry->getParent();
  OwnedFunction copy(
      Function::Create(source->getFunctionType(), GlobalValue::ExternalLinkage, name, source->getParent()),
      [](Function* function) { function->eraseFromParent(); });
  ValueToValueMapTy map;
  for (BasicBlock* block : depth_first(entry)) map[block] = CloneBasicBlock(block, map, "", copy.get());
  for (Instruction& instruction : instructions(*copy)) {
    if (auto* phi = dyn_cast<PHINode>(&instruction))
      phi->removeIncomingValueIf([&](unsigned edge) { return !map.count(phi->getIncomingBlock(edge)); }, false);
    RemapInstruction(&instruction, map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }
  return copy;
}

class Cutter {
 public:
  Cutter(Function& kernel, const Target& target)
      : work_(copy_from(&kernel.getEntryBlock(), "work")), target_(target), builder_(kernel.getContext()) {}

  Regions run() {
    unify_returns();
    split_at_stops();
    find_live_values();
    for (auto component = scc_begin(work_.get()); !component.isAtEnd(); ++component)
      if (component.hasCycle()) in_cycles_.insert_range(*component);
    for (Stop& stop : stops_) build_resume(stop);
    BasicBlock* start = &work_->getEntryBlock();
    BasicBlock* entry = BasicBlock::Create(work_->getContext(), "entry", work_.get(), start);
    builder_.SetInsertPoint(entry);
    BranchInst* dispatch = builder_.CreateBr(start);
    demote_live_values();
    for (auto [number, stop] : enumerate(stops_)) {
      builder_.SetInsertPoint(stop.call);
      call_builtin(builder_, Builtin::kLeave, builder_.getVoidTy(), {builder_.getInt32(number + 1)});
      stop.call->getParent()->getTerminator()->setSuccessor(0, exit_);
      stop.call->eraseFromParent();
    }

    add_region(entry, false);
    for (const Stop& stop : stops_) {
      dispatch->setSuccessor(0, stop.resume);
      add_region(entry, stop.is_yield);
    }
    return std::move(regions_);
  }

 private:
  struct Stop {
    CallInst* call;
    bool is_yield;
    BasicBlock* continuation;
    BasicBlock* resume = nullptr;
    std::vector<Instruction*> live;
    MapVector<Instruction*, Instruction*> restored;
  };

  void unify_returns() {
    const auto returns = instructions_of<ReturnInst>(*work_);
    exit_ = BasicBlock::Create(work_->getContext(), "exit", work_.get());
    ReturnInst::Create(work_->getContext(), exit_);
    for (ReturnInst* leaving : returns) replace_instruction(leaving, BranchInst::Create(exit_, leaving->getIterator()));
  }

  void split_at_stops() {
    for (CallInst* call : instructions_of<CallInst>(*work_)) {
      const Builtin builtin = builtin_of(call);
      if (builtin == Builtin::kBarrier || builtin == Builtin::kYield)
        stops_.push_back({call, builtin == Builtin::kYield, call->getParent()->splitBasicBlock(call->getNextNode())});
    }
  }

  void find_live_values() {
    if (stops_.empty()) return;
    DenseMap<BasicBlock*, Stop*> stop_before;
    for (Stop& stop : stops_) stop_before[stop.continuation] = &stop;
    for (Instruction& value : instructions(*work_)) {
      SmallSetVector<BasicBlock*, 8> live_in;
      const auto reach = [&](BasicBlock* block) {
        if (block != value.getParent()) live_in.insert(block);
      };
      for (const Use& use : value.uses()) {
        auto* phi = dyn_cast<PHINode>(use.getUser());
        reach(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
      }
      for (size_t next = 0; next < live_in.size(); ++next) {
        if (Stop* stop = stop_before.lookup(live_in[next])) stop->live.push_back(&value);
        for_each(predecessors(live_in[next]), reach);
      }
    }
  }

  /// The number of instructions that give the value from the launch and the thread's position alone.
  unsigned cost_from_scratch(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction) return 0;
    if (const auto known = costs_.find(instruction); known != costs_.end()) return known->second;
    const Builtin builtin = builtin_of(instruction);
    const bool is_leaf =
        reads_block(builtin) || is_contained({Builtin::kBase, Builtin::kGang, Builtin::kLane}, builtin);
    const bool is_slow = instruction->getOpcode() == Instruction::FDiv ||
                         (instruction->isIntDivRem() && !isa<Constant>(instruction->getOperand(1)));
    const bool is_pure =
        isa<BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, FreezeInst, MinMaxIntrinsic>(
            instruction) ||
        instruction->hasMetadata(LLVMContext::MD_invariant_load);
    unsigned cost = is_leaf ? 0 : kMaxRecomputeCost + 1;
    if (is_pure) {
      cost = is_slow ? kMaxRecomputeCost / 3 : 1;
      for (Value* operand : instruction->operands())
        cost = std::min(cost + cost_from_scratch(operand), kMaxRecomputeCost + 1);
    }
    return costs_[instruction] = cost;
  }

  bool should_recompute(Instruction* value) {
    if (isa<ZExtInst, SExtInst, GetElementPtrInst>(value)) return true;
    const bool is_affine = is_contained({Instruction::Add, Instruction::Mul, Instruction::Shl}, value->getOpcode());
    if (is_affine && value->getType()->isIntegerTy(64) && isa<Constant>(value->getOperand(1))) return true;
    return cost_from_scratch(value) <= kMaxRecomputeCost;
  }

  Value* restore(Value* value, Stop& stop) {
    auto* original = dyn_cast<Instruction>(value);
    if (!original) return value;
    if (Instruction* known = stop.restored.lookup(original)) return known;
    if (should_recompute(original)) {
      Instruction* copy = original->clone();
      for (Use& operand : copy->operands()) operand.set(restore(operand, stop));
      return stop.restored[original] = builder_.Insert(copy);
    }
    const auto [slot, is_new] = slots_.try_emplace(original, builder_.getInt32(regions_.slots.size()));
    if (is_new) {
      regions_.slots.push_back(original->getType());
      regions_.redefined.push_back(in_cycles_.contains(original->getParent()));
    }
    IRBuilder<> before(stop.call);
    call_builtin(before, Builtin::kSave, before.getVoidTy(), {slot->second, original});
    return stop.restored[original] = call_builtin(builder_, Builtin::kResume, original->getType(), {slot->second});
  }

  void build_resume(Stop& stop) {
    stop.resume = BasicBlock::Create(work_->getContext(), "resume", work_.get());
    BasicBlock* restoring = BasicBlock::Create(work_->getContext(), "restore", work_.get());
    builder_.SetInsertPoint(stop.resume);
    builder_.SetCurrentDebugLocation(stop.call->getDebugLoc());
    builder_.CreateCondBr(call_builtin(builder_, Builtin::kAlive, builder_.getInt1Ty()), restoring, exit_);
    builder_.SetInsertPoint(restoring);
    for (Instruction* value : stop.live) restore(value, stop);
    builder_.CreateBr(stop.continuation);
  }

  /// Through variables, so that rebuilding SSA form in each region is LLVM's job.
  void demote_live_values() {
    DenseMap<Instruction*, AllocaInst*> variables;
    for (const Stop& stop : stops_) {
      for (auto [original, restored] : stop.restored) {
        AllocaInst*& variable = variables[original];
        if (!variable) variable = DemoteRegToStack(*original);
        IRBuilder<>(restored->getNextNode()).CreateStore(restored, variable);
      }
    }
  }

  void add_region(BasicBlock* entry, bool follows_yield) {
    OwnedFunction function = copy_from(entry, "region." + Twine(regions_.list.size()));
    target_.run(*function, "mem2reg");
    for (CallInst* save : calls_to(*function, Builtin::kSave)) {
      const auto* resumed = dyn_cast<CallInst>(save->getArgOperand(1));
      if (resumed && builtin_of(resumed) == Builtin::kResume && literal_argument(*resumed) == literal_argument(*save))
        save->eraseFromParent();
    }
    Region& region = regions_.list.emplace_back(Region{std::move(function), {}, follows_yield});
    rebuild(region, target_);
    size_ += region.function->getInstructionCount();
    if (size_ > kMaxTotalSize) throw Unsupported("the kernel is too large once it is cut at its barriers");
  }

  OwnedFunction work_;
  const Target& target_;
  IRBuilder<> builder_;
  BasicBlock* exit_ = nullptr;
  std::vector<Stop> stops_;
  DenseSet<BasicBlock*> in_cycles_;
  DenseMap<Instruction*, unsigned> costs_;
  DenseMap<Instruction*, ConstantInt*> slots_;
  Regions regions_;
  uint64_t size_ = 0;
};

}  // namespace

void rebuild(Region& region, const Target& target) {
  target.run(*region.function, "early-cse,dce,fix-irreducible,loop-simplify,unify-loop-exits,loop-simplify,lcssa");
  region.graph = build_flow_graph(*region.function);
}

Regions cut_into_regions(Function& kernel, const Target& target) { return Cutter(kernel, target).run(); }

}  // namespace sateen::cpu
