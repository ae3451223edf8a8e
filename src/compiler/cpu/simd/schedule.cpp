// When it is proved that a block's threads all reach the same barrier or return, regions run *in step*: after one, the
// code jumps straight to the next, and what is uniform in the block stays in registers, outside the loop over gangs.
//
// Otherwise they run *in rounds*. Each region has a mask for each gang, of the lanes that wait to enter it. While any
// lane waits at a yield, a round runs those regions alone; when none does, every live thread is at a barrier, and the
// round releases them all.
#include "compiler/cpu/simd/schedule.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/cpu/abi.h"
#include "compiler/cpu/simd/control.h"
#include "compiler/cpu/simd/saved_state.h"
#include "support/error.h"

using namespace llvm;
using sateen::cpu_abi::Services;
using sateen::cpu_abi::WarpExchange;

namespace sateen::cpu {
namespace {

/// The body takes the start of each area as an argument, which is how LLVM can be told that they do not overlap.
enum Argument { kBlock, kArguments, kShared, kFrame, kArgumentCount };

class Scheduler {
 public:
  Scheduler(Function& body, const BlockPlan& plan, const Target& target)
      : body_(body),
        plan_(plan),
        regions_(plan.regions.list),
        builder_(BasicBlock::Create(body.getContext(), "entry", &body)),
        lanes_(builder_, plan.gangs, plan.in_gang, target, plan.report, body.getArg(kFrame)),
        frame_(body.getArg(kFrame), plan.private_bytes),
        in_block_(plan.in_block),
        in_step_(!in_block_.splits() && !plan.regions.has_yields()),
        saved_(lanes_, frame_, plan.regions.slots, in_step_ ? &in_block_ : nullptr),
        word_(builder_.getInt32Ty()),
        table_bytes_(sizeof(uint32_t) * plan.gangs.max_gangs()) {}

  /// Returns the size of the frame.
  uint64_t run() {
    const auto block_dim = [&](size_t axis) {
      return load_field(builder_, word_, body_.getArg(kBlock),
                        offsetof(cpu_abi::Block, block_dim) + axis * sizeof(uint32_t));
    };
    gang_count_ = plan_.gangs.emit_gang_count(builder_, {block_dim(0), block_dim(1), block_dim(2)});
    tally_ = zeroed_variable();
    tallied_ = zeroed_variable();
    finished_ = lanes_.new_block("finished");
    ReturnInst::Create(body_.getContext(), finished_);
    in_step_ ? emit_in_step() : emit_in_rounds();
    return frame_.bytes();
  }

 private:
  AllocaInst* zeroed_variable() {
    AllocaInst* variable = lanes_.new_variable(word_);
    builder_.CreateStore(builder_.getInt32(0), variable);
    return variable;
  }

  Value* load(Value* address) { return builder_.CreateLoad(word_, address); }
  Value* entry_of(uint64_t table, Value* gang) { return frame_.at(builder_, table, gang, sizeof(uint32_t)); }
  Value* address(uint64_t offset) { return entry_of(offset, builder_.getInt32(0)); }
  void clear(uint64_t offset, uint64_t bytes) {
    builder_.CreateMemSet(address(offset), builder_.getInt8(0), bytes, Align(4));
  }

  void for_each_gang(function_ref<void()> body) {
    BasicBlock *before = builder_.GetInsertBlock(), *loop = lanes_.new_block("gang"), *after = lanes_.new_block();
    builder_.CreateBr(loop);
    builder_.SetInsertPoint(loop);
    PHINode* gang = builder_.CreatePHI(word_, 2, "gang");
    gang_ = gang;
    body();
    Value* next = builder_.CreateAdd(gang, builder_.getInt32(1), "", true, true);
    gang->addIncoming(builder_.getInt32(0), before);
    gang->addIncoming(next, builder_.GetInsertBlock());
    builder_.CreateCondBr(builder_.CreateICmpULT(next, gang_count_), loop, after);
    builder_.SetInsertPoint(after);
  }

  void run_region(const Region& region) {
    emit_region(lanes_, region,
                {body_.getArg(kBlock), [&](CallInst& call, Mask mask) { return emit_marker(call, mask); }});
  }

  void release_barrier() {
    builder_.CreateStore(load(tally_), tallied_);
    builder_.CreateStore(builder_.getInt32(0), tally_);
  }

  void emit_in_step() {
    next_region_ = zeroed_variable();
    if (in_block_.loses_threads()) survivors_ = frame_.reserve(table_bytes_);
    const auto starts = map_to_vector(regions_, [&](const Region&) { return lanes_.new_block("region"); });
    builder_.CreateBr(starts[0]);
    for (auto [region, start] : zip(regions_, starts)) {
      builder_.SetInsertPoint(start);
      release_barrier();
      builder_.CreateStore(builder_.getInt32(0), next_region_);
      for_each_gang([&, &region = region] {
        alive_ = survivors_ ? load(entry_of(*survivors_, gang_)) : nullptr;
        if (survivors_) builder_.CreateStore(builder_.getInt32(0), entry_of(*survivors_, gang_));
        run_region(region);
      });
      saved_.commit(*region.function);
      SwitchInst* jump = builder_.CreateSwitch(load(next_region_), finished_);
      for (const CallInst* leave : calls_to(*region.function, Builtin::kLeave)) {
        // Each version of the region's code has its own copy of a stop.
        ConstantInt* next = builder_.getInt32(literal_argument(*leave));
        if (jump->findCaseValue(next) == jump->case_default()) jump->addCase(next, starts[literal_argument(*leave)]);
      }
    }
  }

