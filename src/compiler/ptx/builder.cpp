#include "compiler/ptx/builder.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <array>

#include "support/error.h"

namespace sateen::ptx {

struct Builder::State {
  llvm::CallInst* statement;
  std::vector<llvm::Value*>* slots;
  llvm::IRBuilder<> ir;
  std::vector<llvm::BasicBlock*> blocks;  ///< Made for this statement and not yet part of the function's flow.
  llvm::Function* function = statement->getFunction();

  llvm::Type* lower(Type type) {
    if (type == kVoid) return ir.getVoidTy();
    if (type == kPointer) return ir.getPtrTy();
    llvm::Type* lane = ir.getIntNTy(type.bits);
    if (type.kind == Type::Kind::kFloat)
      lane = type.bits == 16 ? ir.getHalfTy() : type.bits == 32 ? ir.getFloatTy() : ir.getDoubleTy();
    return type.lanes == 1 ? lane : llvm::FixedVectorType::get(lane, type.lanes);
  }

  llvm::SyncScope::ID lower(Scope scope) const {
    constexpr std::array kNames = {"singlethread", "block", "device", ""};
    return ir.getContext().getOrInsertSyncScopeID(kNames[static_cast<size_t>(scope)]);
  }

  llvm::IRBuilder<> entry() const { return {&function->getEntryBlock(), function->getEntryBlock().begin()}; }
};

namespace {

llvm::IRBuilder<>& ir_of(Value value) { return value.builder->state().ir; }

llvm::AtomicOrdering lower(Order order) {
  switch (order) {
    case Order::kRelaxed:
      return llvm::AtomicOrdering::Monotonic;
    case Order::kAcquire:
      return llvm::AtomicOrdering::Acquire;
    case Order::kRelease:
      return llvm::AtomicOrdering::Release;
    case Order::kAcquireRelease:
      return llvm::AtomicOrdering::AcquireRelease;
    case Order::kSequential:
      return llvm::AtomicOrdering::SequentiallyConsistent;
    default:
      return llvm::AtomicOrdering::NotAtomic;
  }
}

Type type_of(const llvm::Type* type) {
  if (type->isPointerTy()) return kPointer;
  if (type->isIntegerTy(1)) return kPredicate;
  const unsigned bits = type->getPrimitiveSizeInBits();
  if (bits == 0 || bits > 128) throw UserError("an operand does not fit a register");
  if (type->isHalfTy() || type->isFloatTy() || type->isDoubleTy()) return kF32.with_bits(bits);
  return unsigned_type(bits);
}

llvm::Align alignment(Type type) { return llvm::Align(type.total_bits() / 8); }

std::vector<llvm::Value*> unwrap(const std::vector<Value>& values) {
  std::vector<llvm::Value*> result;
  result.reserve(values.size());
  for (const Value& value : values) result.push_back(value.ir);
  return result;
}

}  // namespace

Value Value::as(Type other) const {
  if (type.total_bits() != other.total_bits()) throw InternalError("a bit cast in inline PTX changes the size");
  llvm::IRBuilder<>& b = ir_of(*this);
  if (type == other) return *this;
  if (type == kPointer) return Value{builder, b.CreatePtrToInt(ir, b.getInt64Ty()), kU64}.as(other);
  if (other == kPointer) return {builder, b.CreateIntToPtr(as(kU64).ir, b.getPtrTy()), other};
  return {builder, b.CreateBitCast(ir, builder->state().lower(other)), other};
}

Value Value::to(Type other) const {
  llvm::IRBuilder<>& b = ir_of(*this);
  llvm::Type* target = builder->state().lower(other);
  if (type.is_floating() && other.is_floating()) return {builder, b.CreateFPCast(ir, target), other};
  if (type.is_floating()) {
    const auto id = other.is_signed() ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
    return {builder, b.CreateIntrinsic(target, id, {ir}), other};
  }
  if (other.is_floating())
    return {builder, type.is_signed() ? b.CreateSIToFP(ir, target) : b.CreateUIToFP(ir, target), other};
  return {builder, b.CreateIntCast(ir, target, type.is_signed()), other};
}

Value Value::constant(int64_t number) const { return builder->constant(type, number); }
Value Value::real(double number) const { return {builder, llvm::ConstantFP::get(ir->getType(), number), type}; }

std::optional<uint64_t> Value::known() const {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(ir)) return number->getValue().getLimitedValue();
  return std::nullopt;
}

