// CUDA's threads wait for each other far more freely than OpenCL's work-items may. A barrier of OpenCL's must be
// reached by the whole work-group, and none of its work-items is promised progress while another spins. So a kernel
// gets one of three forms, the first that is sure to be right:
//
// - Sub-groups, if whole blocks reach each barrier, whole warps reach each collective, and the device has 32 lanes.
// - Barriers, if whole blocks reach every wait. A collective passes its values through shared memory, between barriers.
// - Rounds, for any other kernel, and for one that polls: see rounds.cpp.
#include <fmt/format.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/polling_loops.h"
#include "compiler/passes/source_location.h"
#include "compiler/spirv/passes.h"
#include "compiler/spirv/uniformity.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

Wait wait_of(const CallInst* call) { return Wait{literal(*call)}; }

bool is_block_barrier(const Instruction& instruction) {
  return callee_name(&instruction) == kWaitCall &&
         is_contained({Wait::kBarrier, Wait::kBarrierCount}, wait_of(cast<CallInst>(&instruction)));
}

/// Old code counts on a warp's lanes making each volatile access together: all load, and only then all store.
void step_through_volatile_accesses(BasicBlock& block) {
  bool has_stepped = false;
  for (Instruction& instruction : make_early_inc_range(block)) {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || !instruction.isVolatile() || isa<AllocaInst>(getUnderlyingObject(pointer))) {
      has_stepped &= !instruction.mayWriteToMemory();
      continue;
    }
    IRBuilder<> builder(&instruction);
    const bool stores = isa<StoreInst>(instruction);
    if (stores || !has_stepped) call_wait(builder, Wait::kStep);
    builder.SetInsertPoint(instruction.getNextNode());
    if (stores) call_wait(builder, Wait::kStep);
    has_stepped = true;
  }
}

/// printf and malloc retry their atomics, but never wait for another thread.
bool only_serves(const Loop* loop) {
  return all_of(loop->blocks(), [](const BasicBlock* block) {
    return all_of(*block, [](const Instruction& instruction) {
      if (!instruction.isAtomic() && !instruction.isVolatile()) return true;
      if (isa<FenceInst>(instruction)) return false;
      const StringRef source =
          callee_name(getUnderlyingObject(instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0)));
      return source == "__sateen_output" || source == "__sateen_heap";
    });
  });
}

void wait_at_latch(const Loop& loop, Wait wait) {
  IRBuilder<> builder(SplitEdge(loop.getLoopLatch(), loop.getHeader())->getTerminator());
  builder.SetCurrentDebugLocation(loop.getStartLoc());
  call_wait(builder, wait);
}

const char* describe(Wait wait) {
  if (wait == Wait::kYield) return "a loop that polls memory";
  if (wait == Wait::kStep) return "a volatile access";
  return wait < Wait::kYield ? "a barrier" : "a warp collective";
}

/// The first wait that some threads of a block could reach without others, leaving those aside that sub-groups serve.
const CallInst* first_apart(ArrayRef<CallInst*> waits, const Uniformity& block, const Uniformity* warp) {
  const auto* found = find_if(waits, [&](const CallInst* call) {
    return !(warp && wait_of(call) >= Wait::kStep ? *warp : block).is_together(*call);
  });
  return found == waits.end() ? nullptr : *found;
}

/// PoCL can lose a work-item's values where barriers lie under a branch, even a uniform one, and has done so among
/// those of a collective. In rounds there are only two barriers, which every trip passes.
const CallInst* first_conditional(Function& kernel, ArrayRef<CallInst*> waits) {
  const DominatorTree dominators(kernel);
  const PostDominatorTree post_dominators(kernel);
  const LoopInfo loops(dominators);
  const auto* found = find_if(waits, [&](const CallInst* call) {
    const Loop* loop = loops.getLoopFor(call->getParent());
    return wait_of(call) >= Wait::kStep ||
           !post_dominators.dominates(call->getParent(), loop ? loop->getHeader() : &kernel.getEntryBlock());
  });
  return found == waits.end() ? nullptr : *found;
}

/// Empty if there is none.
std::string reason_for_rounds(Function& kernel, ArrayRef<CallInst*> waits, const Uniformity& block,
                              const Uniformity* warp, const Launches& launches, const spirv_abi::KernelCode& code) {
  if (const CallInst* apart = first_apart(waits, block, warp))
    return fmt::format("threads may reach {} apart at {}", describe(wait_of(apart)), source_location(*apart));
  if (code.numbers_blocks) return "it polls memory";
  const CallInst* risky = launches.has(spirv_abi::kAddsBarriers) ? first_conditional(kernel, waits) : nullptr;
  if (!risky) return "";
  return fmt::format("the device is not trusted with {} at {}", describe(wait_of(risky)), source_location(*risky));
}

}  // namespace

