// OpenCL has atomics on 32-bit integers everywhere, and on 64-bit ones nearly so. Any other becomes a loop round a
// compare-and-swap, on the word that holds it if it is narrow. LLVM's SPIR-V back end makes an atomic load a plain one,
// and a fence one that orders no kind of memory, so all become calls of SPIR-V's own instructions:
//
//   T __sateen_spirv_atomic.IAdd.i32(pointer, scope, semantics, operands...)
//
// Their names are settled in emit.cpp, once the pointer has its address space.
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

constexpr std::pair<AtomicRMWInst::BinOp, const char*> kUpdates[] = {
    {AtomicRMWInst::Xchg, "Exchange"}, {AtomicRMWInst::Add, "IAdd"}, {AtomicRMWInst::Sub, "ISub"},
    {AtomicRMWInst::And, "And"},       {AtomicRMWInst::Or, "Or"},    {AtomicRMWInst::Xor, "Xor"},
    {AtomicRMWInst::Max, "SMax"},      {AtomicRMWInst::Min, "SMin"}, {AtomicRMWInst::UMax, "UMax"},
    {AtomicRMWInst::UMin, "UMin"},
};

class Atomic : IRBuilder<> {
 public:
  Atomic(Instruction& instruction, const Launches& launches)
      : IRBuilder<>(&instruction), instruction_(instruction), launches_(launches) {}

  /// The result, if there is one.
  Value* expand() {
    if (isa<FenceInst>(instruction_)) return fence();
    if (auto* load = dyn_cast<LoadInst>(&instruction_)) {
      locate(load->getPointerOperand(), load->getType());
      return ordered(load->getOrdering(), [&] { return from_bits(field_of(operate("Load", {}))); });
    }
    if (auto* store = dyn_cast<StoreInst>(&instruction_)) {
      locate(store->getPointerOperand(), store->getValueOperand()->getType());
      return ordered(store->getOrdering(), [&] { return write(store->getValueOperand()); });
    }
    if (auto* change = dyn_cast<AtomicRMWInst>(&instruction_)) {
      locate(change->getPointerOperand(), change->getType());
      return ordered(change->getOrdering(), [&] { return update(change->getOperation(), change->getValOperand()); });
    }
    auto& swap = cast<AtomicCmpXchgInst>(instruction_);
    locate(swap.getPointerOperand(), swap.getCompareOperand()->getType());
    return ordered(swap.getMergedOrdering(), [&] { return compare_and_swap(swap); });
  }

 private:
  Value* scope() {
    constexpr unsigned kAllDevices = 0, kDevice = 1, kWorkGroup = 2;
    const SyncScope::ID id = *getAtomicSyncScopeID(&instruction_);
    if (id == SyncScope::System && launches_.has(spirv_abi::kSystemScope)) return getInt32(kAllDevices);
    const bool is_near = id == SyncScope::SingleThread || id == Context.getOrInsertSyncScopeID("block");
    return getInt32(is_near ? kWorkGroup : kDevice);
  }

  Value* fence() {
    constexpr unsigned kSequential = 0x10, kLocalMemory = 0x100, kGlobalMemory = 0x200;
    return call_built_in(*this, "__spirv_MemoryBarrier", getVoidTy(),
                         {scope(), getInt32(kSequential | kLocalMemory | kGlobalMemory)});
  }

  /// The operations themselves are relaxed.
  Value* ordered(AtomicOrdering ordering, function_ref<Value*()> operation) {
    if (isReleaseOrStronger(ordering)) fence();
    Value* result = operation();
    if (isAcquireOrStronger(ordering)) fence();
    return result;
  }

  void locate(Value* pointer, Type* type) {
    type_ = type;
    bits_ = getIntNTy(instruction_.getDataLayout().getTypeSizeInBits(type));
    const unsigned width = bits_->getBitWidth();
    if (width > (launches_.has(spirv_abi::kWideAtomics) ? 64 : 32))
      refuse(instruction_, "the device has no atomics on " + std::to_string(width) + " bits");
    word_ = width < 32 ? getInt32Ty() : bits_;
    pointer_ = pointer;
    if (word_ == bits_) return;
    Value* offset = CreateAnd(CreatePtrToInt(pointer, getInt64Ty()), 3);
    pointer_ = CreatePtrAdd(pointer, CreateNeg(offset));
    shift_ = CreateShl(CreateTrunc(offset, word_), 3);
  }

