// The last steps to SPIR-V. LLVM's back end aborts on what it cannot handle, or drops it, so whatever is not on a short
// list is refused first.
#include <llvm-c/Target.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

#include "compiler/passes/dump.h"
#include "compiler/spirv/passes.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

void name_built_ins(Function& kernel) {
  constexpr std::pair<StringRef, StringRef> kPositions[] = {{kLocalIdCall, "get_local_id"},
                                                            {kGroupIdCall, "get_group_id"}};
  for (CallInst* call : all<CallInst>(kernel)) {
    IRBuilder<> builder(call);
    StringRef name = callee_name(call);
    const SmallVector<Value*> arguments(call->args());
    const auto* position = find_if(kPositions, [&](const auto& entry) { return entry.first == name; });
    if (position != std::end(kPositions))
      replace(call, builder.CreateTrunc(call_built_in(builder, position->second, builder.getInt64Ty(), arguments),
                                        call->getType(), "", true, true));
    else if (name.consume_front(kAtomicCallPrefix))
      replace(call,
              call_built_in(builder, ("__spirv_Atomic" + name.split('.').first).str(), call->getType(), arguments));
  }
}

void check_call(const CallInst& call) {
  if (call.isInlineAsm()) refuse(call, "this inline assembly cannot run on an OpenCL device");
  const StringRef name = callee_name(&call);
  const std::string plain = demangle(name);
  const auto starts = [&](StringRef prefix) { return StringRef(plain).starts_with(prefix); };
  const StringRef kKnown[] = {"__spirv_", "get_local_id(", "get_group_id(", "clock_read_device("};
  if (name != kWordCall && name != kSharedBaseCall && none_of(kKnown, starts))
    refuse(call, plain + " is not available on an OpenCL device");
}

void check(const Instruction& instruction, const Launches& launches) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) check_call(*call);
  Type* type = instruction.getType();
  const auto* vector = dyn_cast<FixedVectorType>(type);
  if (vector && vector->getNumElements() > 1 && vector->getNumElements() <= 4 &&
      isa<LoadInst, InsertElementInst, CallInst>(instruction))
    type = vector->getElementType();
  if (type->isDoubleTy() && !launches.has(spirv_abi::kDoubles))
    refuse(instruction, "the device has no double precision");
  const bool is_plain = type->isVoidTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
                        type->isHalfTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
  if (!is_plain) refuse(instruction, "Sateen cannot express `" + text_of(instruction) + "` in SPIR-V");
}

void remove_undefined(Instruction& instruction) {
  for (Use& operand : instruction.operands())
    if (auto* constant = dyn_cast<Constant>(operand);
        constant && (isa<UndefValue>(constant) || constant->containsUndefOrPoisonElement()))
      operand.set(
          isa<UndefValue>(constant)
              ? Constant::getNullValue(constant->getType())
              : Constant::replaceUndefsWith(constant, Constant::getNullValue(constant->getType()->getScalarType())));
}

/// Takes away what SPIR-V has no words for.
void simplify(Instruction* instruction) {
  instruction->dropUnknownNonDebugMetadata();
  if (isa<FPMathOperator>(instruction)) instruction->copyFastMathFlags(FastMathFlags());
  if (isa<FreezeInst>(instruction)) replace(instruction, instruction->getOperand(0));
}

/// The back end joins a conversion of a conversion itself, and gets the widths wrong.
void join_conversions(Function& kernel) {
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel)) {
    for (Instruction& outer : make_early_inc_range(*block)) {
      if (!isa<TruncInst, ZExtInst, SExtInst>(outer)) continue;
      IRBuilder<> builder(&outer);
      Type* type = outer.getType();
      auto* inner = dyn_cast<Instruction>(outer.getOperand(0));
      if (type->isIntegerTy(1)) {
        replace(&outer, builder.CreateIsNotNull(builder.CreateAnd(outer.getOperand(0), 1)));
      } else if (isa_and_nonnull<TruncInst, ZExtInst, SExtInst>(inner)) {
        const bool keeps_sign = isa<SExtInst>(outer) && isa<TruncInst>(inner) && inner->hasNoSignedWrap();
        Value* joined = builder.CreateIntCast(inner->getOperand(0), type, isa<SExtInst>(inner) || keeps_sign);
        const unsigned width = type->getIntegerBitWidth(), middle = inner->getType()->getIntegerBitWidth();
        const bool is_unsigned = isa<ZExtInst>(inner) || (isa<TruncInst>(inner) && inner->hasNoUnsignedWrap());
        if (isa<ZExtInst>(outer) && !is_unsigned)
          joined = builder.CreateAnd(joined, APInt::getLowBitsSet(width, middle));
        if (isa<SExtInst>(outer) && isa<TruncInst>(inner) && !keeps_sign)
          joined = builder.CreateAShr(builder.CreateShl(joined, width - middle), width - middle);
        replace(&outer, joined);
      }
    }
  }
}

