#include "compiler/spirv/variables.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Operator.h>

#include <set>

#include "compiler/passes/alignment.h"
#include "support/error.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

constexpr unsigned kPortableConstantSpace = 4;
constexpr StringRef kOffset = "sateen-offset", kArguments = "sateen.arguments", kDynamic = "sateen.dynamic_shared";

std::optional<uint64_t> offset_of(const GlobalVariable& variable) {
  if (!variable.hasAttribute(kOffset)) return std::nullopt;
  return std::stoull(variable.getAttribute(kOffset).getValueAsString().str());
}

uint64_t size_of(const GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

/// The variable's place after `end`, which then moves past it.
uint64_t append(uint64_t& end, const GlobalVariable& variable) {
  const uint64_t offset = alignTo(end, alignment_of(variable));
  end = offset + size_of(variable);
  return offset;
}

/// Writes a variable's initial value over zeros.
class Encoder {
 public:
  explicit Encoder(const GlobalVariable& variable)
      : variable_(variable), layout_(variable.getDataLayout()), bytes(size_of(variable), '\0') {
    encode(variable.getInitializer(), 0);
  }

 private:
  void encode(const Constant* value, uint64_t at) {
    if (value->isNullValue() || isa<UndefValue>(value)) return;
    Type* type = value->getType();
    if (const auto* data = dyn_cast<ConstantDataSequential>(value)) {
      copy(data->getRawDataValues(), &bytes[at]);
    } else if (isa<ConstantAggregate>(value)) {
      for (const Use& member : value->operands()) {
        const unsigned i = member.getOperandNo();
        encode(cast<Constant>(member),
               at + (type->isStructTy() ? layout_.getStructLayout(cast<StructType>(type))->getElementOffset(i)
                                        : layout_.getTypeAllocSize(member->getType()) * i));
      }
    } else if (isa<ConstantInt, ConstantFP>(value)) {
      const APInt bits =
          isa<ConstantFP>(value) ? cast<ConstantFP>(value)->getValue().bitcastToAPInt() : value->getUniqueInteger();
      StoreIntToMemory(bits, reinterpret_cast<uint8_t*>(&bytes[at]), layout_.getTypeStoreSize(type));
    } else if (is_contained({Instruction::IntToPtr, Instruction::PtrToInt}, Operator::getOpcode(value)) &&
               layout_.getTypeSizeInBits(type) == 64) {
      encode(cast<Constant>(value->getOperand(0)), at);
    } else {
      encode_address(value, at);
    }
  }

  void encode_address(const Constant* value, uint64_t at) {
    APInt offset(64, 0);
    const GlobalVariable* target = nullptr;
    if (value->getType()->isPointerTy())
      target = dyn_cast<GlobalVariable>(value->stripAndAccumulateConstantOffsets(layout_, offset, true));
    const std::optional<uint64_t> start = target ? offset_of(*target) : std::nullopt;
    if (!start)
      throw UserError("the initial value of {} has an address that is not known before a launch",
                      demangle(variable_.getName()));
    pointers.emplace_back(at, *start + offset.getSExtValue());
  }

  const GlobalVariable& variable_;
  const DataLayout& layout_;

 public:
  std::string bytes;
  std::vector<std::pair<uint64_t, uint64_t>> pointers;  ///< Where each lies in the bytes, and its target's offset.
};

void collect_targets(Constant& value, SmallPtrSetImpl<const Constant*>& targets) {
  if (!targets.insert(&value).second || isa<GlobalValue>(value)) return;
  for (const Use& part : value.operands()) collect_targets(*cast<Constant>(part), targets);
}

void expand_constant_expressions(Function& kernel) {
  for (std::vector<Instruction*> pending = all(kernel); !pending.empty();) {
    Instruction* user = pending.back();
    pending.pop_back();
    auto* phi = dyn_cast<PHINode>(user);
    for (Use& operand : user->operands()) {
      const auto* expression = dyn_cast<ConstantExpr>(operand);
      if (!expression) continue;
      Instruction* made = pending.emplace_back(expression->getAsInstruction());
      made->insertBefore((phi ? phi->getIncomingBlock(operand)->getTerminator() : user)->getIterator());
      if (phi)
        phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), made);
      else
        operand.set(made);
    }
  }
}

/// The loads through the pointer, with their offsets. False if it has any other use, or a load spans two words.
bool find_plain_loads(Value* pointer, uint64_t offset, std::vector<std::pair<LoadInst*, uint64_t>>& loads) {
  return all_of(pointer->users(), [&](User* user) {
    if (auto* load = dyn_cast<LoadInst>(user)) {
      loads.emplace_back(load, offset);
      return offset % 8 + load->getDataLayout().getTypeStoreSize(load->getType()) <= 8;
    }
    auto* step = dyn_cast<GetElementPtrInst>(user);
    APInt more(64, 0);
    return step && step->accumulateConstantOffset(step->getDataLayout(), more) &&
           find_plain_loads(step, offset + more.getSExtValue(), loads);
  });
}

