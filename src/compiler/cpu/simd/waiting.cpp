// Lanes run in lock-step, and gangs one after the other, so a thread that spins on memory would starve the thread that
// it waits for. Such a loop gets a yield on its back edge. That costs speed, so three common kinds of loop that only
// look like polling are told apart: retries of a lock-free update, walks over volatile data, and work queues.
#include "compiler/cpu/simd/waiting.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/cpu/simd/unsupported.h"

using namespace llvm;
using sateen::cpu_abi::WarpExchange;

namespace sateen::cpu {
namespace {

const Value* without_casts(const Value* value) {
  while (isa<CastInst, FreezeInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  return value;
}

/// A compare-and-swap that expects what it saw last time fails only when another thread has succeeded.
bool is_lock_free_retry(const Instruction& instruction) {
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  const auto* guess = swap ? dyn_cast<PHINode>(without_casts(swap->getCompareOperand())) : nullptr;
  return guess && any_of(guess->incoming_values(), [&](const Value* incoming) {
           const auto* seen = dyn_cast<ExtractValueInst>(without_casts(incoming));
           return seen && seen->getAggregateOperand() == swap;
         });
}

bool takes_ticket(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  const auto* step = update ? dyn_cast<Constant>(update->getValOperand()) : nullptr;
  return update && update->getOperation() == AtomicRMWInst::Add && (!step || !step->isNullValue());
}

class PollingLoops {
 public:
  explicit PollingLoops(Function& function)
      : dominators_(function),
        loops_(dominators_),
        library_(function.getParent()->getTargetTriple()),
        library_info_(library_),
        assumptions_(function),
        evolution_(function, library_info_, assumptions_, dominators_, loops_) {}

  SmallVector<Loop*> find() {
    return to_vector(make_filter_range(loops_.getLoopsInPreorder(), [&](Loop* loop) { return polls(*loop); }));
  }

 private:
  bool on_every_trip(const BasicBlock* block, const Loop& loop) const {
    return loop.getLoopLatch() && dominators_.dominates(block, loop.getLoopLatch());
  }

  bool watches_memory(Instruction& instruction, const Loop& loop, bool has_fence) {
    const bool observes = is_communication(instruction) || (has_fence && isa<LoadInst>(instruction));
    if (!observes || instruction.use_empty() || is_lock_free_retry(instruction)) return false;
    const auto* walk = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(instruction.getOperand(0)));
    return !walk || walk->getLoop() != &loop;
  }

  /// Whether leaving the loop depends on what it reads from other threads, through values, memory or control.
  bool polls(const Loop& loop) {
    std::vector<Instruction*> body;
    for (BasicBlock* block : loop.blocks()) append_range(body, make_pointer_range(*block));
    const bool has_fence = any_of(body, IsaPred<FenceInst>);
    const bool has_barrier =
        any_of(body, [](const Instruction* step) { return builtin_of(step) == Builtin::kBarrier; });
    SetVector<const Instruction*> affected;
    for (Instruction* instruction : body)
      if (watches_memory(*instruction, loop, has_fence) && !(has_barrier && takes_ticket(*instruction)))
        affected.insert(instruction);
    bool steered = false, stored = false;
    for (size_t next = 0; next < affected.size(); ++next) {
      const Instruction* instruction = affected[next];
      if (instruction->isTerminator() && loop.isLoopExiting(instruction->getParent())) return true;
      for (const User* user : instruction->users())
        if (loop.contains(cast<Instruction>(user))) affected.insert(cast<Instruction>(user));
      const auto* store = dyn_cast<StoreInst>(instruction);
      if (store && affected.contains(dyn_cast<Instruction>(store->getValueOperand())) && !std::exchange(stored, true))
        affected.insert_range(make_filter_range(body, IsaPred<LoadInst>));
      if (!instruction->isTerminator() || std::exchange(steered, true)) continue;
      for (const BasicBlock* block : loop.blocks()) {
        if (loop.isLoopExiting(block) && !on_every_trip(block, loop)) return true;
        if (!loops_.isLoopHeader(block)) affected.insert_range(make_pointer_range(block->phis()));
      }
    }
    return false;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  TargetLibraryInfoImpl library_;
  TargetLibraryInfo library_info_;
  AssumptionCache assumptions_;
  ScalarEvolution evolution_;
};

}  // namespace

bool may_wait(Function& function) {
  if (function.isDeclaration()) return is_collective(builtin_of(function)) || builtin_of(function) == Builtin::kExit;
  return !PollingLoops(function).find().empty();
}

void expose_waiting(Function& kernel) {
  PollingLoops polling(kernel);
  for (const Loop* loop : polling.find()) {
    IRBuilder<> builder(SplitEdge(loop->getLoopLatch(), loop->getHeader())->getTerminator());
    call_builtin(builder, Builtin::kYield, builder.getVoidTy());
  }
  for (CallInst* call : instructions_of<CallInst>(kernel)) {
    const Builtin builtin = builtin_of(call);
    if (builtin == Builtin::kNamedBarrier || builtin == Builtin::kNamedBarrierArrive)
      throw Unsupported(*call, "a barrier among some of a block's warps");
    if (builtin != Builtin::kBarrierCount) continue;
    IRBuilder<> builder(call);
    call_builtin(builder, Builtin::kTally, builder.getVoidTy(), {builder.CreateIsNotNull(call->getArgOperand(0))});
    call_builtin(builder, Builtin::kBarrier, builder.getVoidTy());
    replace_instruction(call, call_builtin(builder, Builtin::kTallied, call->getType()));
  }
}

// if (all named lanes are here) collective; else { post; do yield; while (waiting); collect; }
void defer_collective(CallInst* call, bool always) {
  IRBuilder<> builder(call);
  Type* word = builder.getInt32Ty();
  Value* zero = builder.getInt32(0);
  Value* here = call_builtin(builder, Builtin::kWarp, word,
                             {builder.getInt32(static_cast<uint32_t>(cpu_abi::WarpOp::kActiveMask)), zero, zero, zero});
  Value* whole = builder.CreateIsNull(builder.CreateAnd(call->getArgOperand(1), builder.CreateNot(here)));
  Instruction *at_once = nullptr, *later = nullptr;
  SplitBlockAndInsertIfThenElse(whole, call->getIterator(), &at_once, &later);
  BasicBlock* after = call->getParent();
  PHINode* result = PHINode::Create(word, 2, "", after->begin());
  call->replaceAllUsesWith(result);
  call->moveBefore(at_once->getIterator());
  result->addIncoming(call, at_once->getParent());

  builder.SetInsertPoint(later);
  Value* lane = builder.CreateZExt(call_builtin(builder, Builtin::kLane, word), builder.getInt64Ty());
  Value* mine = builder.CreateInBoundsGEP(word, area_base(builder, Area::kExchange), lane);
  const auto field = [&](size_t offset) { return builder.CreateInBoundsPtrAdd(mine, builder.getInt64(offset)); };
  builder.CreateStore(builder.getInt32(1), field(offsetof(WarpExchange, waiting)));
  constexpr size_t kArguments[] = {offsetof(WarpExchange, op), offsetof(WarpExchange, mask),
                                   offsetof(WarpExchange, value), offsetof(WarpExchange, operand)};
  for (auto [argument, offset] : zip(call->args(), kArguments)) builder.CreateStore(argument, field(offset));
  BasicBlock* wait = BasicBlock::Create(call->getContext(), "wait", call->getFunction());
  later->setSuccessor(0, wait);
  builder.SetInsertPoint(wait);
  call_builtin(builder, Builtin::kYield, builder.getVoidTy());
  Value* answer = builder.CreateLoad(word, field(offsetof(WarpExchange, value)));
  BranchInst* again = builder.CreateCondBr(
      builder.CreateIsNotNull(builder.CreateLoad(word, field(offsetof(WarpExchange, waiting)))), wait, after);
  result->addIncoming(answer, again->getParent());
  if (always) {
    BasicBlock* choice = at_once->getParent()->getSinglePredecessor();
    cast<BranchInst>(choice->getTerminator())->setCondition(builder.getFalse());
    ConstantFoldTerminator(choice);
    DeleteDeadBlock(at_once->getParent());
  }
}

}  // namespace sateen::cpu