  uint64_t waiting_for(size_t region) const { return waiting_ + region * table_bytes_; }
  Value* due_flag(uint64_t flags, size_t region) { return address(flags + region * sizeof(uint32_t)); }

  void emit_in_rounds() {
    const uint64_t flag_bytes = regions_.size() * sizeof(uint32_t);
    waiting_ = frame_.reserve(regions_.size() * table_bytes_);
    due_ = frame_.reserve(flag_bytes);
    const uint64_t entering = frame_.reserve(regions_.size() * table_bytes_), running = frame_.reserve(flag_bytes);
    clear(waiting_, regions_.size() * table_bytes_);
    clear(due_, flag_bytes);
    if (plan_.defers_collectives) {
      exchange_ = frame_.reserve(sizeof(WarpExchange) * plan_.gangs.max_gangs());
      clear(exchange_, sizeof(WarpExchange) * plan_.gangs.max_gangs());
    }
    for_each_gang([&] { run_region(regions_[0]); });

    BasicBlock *round = lanes_.new_block("round"), *work = lanes_.new_block();
    builder_.CreateBr(round);
    builder_.SetInsertPoint(round);
    Value *polling = builder_.getInt32(0), *anything = polling;
    for (size_t region = 1; region < regions_.size(); ++region) {
      Value* due = load(due_flag(due_, region));
      anything = builder_.CreateOr(anything, due);
      if (regions_[region].follows_yield) polling = builder_.CreateOr(polling, due);
    }
    builder_.CreateCondBr(builder_.CreateIsNull(anything), finished_, work);
    builder_.SetInsertPoint(work);
    Value* at_barrier = builder_.CreateIsNull(polling);
    lanes_.emit_if(at_barrier, [&] { release_barrier(); });
    lanes_.emit_if(builder_.CreateNot(at_barrier), [&] { serve_pollers(); });
    for (size_t region = 1; region < regions_.size(); ++region) {
      Value* runs = builder_.CreateIsNotNull(load(due_flag(due_, region)));
      if (!regions_[region].follows_yield) runs = builder_.CreateAnd(runs, at_barrier);
      builder_.CreateStore(builder_.CreateZExt(runs, word_), due_flag(running, region));
      lanes_.emit_if(runs, [&] {
        builder_.CreateMemCpy(address(entering + region * table_bytes_), Align(4), address(waiting_for(region)),
                              Align(4), table_bytes_);
        clear(waiting_for(region), table_bytes_);
        builder_.CreateStore(builder_.getInt32(0), due_flag(due_, region));
      });
    }
    for (size_t region = 1; region < regions_.size(); ++region) {
      lanes_.emit_if(builder_.CreateIsNotNull(load(due_flag(running, region))), [&] {
        for_each_gang([&] {
          alive_ = load(entry_of(entering + region * table_bytes_, gang_));
          run_region(regions_[region]);
        });
      });
    }
    builder_.CreateBr(round);
  }

  void serve_pollers() {
    call_service(builder_, offsetof(Services, poll), builder_.getVoidTy());
    if (!plan_.defers_collectives) return;
    for_each_gang([&] {
      Value* running = builder_.getInt32(0);
      for (size_t region = 1; region < regions_.size(); ++region)
        if (regions_[region].follows_yield)
          running = builder_.CreateOr(running, load(entry_of(waiting_for(region), gang_)));
      call_service(builder_, offsetof(Services, exchange), builder_.getVoidTy(), {area(Area::kExchange), running});
    });
  }

  Value* area(Area which) {
    switch (which) {
      case Area::kArguments:
        return body_.getArg(kArguments);
      case Area::kShared:
        return body_.getArg(kShared);
      case Area::kDynamicShared:
        return builder_.CreateInBoundsPtrAdd(body_.getArg(kShared), builder_.getInt64(plan_.dynamic_shared_offset));
      case Area::kFrame:
        return body_.getArg(kFrame);
      case Area::kExchange:
        return frame_.at(builder_, exchange_, gang_, sizeof(WarpExchange));
      default:
        return load_area_base(builder_, body_.getArg(kBlock), which);
    }
  }

  void leave_for(unsigned region, Mask mask) {
    if (in_step_) {
      builder_.CreateStore(builder_.getInt32(region), next_region_);
      if (survivors_) builder_.CreateStore(lanes_.as_bits(mask), entry_of(*survivors_, gang_));
      return;
    }
    Value* waiting = entry_of(waiting_for(region), gang_);
    builder_.CreateStore(builder_.CreateOr(load(waiting), lanes_.as_bits(mask)), waiting);
    builder_.CreateStore(builder_.getInt32(1), due_flag(due_, region));
  }