  Value* to_bits(Value* value) { return CreateBitOrPointerCast(value, bits_); }
  Value* from_bits(Value* bits) { return CreateBitOrPointerCast(bits, type_); }
  Value* field_of(Value* word) { return shift_ ? CreateTrunc(CreateLShr(word, shift_), bits_) : word; }
  Value* with_field(Value* word, Value* bits) {
    return shift_ ? CreateXor(word, CreateShl(CreateZExt(CreateXor(field_of(word), bits), word_), shift_)) : bits;
  }

  Value* operate(StringRef name, ArrayRef<Value*> operands, bool has_result = true) {
    SmallVector<Value*> arguments{pointer_, scope(), getInt32(0)};
    append_range(arguments, operands);
    const std::string symbol = (kAtomicCallPrefix + name + ".i" + Twine(word_->getBitWidth())).str();
    auto* type = FunctionType::get(has_result ? word_ : getVoidTy(), true);
    return CreateCall(instruction_.getModule()->getOrInsertFunction(symbol, type), arguments);
  }

  Value* swap_word(Value* expected, Value* wanted) {
    return operate("CompareExchange", {getInt32(0), wanted, expected});
  }

  /// Replaces the bits by a function of them, and returns the old ones.
  Value* retry(function_ref<Value*(Value*)> change) {
    Value* first = operate("Load", {});
    BasicBlock* before = GetInsertBlock();
    BasicBlock* after = before->splitBasicBlock(&instruction_);
    BasicBlock* loop = BasicBlock::Create(Context, "retry", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, loop);
    SetInsertPoint(loop);
    PHINode* expected = CreatePHI(word_, 2);
    Value* old = field_of(expected);
    Value* seen = swap_word(expected, with_field(expected, change(old)));
    CreateCondBr(CreateICmpEQ(seen, expected), after, loop);
    expected->addIncoming(first, before);
    expected->addIncoming(seen, loop);
    SetInsertPoint(&instruction_);
    return old;
  }

  Value* update(AtomicRMWInst::BinOp operation, Value* operand) {
    const auto* native = find_if(kUpdates, [&](const auto& entry) { return entry.first == operation; });
    if (native != std::end(kUpdates) && !shift_) return from_bits(operate(native->second, {to_bits(operand)}));
    return from_bits(
        retry([&](Value* old) { return to_bits(buildAtomicRMWValue(operation, *this, from_bits(old), operand)); }));
  }

  /// A card may be able to store to the host's memory, but not to exchange with it.
  Value* write(Value* value) {
    return shift_ ? update(AtomicRMWInst::Xchg, value) : operate("Store", {to_bits(value)}, false);
  }

  Value* compare_and_swap(AtomicCmpXchgInst& swap) {
    Value *expected = to_bits(swap.getCompareOperand()), *wanted = to_bits(swap.getNewValOperand());
    const auto change = [&](Value* old) { return CreateSelect(CreateICmpEQ(old, expected), wanted, old); };
    Value* old = shift_ ? retry(change) : swap_word(expected, wanted);
    return CreateInsertValue(CreateInsertValue(PoisonValue::get(swap.getType()), from_bits(old), 0),
                             CreateICmpEQ(old, expected), 1);
  }

  Instruction& instruction_;
  const Launches& launches_;
  Type* type_ = nullptr;
  IntegerType *bits_ = nullptr, *word_ = nullptr;
  Value *pointer_ = nullptr, *shift_ = nullptr;
};

/// CUDA's volatile goes past a GPU's first-level cache, and OpenCL's need not.
void make_atomic_if_watched(auto* access, const Launches& launches) {
  if (!access || !access->isVolatile() || access->isAtomic() || access->getPointerAddressSpace() != kGlobal) return;
  Type* type = getLoadStoreType(access);
  const uint64_t bits = type->isVectorTy() ? 0 : type->getScalarSizeInBits();
  if ((bits == 32 || (bits == 64 && launches.has(spirv_abi::kWideAtomics))) && 8 * access->getAlign().value() >= bits)
    access->setAtomic(AtomicOrdering::Monotonic);
}

}  // namespace

void expand_atomics(Function& kernel, const Launches& launches) {
  for (Instruction* instruction : all(kernel)) {
    make_atomic_if_watched(dyn_cast<LoadInst>(instruction), launches);
    make_atomic_if_watched(dyn_cast<StoreInst>(instruction), launches);
    if (instruction->isAtomic()) replace(instruction, Atomic(*instruction, launches).expand());
  }
}

}  // namespace sateen::spirv