bool expose_waits(Function& kernel) {
  for (BasicBlock& block : kernel) step_through_volatile_accesses(block);
  PollingLoops polling(kernel, is_block_barrier);
  SmallVector<Loop*> polling_loops = polling.find();
  erase_if(polling_loops, only_serves);
  for (const Loop* loop : polling_loops) {
    for (BasicBlock* block : loop->blocks())
      for (Instruction& instruction : *block)
        if (callee_name(&instruction) == kWaitCall)
          instruction.setMetadata(kInPollingLoop, MDNode::get(kernel.getContext(), {}));
  }
  // Lanes that skip part of a loop's body must not start its next trip alone.
  SmallVector<Loop*> stepping;
  for (Loop* loop : polling.loops().getLoopsInPreorder()) {
    const auto steps = [](const Instruction& instruction) {
      return callee_name(&instruction) == kWaitCall && !instruction.hasMetadata(kInPollingLoop) &&
             is_contained({Wait::kStep, Wait::kActiveMask}, wait_of(cast<CallInst>(&instruction)));
    };
    if (any_of(loop->blocks(), [&](const BasicBlock* block) { return any_of(*block, steps); }))
      stepping.push_back(loop);
  }
  for (const Loop* loop : stepping) wait_at_latch(*loop, Wait::kStep);
  for (const Loop* loop : polling_loops) wait_at_latch(*loop, Wait::kYield);
  return !polling_loops.empty();
}

bool lower_waits(Function& kernel, const Launches& launches, spirv_abi::KernelCode& code) {
  const std::vector<CallInst*> waits = calls_to(kernel, kWaitCall);
  code.report = "as plain work-items";
  if (waits.empty() && !code.numbers_blocks) return false;
  const Uniformity in_block(kernel, Uniformity::Group::kBlock);
  const bool has_warp_waits = any_of(waits, [](const CallInst* call) { return wait_of(call) >= Wait::kStep; });
  std::optional<Uniformity> in_warp;
  if (has_warp_waits && (code.is_flat || launches.block[0] == launches.threads()))
    in_warp.emplace(kernel, Uniformity::Group::kWarp);
  const bool has_sub_groups =
      in_warp && code.is_flat && launches.has(spirv_abi::kSubGroups) && launches.threads() % 32 == 0;
  const std::string why_rounds =
      reason_for_rounds(kernel, waits, in_block, has_sub_groups ? &*in_warp : nullptr, launches, code);
  const bool in_rounds = !why_rounds.empty();
  code.uses_sub_groups = has_sub_groups && !in_rounds;

  // The entry block becomes a prologue, with the private arrays and what all waits share.
  BasicBlock& prologue = kernel.getEntryBlock();
  prologue.splitBasicBlock(prologue.getFirstNonPHIOrDbgOrAlloca());
  IRBuilder<> builder(prologue.getTerminator());
  Value* shared = call_pure(builder, kSharedBaseCall, builder.getPtrTy(kLocal));
  constexpr int64_t kUnit = spirv_abi::kSharedUnit;
  Value* taken =
      builder.CreateAdd(word(builder, spirv_abi::kDynamicShared), builder.getInt64(code.shared_bytes + kUnit - 1));
  const std::array<Value*, 3> block{builder.CreatePtrAdd(shared, builder.CreateAnd(taken, -kUnit)),
                                    thread_rank(builder, launches, code.is_flat), builder.getInt32(launches.threads())};
  const uint32_t arrays = !has_warp_waits || code.uses_sub_groups ? 0 : in_rounds ? 3 : 1;
  code.shared_bytes += sizeof(uint32_t) * (kExchangeHeader + arrays * alignTo(launches.threads(), 32));

  if (in_rounds) {
    code.report = "in rounds, since " + why_rounds;
    const bool has_whole_warps = !first_apart(waits, in_warp ? *in_warp : in_block, nullptr);
    code.may_fault |= has_warp_waits && !has_whole_warps;  // Only those can end in a deadlock.
    run_in_rounds(kernel, block, has_whole_warps, code);
    return true;
  }
  code.report = "as work-items with barriers";
  if (has_warp_waits) code.report = code.uses_sub_groups ? "with sub-groups as warps" : "with warps made of barriers";
  for (CallInst* wait : waits) {
    builder.SetInsertPoint(wait);
    SmallVector<Value*> arguments(wait->args());
    append_range(arguments, block);
    const bool by_sub_group = code.uses_sub_groups && wait_of(wait) >= Wait::kStep;
    replace(wait, call(builder, by_sub_group ? "__sateen_spirv_wait_in_sub_group" : "__sateen_spirv_wait_together",
                       wait->getType(), arguments));
  }
  return false;
}

}  // namespace sateen::spirv
