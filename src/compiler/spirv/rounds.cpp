// Runs threads that wait for each other in any pattern on a device that has only barriers for whole work-groups. The
// kernel is cut at each wait, and put in a loop that every work-item follows to the end:
//
//   do {
//     if (ready) switch (place) { ...the thread's code, from where it waited to where it waits next, or exits... }
//     post what the thread waits for;  barrier;  work out from all posts whether it is ready, and its result;  barrier;
//   } while (some thread has not exited);
//
// The last two lines are the device library's. A value that lives across a cut is computed again if that is cheap, and
// otherwise kept in a private frame. All of a block's state is then in memory between two rounds, so a work-group
// whose block polls can put that away and run another.
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

/// The waits in an order that has each loop before what follows it. Lanes that are behind in it go first.
std::vector<CallInst*> waits_in_order(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  DenseMap<const BasicBlock*, std::vector<unsigned>> keys;
  for (auto [number, block] : enumerate(ReversePostOrderTraversal<Function*>(&kernel))) {
    const Loop* loop = loops.getLoopFor(block);
    if (loop && loop->getHeader() == block) loop = loop->getParentLoop();
    std::vector<unsigned> key = loop ? keys.lookup(loop->getHeader()) : std::vector<unsigned>();
    key.push_back(number);
    keys[block] = std::move(key);
  }
  std::vector<CallInst*> waits = calls_to(kernel, kWaitCall);
  sort(waits, [&](const CallInst* a, const CallInst* b) {
    return a->getParent() == b->getParent() ? a->comesBefore(b) : keys.at(a->getParent()) < keys.at(b->getParent());
  });
  return waits;
}

/// The only vectors are those of volatile accesses. Each is now made beside its store, and so never lives across a cut.
void gather_vectors_late(Function& kernel) {
  for (StoreInst* store : all<StoreInst>(kernel)) {
    Value* old = store->getValueOperand();
    for (Use* use = &store->getOperandUse(0); isa<InsertElementInst>(use->get());) {
      Instruction* copy = cast<Instruction>(use->get())->clone();
      copy->insertBefore(cast<Instruction>(use->getUser())->getIterator());
      use->set(copy);
      use = &copy->getOperandUse(0);
    }
    RecursivelyDeleteTriviallyDeadInstructions(old);
  }
}

BasicBlock* block_of(const Use& use) {
  auto* user = cast<Instruction>(use.getUser());
  auto* phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use) : user->getParent();
}

class Rounds : IRBuilder<> {
 public:
  Rounds(Function& kernel, ArrayRef<Value*> block, unsigned kinds)
      : IRBuilder<>(kernel.getContext()),
        kernel_(kernel),
        prologue_(kernel.getEntryBlock()),
        block_(block),
        kinds_(kinds) {}

  void build(spirv_abi::KernelCode& code) {
    const std::vector<CallInst*> waits = waits_in_order(kernel_);
    const std::vector<ReturnInst*> exits = all<ReturnInst>(kernel_);
    waiter_ = allocate(getInt32Ty(), sizeof(Waiter) / sizeof(unsigned));
    meeting_ = BasicBlock::Create(Context, "meeting", &kernel_);
    resumes_.push_back(prologue_.getSingleSuccessor());
    if (code.numbers_blocks) {
      SetInsertPoint(&resumes_.front()->front());
      derive_block_index(*this, get(offsetof(Waiter, block)));
    }
    for (CallInst* wait : waits) cut_at(wait);
    for (ReturnInst* exit : exits) {
      SetInsertPoint(exit);
      set(offsetof(Waiter, place), getInt32(static_cast<unsigned>(Wait::kExit)));
      replace(exit, CreateBr(meeting_));
    }
    BranchInst* latch = close_loop();
    keep_values();
    if (code.numbers_blocks) code.parked_bytes = take_turns(*latch) + code.shared_bytes;
  }

 private:
  AllocaInst* allocate(Type* type, uint64_t count) {
    SetInsertPoint(&prologue_, prologue_.begin());
    return CreateAlloca(ArrayType::get(type, count));
  }

  Value* field(size_t offset) { return CreateConstGEP1_64(getInt32Ty(), waiter_, offset / sizeof(unsigned)); }
  Value* get(size_t offset) { return CreateLoad(getInt32Ty(), field(offset)); }
  void set(size_t offset, Value* value) { CreateStore(value, field(offset)); }