/// Words are what a device passes fastest, but it has room for few.
void pass_arguments_as_words(GlobalVariable& arguments) {
  constexpr size_t kMostWords = 96;
  std::vector<std::pair<LoadInst*, uint64_t>> loads;
  if (!find_plain_loads(&arguments, 0, loads)) return;
  std::set<uint64_t> words;
  for (const auto& [load, offset] : loads) words.insert(offset / 8);
  if (words.size() > kMostWords || (!words.empty() && *words.rbegin() * 8 >= size_of(arguments))) return;
  for (const auto& [load, offset] : loads) {
    IRBuilder<> builder(load);
    Type* type = load->getType();
    Value* bits = word(builder, spirv_abi::kFirstArgument + offset / 8);
    if (offset % 8 != 0) bits = builder.CreateLShr(bits, offset % 8 * 8);
    bits = builder.CreateTrunc(bits, builder.getIntNTy(arguments.getDataLayout().getTypeSizeInBits(type)));
    replace(load, type->isPointerTy() ? as_global_pointer(builder, bits) : builder.CreateBitCast(bits, type));
  }
}

}  // namespace

VariableLayout::VariableLayout(Module& whole, const image::Image& image) : image_(image), whole_(whole) {
  SmallPtrSet<const Constant*, 32> wanted;
  for (const image::Variable& variable : image.variables()) wanted.insert(whole.getNamedGlobal(variable.name));
  const auto is_data = [](const GlobalVariable& variable) {
    return variable.hasInitializer() && variable.getAddressSpace() != kLocal &&
           !variable.getName().starts_with("llvm.");
  };
  for (GlobalVariable& variable : make_filter_range(whole.globals(), is_data)) {
    if (variable.isConstant() && variable.hasGlobalUnnamedAddr() && !variable.getInitializer()->needsRelocation())
      continue;
    wanted.insert(&variable);
    collect_targets(*variable.getInitializer(), wanted);
  }
  // Each kernel has its own copy of the rest, which are constants whose addresses do not matter.
  for (const bool constants : {true, false}) {
    for (GlobalVariable& variable : make_filter_range(whole.globals(), is_data)) {
      if (!wanted.contains(&variable) || constants != (variable.getAddressSpace() == kPortableConstantSpace)) continue;
      variable.addAttribute(kOffset, std::to_string(append(bytes_, variable)));
      alignment_ = std::max(alignment_, alignment_of(variable).value());
      variables_.push_back(&variable);
    }
    if (constants) constant_bytes_ = bytes_;
  }
}

spirv_abi::Variables VariableLayout::initial_values() const {
  spirv_abi::Variables result{.bytes = bytes_, .alignment = alignment_};
  for (const image::Variable& named : image_.variables()) {
    const GlobalVariable* variable = whole_.getNamedGlobal(named.name);
    const std::optional<uint64_t> offset = variable ? offset_of(*variable) : std::nullopt;
    if (!offset) throw UserError("the device variable {} is not defined", demangle(named.name));
    result.offsets.push_back(*offset);
  }
  for (const GlobalVariable* variable : variables_) {
    if (variable->getInitializer()->isNullValue() || isa<UndefValue>(variable->getInitializer())) continue;
    Encoder encoded(*variable);
    for (const auto& [at, target] : encoded.pointers) result.pointers.push_back({result.pieces.size(), at, target});
    result.pieces.push_back({*offset_of(*variable), std::move(encoded.bytes)});
  }
  return result;
}

GlobalVariable* declare_arguments(Module& module, uint64_t bytes) {
  auto* arguments = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), bytes), true,
                                       GlobalValue::ExternalLinkage, nullptr, kArguments);
  arguments->setAlignment(Align(128));
  return arguments;
}

void detach_variables(Module& module) {
  Type* unsized = ArrayType::get(Type::getInt8Ty(module.getContext()), 0);
  auto* dynamic = new GlobalVariable(module, unsized, false, GlobalValue::ExternalLinkage, nullptr, kDynamic, nullptr,
                                     GlobalValue::NotThreadLocal, kLocal);
  dynamic->setAlignment(Align(spirv_abi::kSharedUnit));
  for (GlobalVariable& variable : module.globals()) {
    const bool is_shared = variable.getAddressSpace() == kLocal;
    if (is_shared && variable.isDeclaration() && &variable != dynamic) {
      dynamic->setAlignment(std::max(alignment_of(*dynamic), alignment_of(variable)));
      variable.replaceAllUsesWith(dynamic);
    } else if (is_shared || variable.hasAttribute(kOffset)) {
      variable.setComdat(nullptr);
      variable.setAlignment(alignment_of(variable));
      const bool is_known = variable.isConstant() && variable.hasDefinitiveInitializer();
      if (!is_known) variable.setInitializer(nullptr);
      variable.setLinkage(is_known ? GlobalValue::AvailableExternallyLinkage : GlobalValue::ExternalLinkage);
      if (variable.getAddressSpace() == kPortableConstantSpace) variable.setConstant(true);
    }
  }
}