Value Value::lane(unsigned index) const {
  if (type.lanes == 1) return *this;
  return {builder, ir_of(*this).CreateExtractElement(ir, index), type.with_lanes(1)};
}

Value Value::field(unsigned first, Type field) const {
  return (first ? *this >> first : *this).to(unsigned_type(field.total_bits())).as(field);
}

Value apply(Operator op, Value a, Value b) {
  using I = llvm::Instruction;
  // Unsigned, signed, floating.
  constexpr std::array<std::array<I::BinaryOps, 3>, 10> kOpcodes = {{{I::Add, I::Add, I::FAdd},
                                                                     {I::Sub, I::Sub, I::FSub},
                                                                     {I::Mul, I::Mul, I::FMul},
                                                                     {I::UDiv, I::SDiv, I::FDiv},
                                                                     {I::URem, I::SRem, I::FRem},
                                                                     {I::And, I::And, I::And},
                                                                     {I::Or, I::Or, I::Or},
                                                                     {I::Xor, I::Xor, I::Xor},
                                                                     {I::Shl, I::Shl, I::Shl},
                                                                     {I::LShr, I::AShr, I::LShr}}};
  const bool floating = a.type.kind == Type::Kind::kFloat;
  const I::BinaryOps opcode = kOpcodes[static_cast<size_t>(op)][floating ? 2 : a.type.is_signed()];
  llvm::Value* result = ir_of(a).CreateBinOp(opcode, a.ir, b.ir);
  if (auto* instruction = llvm::dyn_cast<I>(result); instruction && floating) instruction->setHasAllowContract(true);
  return {a.builder, result, a.type};
}

Value compare(Comparison comparison, Value a, Value b) {
  using C = llvm::CmpInst;
  constexpr std::array<std::array<C::Predicate, 3>, 6> kPredicates = {{{C::ICMP_EQ, C::ICMP_EQ, C::FCMP_OEQ},
                                                                       {C::ICMP_NE, C::ICMP_NE, C::FCMP_ONE},
                                                                       {C::ICMP_ULT, C::ICMP_SLT, C::FCMP_OLT},
                                                                       {C::ICMP_ULE, C::ICMP_SLE, C::FCMP_OLE},
                                                                       {C::ICMP_UGT, C::ICMP_SGT, C::FCMP_OGT},
                                                                       {C::ICMP_UGE, C::ICMP_SGE, C::FCMP_OGE}}};
  const size_t column = a.type.kind == Type::Kind::kFloat ? 2 : a.type.is_signed();
  return {a.builder, ir_of(a).CreateCmp(kPredicates[static_cast<size_t>(comparison)][column], a.ir, b.ir),
          kPredicate.with_lanes(a.type.lanes)};
}

Value select(Value condition, Value if_true, Value if_false) {
  return {if_true.builder, ir_of(if_true).CreateSelect(condition.ir, if_true.ir, if_false.ir), if_true.type};
}

Value operator-(Value a) {
  return {a.builder, a.type.is_floating() ? ir_of(a).CreateFNeg(a.ir) : ir_of(a).CreateNeg(a.ir), a.type};
}

Value is_nan(Value a) { return {a.builder, ir_of(a).CreateFCmpUNO(a.ir, a.ir), kPredicate.with_lanes(a.type.lanes)}; }

Value gather(std::span<const Value> lanes) {
  Value vector = lanes[0];
  if (lanes.size() == 1) return vector;
  vector.type.lanes = lanes.size();
  vector.ir = llvm::PoisonValue::get(vector.builder->state().lower(vector.type));
  for (size_t i = 0; i < lanes.size(); ++i) vector.ir = ir_of(vector).CreateInsertElement(vector.ir, lanes[i].ir, i);
  return vector;
}