  void cut_at(CallInst* wait) {
    BasicBlock* before = wait->getParent();
    BasicBlock* after = before->splitBasicBlock(wait);
    const Wait kind{literal(*wait)};
    kinds_ |= bit_of(kind);
    SetInsertPoint(before->getTerminator());
    const unsigned polls = kind == Wait::kYield || wait->hasMetadata(kInPollingLoop) ? kPolls : 0;
    set(offsetof(Waiter, place), getInt32(resumes_.size() << kCallShift | polls | literal(*wait)));
    if (kind >= Wait::kWarpSync) set(offsetof(Waiter, mask), wait->getArgOperand(1));
    if (kind > Wait::kWarpSync || kind == Wait::kBarrierCount) set(offsetof(Waiter, value), wait->getArgOperand(2));
    if (kind == Wait::kShuffle) set(offsetof(Waiter, operand), wait->getArgOperand(3));
    before->getTerminator()->setSuccessor(0, meeting_);
    cut_before_[after] = before;
    resumes_.push_back(after);
    SetInsertPoint(wait);
    replace(wait, wait->use_empty() ? nullptr : get(offsetof(Waiter, result)));
  }

  BranchInst* close_loop() {
    BasicBlock* head = BasicBlock::Create(Context, "round", &kernel_, resumes_.front());
    BasicBlock* end = BasicBlock::Create(Context, "end", &kernel_);
    SetCurrentDebugLocation({});
    SetInsertPoint(prologue_.getTerminator());
    for (size_t offset = 0; offset < sizeof(Waiter); offset += sizeof(unsigned)) set(offset, getInt32(0));
    call(*this, "__sateen_spirv_begin_rounds", getVoidTy(), {waiter_, getInt32(kinds_), block_[0], block_[1]});
    prologue_.getTerminator()->setSuccessor(0, head);

    SetInsertPoint(head);
    Value* next = CreateSelect(CreateIsNotNull(get(offsetof(Waiter, is_ready))),
                               CreateLShr(get(offsetof(Waiter, place)), kCallShift), getInt32(resumes_.size()));
    SwitchInst* choice = CreateSwitch(next, meeting_);
    for (auto [number, resume] : enumerate(resumes_)) choice->addCase(getInt32(number), resume);

    SetInsertPoint(meeting_);
    SmallVector<Value*> arguments{waiter_, getInt32(kinds_)};
    append_range(arguments, block_);
    Value* goes_on = CreateIsNotNull(call(*this, "__sateen_spirv_end_round", getInt32Ty(), arguments));
    call(*this, "__sateen_spirv_barrier", getVoidTy());
    ReturnInst::Create(Context, end);
    return CreateCondBr(goes_on, head, end);
  }

  /// Swaps the block's memory for another's where devicelib/spirv_turns.h says so. Returns the bytes of a parking place
  /// that come before the shared memory.
  uint64_t take_turns(BranchInst& latch) {
    constexpr Align kUnit = Align::Constant<spirv_abi::kSharedUnit>();
    SetInsertPoint(latch.getSuccessor(1)->getTerminator());
    call(*this, "__sateen_spirv_end_turns", getVoidTy(), {block_[1]});
    SetInsertPoint(latch.getPrevNode());
    Value* next = CreateLoad(getInt32Ty(), CreateConstGEP1_64(getInt32Ty(), block_[0], kNextBlock));
    SetInsertPoint(SplitBlockAndInsertIfThen(CreateICmpNE(next, getInt32(kNoBlock)), GetInsertPoint(), false));
    SmallVector<Value*> arguments{waiter_, call_pure(*this, kSharedBaseCall, getPtrTy(kLocal))};
    append_range(arguments, block_);
    call(*this, "__sateen_spirv_leave_block", getVoidTy(), arguments);

    const auto place_of = [&](Value* block) {
      Value* start = CreateMul(CreateZExt(block, getInt64Ty()), word(*this, spirv_abi::kParkingStride));
      return CreateIntToPtr(CreateAdd(word(*this, spirv_abi::kParking), start), getPtrTy(kGlobal));
    };
    Value *out = place_of(get(offsetof(Waiter, block))), *in = place_of(next);
    uint64_t end = kUnit.value();
    for (AllocaInst* array : all<AllocaInst>(kernel_)) {
      const uint64_t bytes = *array->getAllocationSize(kernel_.getDataLayout()), padded = alignTo(bytes, kUnit);
      Value* offset = CreateAdd(CreateMul(CreateZExt(block_[1], getInt64Ty()), getInt64(padded)), getInt64(end));
      CreateMemCpy(CreatePtrAdd(out, offset), kUnit, array, array->getAlign(), bytes);
      CreateMemCpy(array, array->getAlign(), CreatePtrAdd(in, offset), kUnit, bytes);
      end += padded * cast<ConstantInt>(block_[2])->getZExtValue();
    }
    call(*this, "__sateen_spirv_enter_block", getVoidTy(), {waiter_, block_[0]});
    return end;
  }

