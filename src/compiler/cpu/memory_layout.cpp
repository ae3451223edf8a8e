#include "compiler/cpu/memory_layout.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

#include "compiler/cpu/probes/instrument.h"
#include "compiler/cpu/target.h"
#include "compiler/passes/alignment.h"
#include "image/probes.h"
#include "support/error.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

constexpr StringRef kInitializer = "sateen.initialize";

bool is_data(const GlobalVariable& variable) {
  return variable.hasInitializer() && variable.getAddressSpace() != kSharedAddressSpace &&
         !variable.getName().starts_with("llvm.");
}

bool mentions(const Constant& constant, const AreaLayout& layout) {
  if (isa<GlobalValue>(constant)) return layout.contains(constant.getName());
  return any_of(constant.operands(), [&](const Use& part) { return mentions(*cast<Constant>(part), layout); });
}

std::string address_variable(const Function& function) { return "sateen.address." + function.getName().str(); }

/// Kernels have their own copies of functions too. One that an initial value names gets a variable with its one
/// address.
void add_function_addresses(Constant& value, AreaLayout& area) {
  if (auto* function = dyn_cast<Function>(&value); function && !area.contains(address_variable(*function)))
    area.add(*new GlobalVariable(*function->getParent(), function->getType(), false, GlobalValue::InternalLinkage,
                                 function, address_variable(*function)));
  if (!isa<GlobalValue>(value))
    for (const Use& part : value.operands()) add_function_addresses(*cast<Constant>(part), area);
}

/// Stores a constant piece by piece where it holds addresses, which are known only at run time.
void store_initial_value(IRBuilder<>& builder, Value* address, Constant* value) {
  if (value->isNullValue() || isa<UndefValue>(value)) return;
  Module& module = *builder.GetInsertBlock()->getModule();
  Type* type = value->getType();
  if (!type->isAggregateType()) {
    builder.CreateAlignedStore(value, address, Align(1));
  } else if (!value->needsRelocation()) {
    auto* bytes = new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage, value);
    builder.CreateMemCpy(address, Align(1), bytes, Align(1), module.getDataLayout().getTypeAllocSize(type));
  } else {
    for (unsigned i = 0; i < value->getNumOperands(); ++i)
      store_initial_value(builder, builder.CreateConstGEP2_32(type, address, 0, i), value->getAggregateElement(i));
  }
}

}  // namespace

void AreaLayout::add(const GlobalVariable& variable) {
  if (contains(variable.getName())) return;
  const uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  bytes_ = alignTo(bytes_, std::max(alignment_of(variable).value(), size >= kCacheLine ? uint64_t{kCacheLine} : 1));
  offsets_[variable.getName().str()] = bytes_;
  bytes_ += size + (variable.hasAttribute(kGapAttribute) ? probes::kGap : 0);
}

uint64_t AreaLayout::offset(StringRef name) const {
  const auto found = offsets_.find(name.str());
  if (found == offsets_.end()) throw UserError("the device variable {} is not defined", demangle(name));
  return found->second;
}

std::vector<std::string> AreaLayout::names() const {
  const auto keys = make_first_range(offsets_);
  return {keys.begin(), keys.end()};
}

VariableLayout::VariableLayout(Module& whole, ArrayRef<std::string> named_by_host) {
  const std::set<StringRef> named(named_by_host.begin(), named_by_host.end());
  std::vector<GlobalVariable*> unique, fixed;
  for (GlobalVariable& variable : whole.globals()) {
    if (!is_data(variable)) continue;
    if (!variable.hasName()) variable.setName("sateen.variable");
    // Each kernel's object has its own copy of the others, so their addresses must not matter.
    const bool is_unique =
        !variable.isConstant() || !variable.hasGlobalUnnamedAddr() || named.contains(variable.getName());
    (is_unique ? unique : fixed).push_back(&variable);
  }
  for (const GlobalVariable* variable : unique)
    if (variable->getAddressSpace() == kConstantAddressSpace) area.add(*variable);
  constant_bytes = area.bytes();
  for (const GlobalVariable* variable : unique) area.add(*variable);
  for (GlobalVariable* variable : unique) add_function_addresses(*variable->getInitializer(), area);
  // A table of such variables' addresses differs from one device to the next, too.
  for (uint64_t before = 0; before != area.bytes();) {
    before = area.bytes();
    for (const GlobalVariable* variable : fixed)
      if (mentions(*variable->getInitializer(), area)) area.add(*variable);
  }
}

Function* build_initializer(Module& module, const VariableLayout& variables) {
  IRBuilder<> builder(module.getContext());
  auto* function = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                                    GlobalValue::ExternalLinkage, kInitializer, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", function));
  for (const std::string& name : variables.area.names())
    store_initial_value(builder,
                        builder.CreatePtrAdd(function->getArg(0), builder.getInt64(variables.area.offset(name))),
                        module.getNamedGlobal(name)->getInitializer());
  builder.CreateRetVoid();
  return function;
}

