#include "compiler/cpu/prepare.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/abi.h"
#include "compiler/cpu/lower.h"
#include "compiler/passes/safe_division.h"
#include "compiler/passes/source_lane.h"
#include "compiler/passes/source_location.h"
#include "support/error.h"

using namespace llvm;
using sateen::cpu_abi::Services;
using sateen::cpu_abi::WarpOp;

namespace sateen::cpu {
namespace {

constexpr std::pair<StringRef, WarpOp> kCollectives[] = {
    {"__sateen_active_mask", WarpOp::kActiveMask},
    {"__sateen_warp_sync", WarpOp::kSync},
    {"__sateen_ballot", WarpOp::kBallot},
    {"__sateen_match_any", WarpOp::kMatchAny},
    {"__sateen_reduce_add", WarpOp::kAdd},
    {"__sateen_reduce_smin", WarpOp::kSignedMin},
    {"__sateen_reduce_smax", WarpOp::kSignedMax},
    {"__sateen_reduce_umin", WarpOp::kUnsignedMin},
    {"__sateen_reduce_umax", WarpOp::kUnsignedMax},
    {"__sateen_reduce_and", WarpOp::kAnd},
    {"__sateen_reduce_or", WarpOp::kOr},
    {"__sateen_reduce_xor", WarpOp::kXor},
    {"__sateen_shuffle_idx", WarpOp::kShuffle},
    {"__sateen_shuffle_up", WarpOp::kShuffle},
    {"__sateen_shuffle_down", WarpOp::kShuffle},
    {"__sateen_shuffle_xor", WarpOp::kShuffle},
};

struct Forwarded {
  StringRef name;
  size_t service;
  unsigned arguments;
};

constexpr Forwarded kForwarded[] = {
    {"vprintf", offsetof(Services, vprintf), 2},
    {"__assertfail", offsetof(Services, assert_fail), 4},
    {"malloc", offsetof(Services, malloc), 1},
    {"free", offsetof(Services, free), 1},
    {"sateen.trap", offsetof(Services, trap), 0},
    {"__cxa_pure_virtual", offsetof(Services, trap), 0},
    {"__sateen_is_local", offsetof(Services, is_local), 1},
    {"__sateen_grid_barrier", offsetof(Services, grid_barrier), 0},
    {"__sateen_clock", offsetof(Services, nanoseconds), 0},
    {"__sateen_nanoseconds", offsetof(Services, nanoseconds), 0},
};

/// Starts a body for the function of this name, if the module only declares it.
Function* begin_definition(Module& module, StringRef name, IRBuilder<>& builder) {
  Function* function = module.getFunction(name);
  if (!function || !function->isDeclaration()) return nullptr;
  function->setLinkage(GlobalValue::InternalLinkage);
  function->setSubprogram(nullptr);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", function));
  return function;
}

void end_definition(IRBuilder<>& builder, Value* result) {
  builder.CreateRet(builder.getCurrentFunctionReturnType()->isVoidTy() ? nullptr : result);
}

void define_forwarded(Module& module) {
  IRBuilder<> builder(module.getContext());
  for (const Forwarded& forwarded : kForwarded) {
    Function* function = begin_definition(module, forwarded.name, builder);
    if (!function) continue;
    // Under its old name LLVM would take it for the C library's, and might turn it into another of those.
    function->setName("sateen.service." + forwarded.name);
    function->addFnAttr(kServiceAttribute);
    function->addFnAttr(Attribute::NoInline);
    SmallVector<Value*> arguments(make_pointer_range(function->args()));
    arguments.resize(forwarded.arguments);
    end_definition(builder, call_service(builder, forwarded.service, function->getReturnType(), arguments));
  }
}

void rewrite_instruction(Instruction* instruction) {
  if (instruction->isIntDivRem()) return make_division_safe(cast<BinaryOperator>(instruction));
  if (instruction->isAtomic()) {
    // A block stays on one OS thread, so what only its threads share needs no more than program order.
    const auto block = instruction->getContext().getOrInsertSyncScopeID("block");
    const bool local_fence = isa<FenceInst>(instruction) && getAtomicSyncScopeID(instruction) == block;
    return setAtomicSyncScopeID(instruction, local_fence ? SyncScope::SingleThread : SyncScope::System);
  }
  auto* intrinsic = dyn_cast<IntrinsicInst>(instruction);
  if (intrinsic && is_contained({Intrinsic::trap, Intrinsic::debugtrap}, intrinsic->getIntrinsicID())) {
    IRBuilder<> builder(intrinsic);
    builder.CreateCall(intrinsic->getModule()->getOrInsertFunction("sateen.trap", builder.getVoidTy()));
    intrinsic->eraseFromParent();
  }
}

/// Clang marks every device function convergent, which would keep even a read of gridDim inside its loop.
void mark_if_pure(Function& function) {
  const Builtin builtin = builtin_of(function);
  const bool is_maths = builtin == Builtin::kSleef || builtin == Builtin::kRsqrtEstimate;
  if (builtin == Builtin::kNone || (!is_maths && !function.doesNotAccessMemory())) return;
  function.setDoesNotAccessMemory();
  function.setWillReturn();
  function.setDoesNotThrow();
  function.setNotConvergent();
  if (builtin != Builtin::kSleef) function.setSpeculatable();
  for (User* user : function.users())
    if (auto* call = dyn_cast<CallInst>(user)) call->setNotConvergent();
}

void refuse_undefined_calls(Function& function) {
  for (const CallInst* call : instructions_of<CallInst>(function)) {
    if (call->isInlineAsm()) throw Refusal("{}: this inline assembly cannot run on a CPU", source_location(*call));
    const auto* callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee || !callee->isDeclaration() || builtin_of(*callee) != Builtin::kNone) continue;
    if (!callee->isIntrinsic() || callee->isTargetIntrinsic())
      throw Refusal("{}: {} is not available on a CPU", source_location(*call), demangle(callee->getName()));
  }
}

/// To LLVM, __restrict__ also says that no other thread touches the memory, even across a barrier.
void drop_restrict_if_threads_cooperate(Module& module) {
  const bool cooperates = any_of(module, [](Function& function) {
    return is_collective(builtin_of(function)) ||
           any_of(instructions(function), [](const Instruction& instruction) { return isa<FenceInst>(instruction); });
  });
  if (!cooperates) return;
  for (Function& function : module)
    for (Argument& argument : function.args())
      if (!function.isIntrinsic()) argument.removeAttr(Attribute::NoAlias);
}

}  // namespace