Function* add_parameters(Function& body, spirv_abi::KernelCode& code) {
  IRBuilder<> builder(body.getContext());
  std::map<unsigned, unsigned> parameters;
  for (const CallInst* call : calls_to(body, kWordCall)) parameters[literal(*call)] = 0;
  SmallVector<Type*> types{builder.getPtrTy(kLocal)};
  for (auto& [which, parameter] : parameters) {
    parameter = types.size();
    types.push_back(builder.getInt64Ty());
    code.words.push_back(which);
  }
  Function* kernel = Function::Create(FunctionType::get(builder.getVoidTy(), types, false),
                                      GlobalValue::ExternalLinkage, spirv_abi::kEntry, body.getParent());
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  kernel->copyMetadata(&body, 0);
  kernel->splice(kernel->end(), &body);
  body.eraseFromParent();
  for (CallInst* call : calls_to(*kernel, kWordCall)) replace(call, kernel->getArg(parameters.at(literal(*call))));
  // A device aligns the argument for no more than the type that it is first used as.
  builder.SetInsertPoint(kernel->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* address = builder.CreatePtrToInt(kernel->getArg(0), builder.getInt64Ty());
  Value* shared = builder.CreateInBoundsPtrAdd(
      kernel->getArg(0), builder.CreateAnd(builder.CreateNeg(address), code.shared_alignment - 1));
  for (CallInst* call : calls_to(*kernel, kSharedBaseCall)) replace(call, shared);
  return kernel;
}

void require(Function& kernel, StringRef what, ArrayRef<uint32_t> sizes) {
  SmallVector<Metadata*> operands;
  for (const uint32_t size : sizes)
    operands.push_back(ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(kernel.getContext()), size)));
  kernel.setMetadata(what, MDNode::get(kernel.getContext(), operands));
}

/// A module with nothing of NVPTX's or of the source's in it.
void clear_all_but(Function& kernel) {
  Module& module = *kernel.getParent();
  for (GlobalVariable& variable : module.globals()) variable.dropAllReferences();
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    variable.eraseFromParent();
  }
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) node.eraseFromParent();
  for (Function& function : make_early_inc_range(module)) {
    if (&function == &kernel) continue;
    function.setAttributes({});
    function.setCallingConv(CallingConv::SPIR_FUNC);
    if (function.use_empty()) function.eraseFromParent();
  }
  for (CallInst* call : all<CallInst>(kernel)) {
    call->setAttributes({});
    call->setCallingConv(CallingConv::SPIR_FUNC);
  }
}

std::string generate(Module& module) {
  LLVMInitializeSPIRVTargetInfo();
  LLVMInitializeSPIRVTarget();
  LLVMInitializeSPIRVTargetMC();
  LLVMInitializeSPIRVAsmPrinter();
  cl::getRegisteredOptions()["spirv-ext"]->addOccurrence(0, "spirv-ext",
                                                         "+SPV_KHR_no_integer_wrap_decoration,+SPV_KHR_shader_clock");
  const Triple triple("spirv64v1.3-unknown-unknown");
  std::string message;
  const std::unique_ptr<TargetMachine> machine(
      TargetRegistry::lookupTarget(triple, message)
          ->createTargetMachine(triple, "", "", {}, std::nullopt, std::nullopt, CodeGenOptLevel::None));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  dump(module, "final");
  verify(module, "final");

  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile))
    throw InternalError("LLVM cannot write SPIR-V");
  passes.run(module);
  return bytes.str().str();
}

}  // namespace

void emit(Function& kernel, const Launches& launches, spirv_abi::KernelCode& code) {
  Module& module = *kernel.getParent();
  name_built_ins(kernel);
  for (const Instruction& instruction : instructions(kernel)) check(instruction, launches);
  StripDebugInfo(module);
  for (Instruction* instruction : all(kernel)) simplify(instruction);
  run_passes(module, "function(early-cse)");
  join_conversions(kernel);
  run_passes(module, "function(dce)");
  for (Instruction* instruction : all(kernel)) remove_undefined(*instruction);
  Function* entry = add_parameters(kernel, code);
  require(*entry, "reqd_work_group_size", code.is_flat ? std::array{launches.threads(), 1U, 1U} : launches.block);
  if (code.uses_sub_groups) require(*entry, "intel_reqd_sub_group_size", {32});
  clear_all_but(*entry);
  code.spirv = generate(module);
}

}  // namespace sateen::spirv