Value intrinsic(std::string_view name, const std::vector<Value>& arguments) {
  const Value& first = arguments[0];
  const llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID("llvm." + std::string(name));
  return {first.builder, ir_of(first).CreateIntrinsic(first.ir->getType(), id, unwrap(arguments)), first.type};
}

Builder::Builder(llvm::CallInst& statement, std::vector<llvm::Value*>& slots)
    : state_(new State{&statement, &slots, llvm::IRBuilder<>(&statement)}) {
  state_->ir.SetInsertPoint(new_block());
}

Builder::~Builder() {
  for (llvm::BasicBlock* block : state_->blocks) block->dropAllReferences();
  for (llvm::BasicBlock* block : state_->blocks) block->eraseFromParent();
}

void Builder::replace_statement(std::span<const Value> outputs) {
  llvm::IRBuilder<>& b = state_->ir;
  llvm::CallInst* statement = state_->statement;
  if (auto* type = llvm::dyn_cast<llvm::StructType>(statement->getType())) {
    llvm::Value* all = llvm::PoisonValue::get(type);
    for (unsigned i = 0; i < outputs.size(); ++i)
      all = b.CreateInsertValue(all, b.CreateBitCast(outputs[i].ir, type->getElementType(i)), i);
    statement->replaceAllUsesWith(all);
  } else if (!outputs.empty()) {
    statement->replaceAllUsesWith(b.CreateBitCast(outputs[0].ir, statement->getType()));
  }

  llvm::BasicBlock* head = statement->getParent();
  if (state_->blocks.size() == 1) {
    head->splice(statement->getIterator(), state_->blocks[0]);
  } else {
    llvm::BasicBlock* tail = head->splitBasicBlock(statement);
    head->getTerminator()->setSuccessor(0, state_->blocks[0]);
    b.CreateBr(tail);
    tail->moveAfter(b.GetInsertBlock());
    state_->blocks.clear();
  }
  statement->eraseFromParent();
}

Value Builder::wrap(llvm::Value* value) {
  const Type type = type_of(value->getType());
  return {this, state_->ir.CreateBitCast(value, state_->lower(type)), type};
}

std::vector<Type> Builder::output_types() const {
  llvm::Type* type = state_->statement->getType();
  if (type->isVoidTy()) return {};
  if (!type->isStructTy()) return {type_of(type)};
  std::vector<Type> types;
  for (const llvm::Type* element : type->subtypes()) types.push_back(type_of(element));
  return types;
}

std::optional<std::pair<Value, bool>> Builder::symbol(std::string_view name) {
  constexpr unsigned kSharedAddressSpace = 3;
  llvm::GlobalVariable* variable = state_->function->getParent()->getNamedGlobal(name);
  if (!variable) return std::nullopt;
  llvm::Value* pointer = state_->ir.CreateAddrSpaceCast(variable, state_->ir.getPtrTy());
  return std::pair(Value{this, pointer, kPointer}, variable->getAddressSpace() == kSharedAddressSpace);
}

Value Builder::constant(Type type, int64_t number) {
  llvm::Type* lowered = state_->lower(type);
  if (type.kind == Type::Kind::kFloat) return {this, llvm::ConstantFP::get(lowered, static_cast<double>(number)), type};
  return {this, llvm::ConstantInt::get(lowered, llvm::APInt(64, number).sextOrTrunc(type.bits)), type};
}

Value Builder::call(std::string_view name, Type result, const std::vector<Value>& arguments, Effect effect) {
  std::vector<llvm::Type*> parameters;
  parameters.reserve(arguments.size());
  for (const Value& argument : arguments) parameters.push_back(argument.ir->getType());
  auto* type = llvm::FunctionType::get(state_->lower(result), parameters, false);
  llvm::Module& module = *state_->function->getParent();
  llvm::Function* callee = module.getFunction(name);
  if (!callee) {
    callee = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
    callee->setDoesNotThrow();
    if (effect == Effect::kCollective) callee->setConvergent();
    if (effect == Effect::kNone) {
      callee->setDoesNotAccessMemory();
      callee->setWillReturn();
    }
  }
  return {this, state_->ir.CreateCall(type, callee, unwrap(arguments)), result};
}