void define_collectives(Module& module) {
  IRBuilder<> builder(module.getContext());
  for (auto [name, op] : kCollectives) {
    Function* function = begin_definition(module, name, builder);
    if (!function) continue;
    function->addFnAttr(Attribute::AlwaysInline);
    const auto argument = [&](unsigned index) -> Value* {
      if (index < function->arg_size()) return function->getArg(index);
      return builder.getInt32(0);
    };
    Value* operand = builder.getInt32(0);
    if (op == WarpOp::kShuffle) {
      Value* lane = call_builtin(builder, Builtin::kLaneId, builder.getInt32Ty());
      operand = source_lane(builder, name.rsplit('_').second, lane, argument(2), argument(3));
    }
    CallInst* call = call_builtin(builder, Builtin::kWarp, builder.getInt32Ty(),
                                  {builder.getInt32(static_cast<uint32_t>(op)), argument(0), argument(1), operand});
    // On the two sides of a branch it has two answers.
    if (op == WarpOp::kActiveMask) call->setCannotMerge();
    end_definition(builder, call);
  }
}

void relax_alignment(Module& module) {
  const auto relaxed = [](MaybeAlign stated) { return std::min(stated.valueOrOne(), Align(8)); };
  for (Function& function : module) {
    for (Argument& argument : function.args())
      if (!argument.hasByValAttr()) argument.removeAttr(Attribute::Alignment);
    for (Instruction& instruction : instructions(function)) {
      if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic())
        setLoadStoreAlignment(&instruction, relaxed(getLoadStoreAlignment(&instruction)));
      if (auto* write = dyn_cast<MemIntrinsic>(&instruction)) write->setDestAlignment(relaxed(write->getDestAlign()));
      if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
        copy->setSourceAlignment(relaxed(copy->getSourceAlign()));
    }
  }
}

void prepare(Module& module) {
  for (Function& function : module) {
    for (Instruction* instruction : instructions_of(function)) rewrite_instruction(instruction);
    mark_if_pure(function);
  }
  define_collectives(module);
  define_forwarded(module);
  drop_restrict_if_threads_cooperate(module);
  for (Function& function : module) {
    refuse_undefined_calls(function);
    if (!function.isDeclaration()) function.addFnAttr("no-builtins");
  }
}

Function* build_entry(Module& module, const image::Kernel& kernel, Placement& placement) {
  Function* callee = module.getFunction(kernel.name);
  if (callee->arg_size() != kernel.parameters.size())
    throw InternalError("the image lists {} parameters for {}, whose IR has {}", kernel.parameters.size(), kernel.name,
                        callee->arg_size());
  callee->setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(module.getContext());
  auto* entry = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::ExternalLinkage,
                                 "sateen.thread." + kernel.name, module);
  entry->addFnAttr("no-builtins");
  entry->setConvergent();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", entry));
  GlobalVariable* buffer = placement.declare_arguments(kernel.argument_bytes);
  SmallVector<Value*> arguments;
  for (const Argument& argument : callee->args()) {
    const uint32_t offset = kernel.parameters[argument.getArgNo()].offset;
    Value* address = builder.CreateInBoundsPtrAdd(buffer, builder.getInt64(offset));
    if (argument.hasByValAttr())
      arguments.push_back(address);
    else
      arguments.push_back(builder.CreateAlignedLoad(argument.getType(), address, commonAlignment(Align(256), offset)));
  }
  CallInst* call = builder.CreateCall(callee, arguments);
  call->setAttributes(callee->getAttributes().removeFnAttributes(module.getContext()));
  if (DISubprogram* source = callee->getSubprogram()) {
    // Without a scope of its own the entry would lose the line tables of what is inlined into it.
    entry->setSubprogram(MDNode::replaceWithDistinct(source->clone()));
    call->setDebugLoc(DILocation::get(module.getContext(), source->getLine(), 0, entry->getSubprogram()));
  }
  builder.CreateRetVoid();
  return entry;
}

}  // namespace sateen::cpu