  Parts emit_marker(CallInst& call, Mask mask) {
    const Builtin builtin = builtin_of(&call);
    if (reads_block(builtin)) return {{load_block_field(builder_, body_.getArg(kBlock), call)}};
    switch (builtin) {
      case Builtin::kBase:
        return {{area(Area{literal_argument(call)})}};
      case Builtin::kGang:
        return {{gang_}};
      case Builtin::kLane: {
        Parts firsts;
        for (unsigned lane = 0; lane < plan_.gangs.width; lane += plan_.gangs.segment)
          firsts.scalars.push_back(builder_.getInt32(lane));
        return firsts;
      }
      case Builtin::kAlive:
        return {.vector = alive_ ? lanes_.from_bits(alive_) : lanes_.as_vector(nullptr)};
      case Builtin::kLeave:
        return leave_for(literal_argument(call), mask), Parts{};
      case Builtin::kSave:
        return saved_.save(literal_argument(call), call.getArgOperand(1), gang_, mask), Parts{};
      case Builtin::kResume:
        return saved_.resume(literal_argument(call), gang_);
      case Builtin::kTally: {
        Value* votes = lanes_.as_bits(lanes_.both(mask, lanes_.vector(call.getArgOperand(0))));
        builder_.CreateStore(builder_.CreateAdd(load(tally_), builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, votes)),
                             tally_);
        return {};
      }
      case Builtin::kTallied:
        return {{load(tallied_)}};
      default:
        throw InternalError("{} is left in a region", call.getCalledOperand()->getName().str());
    }
  }

  Function& body_;
  const BlockPlan& plan_;
  const std::vector<Region>& regions_;
  IRBuilder<> builder_;
  Lanes lanes_;
  Frame frame_;
  const Divergence& in_block_;
  const bool in_step_;
  SavedState saved_;
  Type* word_;
  const uint64_t table_bytes_;  // Of a mask for each gang.

  Value *gang_count_ = nullptr, *gang_ = nullptr, *alive_ = nullptr;
  AllocaInst *tally_ = nullptr, *tallied_ = nullptr, *next_region_ = nullptr;
  BasicBlock* finished_ = nullptr;
  // Offsets in the frame.
  std::optional<uint64_t> survivors_;
  uint64_t waiting_ = 0, due_ = 0, exchange_ = 0;
};

Function* declare_body(Function& kernel, const BlockPlan& plan) {
  LLVMContext& context = kernel.getContext();
  auto* type = FunctionType::get(Type::getVoidTy(context),
                                 SmallVector<Type*>(kArgumentCount, PointerType::getUnqual(context)), false);
  auto* body = Function::Create(type, GlobalValue::InternalLinkage, kernel.getName() + ".simd", kernel.getParent());
  body->setSubprogram(kernel.getSubprogram());
  kernel.setSubprogram(nullptr);
  body->addFnAttr(Attribute::NoInline);
  body->addFnAttr("no-builtins");
  body->addFnAttr("probe-stack", "inline-asm");
  body->addFnAttr("min-legal-vector-width", "512");
  for (llvm::Argument& argument : body->args()) {
    if (argument.getArgNo() != kShared || !plan.calls_user_code) argument.addAttr(Attribute::NoAlias);
    if (argument.getArgNo() >= kShared) argument.addAttr(Attribute::getWithAlignment(context, Align(cpu_abi::kMargin)));
  }
  body->addParamAttr(kBlock, Attribute::ReadOnly);
  body->addParamAttr(kArguments, Attribute::ReadOnly);
  body->addDereferenceableParamAttr(kBlock, sizeof(cpu_abi::Block));
  body->addDereferenceableParamAttr(kArguments, plan.argument_bytes);
  return body;
}

}  // namespace

SimdKernel build_block_function(Function& kernel, const BlockPlan& plan, const Target& target) {
  Function* body = declare_body(kernel, plan);
  const uint64_t frame_bytes = Scheduler(*body, plan, target).run();
  // LLVM demands a line for each call that it could inline.
  if (DISubprogram* scope = body->getSubprogram())
    for (CallInst* call : instructions_of<CallInst>(*body))
      if (!call->getDebugLoc()) call->setDebugLoc(DILocation::get(kernel.getContext(), 0, 0, scope));

  IRBuilder<> builder(kernel.getContext());
  auto* run_block = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                                     GlobalValue::InternalLinkage, "run_block", kernel.getParent());
  builder.SetInsertPoint(BasicBlock::Create(kernel.getContext(), "entry", run_block));
  Value* block = run_block->getArg(0);
  builder.CreateCall(
      body, {block, load_area_base(builder, block, Area::kArguments), load_area_base(builder, block, Area::kShared),
             load_area_base(builder, block, Area::kFrame)});
  builder.CreateRetVoid();
  return {run_block, body, frame_bytes};
}

}  // namespace sateen::cpu