void place_variables(Function& kernel, uint64_t constant_bytes, spirv_abi::KernelCode& code) {
  Module& module = *kernel.getParent();
  expand_constant_expressions(kernel);
  for (GlobalVariable& variable : module.globals()) variable.removeDeadConstantUsers();
  if (GlobalVariable* arguments = module.getNamedGlobal(kArguments)) pass_arguments_as_words(*arguments);

  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto in_block = [&](spirv_abi::Word block, uint64_t offset) {
    return builder.CreateInBoundsPtrAdd(as_global_pointer(builder, word(builder, block)), builder.getInt64(offset));
  };
  Value* shared = call_pure(builder, kSharedBaseCall, builder.getPtrTy(kLocal));
  const auto put = [&](GlobalVariable& variable, Value* address) {
    variable.replaceUsesWithIf(builder.CreateAddrSpaceCast(address, variable.getType()),
                               [](const Use& use) { return isa<Instruction>(use.getUser()); });
  };
  uint64_t shared_bytes = 0, pool_bytes = 0;
  for (GlobalVariable& variable : module.globals()) {
    if (none_of(variable.users(), IsaPred<Instruction>) || variable.getName() == kDynamic) continue;
    if (variable.getAddressSpace() == kLocal) {
      code.shared_alignment = std::max<uint32_t>(code.shared_alignment, alignment_of(variable).value());
      put(variable, builder.CreateInBoundsPtrAdd(shared, builder.getInt64(append(shared_bytes, variable))));
    } else if (variable.getName() == kArguments) {
      put(variable, in_block(spirv_abi::kArgumentBuffer, 0));
    } else if (const std::optional<uint64_t> offset = offset_of(variable)) {
      put(variable, in_block(spirv_abi::kVariables, *offset));
    } else if (variable.hasInitializer() && variable.isConstant() && !variable.getInitializer()->needsRelocation()) {
      code.constants.resize(append(pool_bytes, variable));
      put(variable, in_block(spirv_abi::kConstants, code.constants.size()));
      code.constants += Encoder(variable).bytes;
    } else {
      throw UserError("the device variable {} is not defined", demangle(variable.getName()));
    }
  }
  code.shared_bytes = alignTo(shared_bytes, spirv_abi::kSharedUnit);
  if (GlobalVariable* dynamic = module.getNamedGlobal(kDynamic)) {
    code.shared_alignment = std::max<uint32_t>(code.shared_alignment, alignment_of(*dynamic).value());
    code.shared_bytes = alignTo(shared_bytes, alignment_of(*dynamic));
    put(*dynamic, builder.CreateInBoundsPtrAdd(shared, builder.getInt64(code.shared_bytes)));
  }

  constexpr std::pair<StringRef, spirv_abi::Word> kPointers[] = {{"__sateen_output", spirv_abi::kOutput},
                                                                 {"__sateen_heap", spirv_abi::kHeap},
                                                                 {"__sateen_grid_barrier", spirv_abi::kGridBarrier}};
  for (CallInst* query : all<CallInst>(kernel)) {
    const StringRef name = callee_name(query);
    builder.SetInsertPoint(query);
    Type* type = query->getType();
    if (const auto* found = find_if(kPointers, [&](const auto& entry) { return entry.first == name; });
        found != std::end(kPointers)) {
      replace(query, as_global_pointer(builder, word(builder, found->second)));
    } else if (name == "__sateen_shared_pointer") {
      Value* offset = builder.CreateZExt(query->getArgOperand(0), builder.getInt64Ty());
      replace(query, builder.CreateAddrSpaceCast(builder.CreatePtrAdd(shared, offset), type));
    } else if (name == "__sateen_is_shared") {
      Value* end = builder.CreateAdd(word(builder, spirv_abi::kDynamicShared), builder.getInt64(code.shared_bytes));
      replace(query, call(builder, "__sateen_spirv_is_shared", type, {query->getArgOperand(0), end}));
    } else if (name == "__sateen_is_constant") {
      Value* offset =
          builder.CreatePtrDiff(builder.getInt8Ty(), query->getArgOperand(0), in_block(spirv_abi::kVariables, 0));
      replace(query, builder.CreateZExt(builder.CreateICmpULT(offset, builder.getInt64(constant_bytes)), type));
    }
  }
}

}  // namespace sateen::spirv