Variable Builder::variable(Type type) {
  llvm::IRBuilder<> entry = state_->entry();
  entry.SetCurrentDebugLocation({});
  llvm::AllocaInst* slot = entry.CreateAlloca(state_->lower(type));
  entry.CreateStore(llvm::Constant::getNullValue(slot->getAllocatedType()), slot);
  state_->slots->push_back(slot);
  return {slot, type};
}

Value Builder::get(Variable variable) {
  return {this, state_->ir.CreateLoad(state_->lower(variable.type), variable.slot), variable.type};
}

void Builder::set(Variable variable, Value value) { state_->ir.CreateStore(value.as(variable.type).ir, variable.slot); }

Value Builder::scratch(unsigned bytes) {
  llvm::AllocaInst* slot = state_->entry().CreateAlloca(llvm::ArrayType::get(state_->ir.getInt8Ty(), bytes));
  slot->setAlignment(llvm::Align(8));
  return {this, slot, kPointer};
}

Value Builder::offset(Value pointer, int64_t bytes) {
  if (bytes == 0) return pointer;
  return {this, state_->ir.CreatePtrAdd(pointer.ir, state_->ir.getInt64(bytes)), kPointer};
}

Value Builder::load(Type type, Value pointer, Access access) {
  llvm::LoadInst* load =
      state_->ir.CreateAlignedLoad(state_->lower(type), pointer.ir, alignment(type), access.order == Order::kVolatile);
  if (access.order >= Order::kRelaxed) load->setAtomic(lower(access.order), state_->lower(access.scope));
  if (access.order == Order::kInvariant)
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(load->getContext(), {}));
  return {this, load, type};
}

void Builder::store(Value value, Value pointer, Access access) {
  llvm::StoreInst* store =
      state_->ir.CreateAlignedStore(value.ir, pointer.ir, alignment(value.type), access.order == Order::kVolatile);
  if (access.order >= Order::kRelaxed) store->setAtomic(lower(access.order), state_->lower(access.scope));
}

Value Builder::read_modify_write(std::string_view operation, Value pointer, Value value, Access access) {
  using Rmw = llvm::AtomicRMWInst;
  for (unsigned i = Rmw::FIRST_BINOP; i <= Rmw::LAST_BINOP; ++i) {
    const auto op = static_cast<Rmw::BinOp>(i);
    if (std::string_view(Rmw::getOperationName(op)) != operation) continue;
    return {this,
            state_->ir.CreateAtomicRMW(op, pointer.ir, value.ir, alignment(value.type), lower(access.order),
                                       state_->lower(access.scope)),
            value.type};
  }
  throw InternalError("atomicrmw has no operation {}", operation);
}

Value Builder::compare_and_swap(Value pointer, Value expected, Value desired, Access access) {
  const llvm::AtomicOrdering order = lower(access.order);
  llvm::Value* pair = state_->ir.CreateAtomicCmpXchg(pointer.ir, expected.ir, desired.ir, alignment(expected.type),
                                                     order, llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order),
                                                     state_->lower(access.scope));
  return {this, state_->ir.CreateExtractValue(pair, 0), expected.type};
}

void Builder::fence(Access access) { state_->ir.CreateFence(lower(access.order), state_->lower(access.scope)); }

llvm::BasicBlock* Builder::new_block() {
  llvm::BasicBlock* block = llvm::BasicBlock::Create(state_->ir.getContext(), "", state_->function,
                                                     state_->statement->getParent()->getNextNode());
  return state_->blocks.emplace_back(block);
}

void Builder::begin(llvm::BasicBlock* block) {
  llvm::IRBuilder<>& b = state_->ir;
  if (!b.GetInsertBlock()->getTerminator()) b.CreateBr(block);
  block->moveAfter(b.GetInsertBlock());
  b.SetInsertPoint(block);
}

void Builder::branch_if(Value condition, llvm::BasicBlock* target) {
  llvm::BasicBlock* next = new_block();
  if (condition.known() == 1)
    state_->ir.CreateBr(target);
  else
    state_->ir.CreateCondBr(condition.ir, target, next);
  begin(next);
}

void Builder::stop() {
  state_->ir.CreateUnreachable();
  begin(new_block());
}

}  // namespace sateen::ptx