Placement::Placement(Module& module, const VariableLayout& variables, AreaLayout shared)
    : module_(module), shared_(std::move(shared)), variables_(variables) {
  Type* unsized = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
  GlobalVariable* dynamic = declare(unsized, dynamic_alignment_, false, {Area::kDynamicShared, 0});
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
    const StringRef name = variable->getName();
    Type* type = variable->getValueType();
    GlobalVariable* generic = nullptr;
    if (variable->getAddressSpace() == kSharedAddressSpace && variable->isDeclaration()) {
      dynamic_alignment_ = std::max(dynamic_alignment_, alignment_of(*variable));
      generic = dynamic;
    } else if (variable->getAddressSpace() == kSharedAddressSpace) {
      shared_.add(*variable);
      generic = declare(type, alignment_of(*variable), false, {Area::kShared, shared_.offset(name)});
    } else if (variable != dynamic && (variables.area.contains(name) || variable->isDeclaration())) {
      const bool constant = variable->getAddressSpace() == kConstantAddressSpace || variable->isConstant();
      generic = declare(type, alignment_of(*variable), constant, {Area::kVariables, variables.area.offset(name)});
      if (variable->isConstant() && variable->hasDefinitiveInitializer()) {
        generic->setInitializer(variable->getInitializer());
        generic->setLinkage(GlobalValue::AvailableExternallyLinkage);
      }
    } else if (variable->getAddressSpace() != 0) {
      generic = new GlobalVariable(module, type, variable->isConstant(), GlobalValue::InternalLinkage,
                                   variable->getInitializer());
      generic->setAlignment(alignment_of(*variable));
    } else {
      continue;
    }
    variable->replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(generic, variable->getType()));
    variable->eraseFromParent();
  }
  // Keeps the declarations that places_ points to from being dropped.
  appendToCompilerUsed(module, to_vector_of<GlobalValue*>(make_first_range(places_)));
}

GlobalVariable* Placement::declare(Type* type, Align alignment, bool constant, Place place) {
  auto* variable = new GlobalVariable(module_, type, constant, GlobalValue::ExternalLinkage, nullptr, "sateen.placed");
  variable->setAlignment(alignment);
  places_[variable] = place;
  return variable;
}

GlobalVariable* Placement::declare_arguments(uint64_t bytes) {
  Type* type = ArrayType::get(Type::getInt8Ty(module_.getContext()), bytes);
  GlobalVariable* arguments = declare(type, Align(256), true, {Area::kArguments, 0});
  appendToCompilerUsed(module_, {arguments});
  return arguments;
}

bool Placement::is_shared(const Value* object) const {
  if (builtin_of(object) == Builtin::kSharedPointer) return true;
  const auto* found = places_.find(const_cast<GlobalVariable*>(dyn_cast<GlobalVariable>(object)));
  return found != places_.end() && (found->second.area == Area::kShared || found->second.area == Area::kDynamicShared);
}

uint64_t Placement::dynamic_shared_offset() const { return alignTo(shared_.bytes(), dynamic_alignment_); }

void Placement::apply() {
  removeFromUsedLists(module_, [](Constant*) { return true; });
  for (Function& function : module_) {
    for (LoadInst* load : instructions_of<LoadInst>(function)) {
      const auto* object = dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand()));
      if (object && object->isConstant() && load->isSimple())
        load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(module_.getContext(), {}));
    }
    lower_address_queries(function);
  }
  for (Function& function : module_) use_common_address(function);
  for (GlobalVariable* variable : make_first_range(places_)) variable->setInitializer(nullptr);
  for (auto [variable, place] : places_) {
    variable->removeDeadConstantUsers();
    convertUsersOfConstantsToInstructions({variable});
    DenseMap<Function*, Value*> addresses;
    for (Use& use : make_early_inc_range(variable->uses())) {
      auto* user = dyn_cast<Instruction>(use.getUser());
      if (!user) throw UserError("a constant table holds the address of a shared variable, which is not supported");
      Value*& address = addresses[user->getFunction()];
      if (!address) {
        IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        address = builder.CreateInBoundsPtrAdd(area_base(builder, place.area), builder.getInt64(place.offset));
      }
      use.set(address);
      uses_variables_ |= place.area == Area::kVariables;
    }
    variable->eraseFromParent();
  }
  places_.clear();
}

void Placement::use_common_address(Function& function) {
  if (!variables_.area.contains(address_variable(function))) return;
  const uint64_t offset = variables_.area.offset(address_variable(function));
  for (User* user : SmallSetVector<User*, 8>(function.user_begin(), function.user_end())) {
    auto* instruction = dyn_cast<Instruction>(user);
    const auto* call = dyn_cast<CallInst>(user);
    if (!instruction || (call && call->getCalledOperand() == &function) ||
        instruction->getFunction()->getName() == kInitializer)
      continue;
    IRBuilder<> builder(&*instruction->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* slot = builder.CreatePtrAdd(area_base(builder, Area::kVariables), builder.getInt64(offset));
    instruction->replaceUsesOfWith(&function, builder.CreateLoad(function.getType(), slot));
    uses_variables_ = true;
  }
}

void Placement::lower_address_queries(Function& function) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    IRBuilder<> builder(call);
    const auto offset_in = [&](Area area) {
      return builder.CreatePtrDiff(builder.getInt8Ty(), call->getArgOperand(0), area_base(builder, area));
    };
    const auto lies_in = [&](Area area, uint64_t bytes) {
      return builder.CreateZExt(builder.CreateICmpULT(offset_in(area), builder.getInt64(bytes)), call->getType());
    };
    switch (builtin_of(call)) {
      case Builtin::kIsShared:
        replace_instruction(call, lies_in(Area::kShared, cpu_abi::kSharedBytes));
        break;
      case Builtin::kIsConstant:
        uses_variables_ |= variables_.constant_bytes != 0;
        replace_instruction(call, lies_in(Area::kVariables, variables_.constant_bytes));
        break;
      case Builtin::kSharedAddress:
        replace_instruction(call, builder.CreateTrunc(offset_in(Area::kShared), call->getType()));
        break;
      case Builtin::kSharedPointer:
        replace_instruction(
            call, builder.CreateInBoundsPtrAdd(area_base(builder, Area::kShared),
                                               builder.CreateZExt(call->getArgOperand(0), builder.getInt64Ty())));
        break;
      default:
        break;
    }
  }
}

}  // namespace sateen::cpu