  /// Whether a few operations make the value from what is the same throughout the thread's life.
  bool is_cheap(const Value* value, int& budget) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() == &prologue_) return true;
    if (--budget < 0 || isa<PHINode>(instruction) || instruction->mayReadOrWriteMemory()) return false;
    return all_of(instruction->operands(), [&](const Value* operand) { return is_cheap(operand, budget); });
  }

  Value* recompute(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() == &prologue_) return value;
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand.set(recompute(operand));
    return Insert(copy);
  }

  /// The blocks in which the value must be in the frame, on the way from its definition to these uses.
  BitVector lifetime(const Instruction& value, ArrayRef<Use*> uses) {
    BitVector live(numbers_.size());
    live.set(numbers_.at(value.getParent()));
    SmallVector<const BasicBlock*> next;
    for (const Use* use : uses) next.push_back(block_of(*use));
    while (!next.empty()) {
      const BasicBlock* block = next.pop_back_val();
      if (live.test(numbers_.at(block))) continue;
      live.set(numbers_.at(block));
      if (const BasicBlock* before = cut_before_.lookup(block))
        next.push_back(before);
      else
        append_range(next, predecessors(block));
    }
    return live;
  }

  static unsigned take_slot(std::vector<BitVector>& slots, const BitVector& live) {
    auto free = find_if(slots, [&](const BitVector& taken) { return !taken.anyCommon(live); });
    if (free == slots.end()) free = slots.emplace(slots.end(), live.size());
    *free |= live;
    return free - slots.begin();
  }

  /// Points the uses at what `make` gives at the start of each one's block.
  void redirect(ArrayRef<Use*> uses, function_ref<Value*()> make) {
    DenseMap<BasicBlock*, Value*> made;
    for (Use* use : uses) {
      BasicBlock* block = block_of(*use);
      SetInsertPoint(block, block->getFirstInsertionPt());
      Value*& value = made[block];
      if (!value) value = make();
      use->set(value);
    }
  }

  void keep_values() {
    struct Kept {
      Instruction* value;
      SmallVector<Use*> uses;
      bool is_wide = false;
      unsigned slot = 0;
    };
    const DominatorTree dominators(kernel_);
    for (auto [number, block] : enumerate(kernel_)) numbers_[&block] = number;
    std::vector<Kept> kept;
    std::array<std::vector<BitVector>, 2> slots;
    for (Instruction* value : all(kernel_)) {
      Kept entry{value};
      for (Use& use : value->uses())
        if (!dominators.dominates(value, use)) entry.uses.push_back(&use);
      if (entry.uses.empty()) continue;
      if (int budget = 12; is_cheap(value, budget)) {
        redirect(entry.uses, [&] { return recompute(value); });
        continue;
      }
      if (value->getType()->isVectorTy()) refuse(*value, "Sateen cannot keep a vector across a wait");
      entry.is_wide = kernel_.getDataLayout().getTypeSizeInBits(value->getType()) > 32;
      entry.slot = take_slot(slots[entry.is_wide], lifetime(*value, entry.uses));
      kept.push_back(std::move(entry));
    }

    // In registers, the frame needs a choice for each slot at each cut, and a device's compiler takes minutes over
    // that.
    constexpr size_t kMostChoices = 600;
    const bool stays_in_memory = (slots[0].size() + slots[1].size()) * resumes_.size() > kMostChoices;
    const std::array<Type*, 2> words{getInt32Ty(), getInt64Ty()};
    const std::array<Value*, 2> frames{allocate(words[0], slots[0].size() + 1),
                                       allocate(words[1], slots[1].size() + 1)};
    for (const Kept& entry : kept) {
      Type *type = entry.value->getType(), *slot_type = words[entry.is_wide];
      Type* bits = getIntNTy(kernel_.getDataLayout().getTypeSizeInBits(type));
      const auto address = [&] {
        Value* index = getInt64(entry.slot);
        if (stays_in_memory) index = CreateAdd(word(*this, spirv_abi::kZero), index);
        return CreateGEP(slot_type, frames[entry.is_wide], index);
      };
      SetInsertPoint(*entry.value->getInsertionPointAfterDef());
      CreateStore(CreateZExt(CreateBitOrPointerCast(entry.value, bits), slot_type), address());
      redirect(entry.uses,
               [&] { return CreateBitOrPointerCast(CreateTrunc(CreateLoad(slot_type, address()), bits), type); });
    }
  }

  Function& kernel_;
  BasicBlock& prologue_;
  const ArrayRef<Value*> block_;
  unsigned kinds_;
  Value* waiter_ = nullptr;
  BasicBlock* meeting_ = nullptr;
  std::vector<BasicBlock*> resumes_;
  DenseMap<const BasicBlock*, const BasicBlock*> cut_before_;
  DenseMap<const BasicBlock*, unsigned> numbers_;
};

}  // namespace

void run_in_rounds(Function& kernel, ArrayRef<Value*> block, bool has_whole_warps, spirv_abi::KernelCode& code) {
  gather_vectors_late(kernel);
  Rounds(kernel, block, (has_whole_warps ? kWholeWarps : 0) | (code.numbers_blocks ? bit_of(Wait::kYield) : 0))
      .build(code);
}

}  // namespace sateen::spirv
