#include "compiler/cpu/scalar.h"

#include "compiler/cpu/abi.h"
#include "compiler/cpu/maths.h"
#include "support/error.h"

using namespace llvm;
using sateen::cpu_abi::Services;
using sateen::cpu_abi::Thread;

namespace sateen::cpu {
namespace {

class ScalarLowering {
 public:
  ScalarLowering(Function& function, const Target& target)
      : function_(function), target_(target), builder_(function.getContext()) {}

  void run() {
    for (Instruction* instruction : instructions_of(function_)) {
      builder_.SetInsertPoint(instruction);
      if (is_communication(*instruction) || isa<FenceInst>(instruction)) service(offsetof(Services, yield), {});
      if (builtin_of(instruction) != Builtin::kNone)
        replace_instruction(instruction, lower(*cast<CallInst>(instruction)));
    }
  }

 private:
  Value* lower(CallInst& call) {
    const Builtin builtin = builtin_of(&call);
    Type* word = builder_.getInt32Ty();
    SmallVector<Value*> arguments(call.args());
    if (reads_block(builtin)) return load_block_field(builder_, block(), call);
    switch (builtin) {
      case Builtin::kThreadIdx:
        return load_field(builder_, word, thread(),
                          offsetof(Thread, thread_idx) + literal_argument(call) * sizeof(uint32_t));
      case Builtin::kLaneId:
        return load_field(builder_, word, thread(), offsetof(Thread, lane));
      case Builtin::kBase:
        return load_area_base(builder_, block(), Area{literal_argument(call)});
      case Builtin::kBarrier:
        return service(offsetof(Services, barrier), {builder_.getInt32(0)}, word);
      case Builtin::kBarrierCount:
        return service(offsetof(Services, barrier), arguments, word);
      case Builtin::kNamedBarrier:
      case Builtin::kNamedBarrierArrive:
        arguments.push_back(builder_.getInt32(builtin == Builtin::kNamedBarrier));
        return service(offsetof(Services, named_barrier), arguments);
      case Builtin::kWarp:
        if (warp_op(call) == cpu_abi::WarpOp::kActiveMask)
          arguments.back() = builder_.getInt32(
              static_cast<uint32_t>(function_.getGUIDAssumingExternalLinkage(function_.getName())) + ++sites_);
        return service(offsetof(Services, warp), arguments, word);
      case Builtin::kSleep:
        return service(offsetof(Services, sleep), arguments);
      case Builtin::kExit:
        return service(offsetof(Services, exit), {});
      case Builtin::kSleef:
      case Builtin::kRsqrtEstimate:
        return emit_maths(builder_, call, arguments, target_);
      default:
        throw InternalError("scalar code calls {}", call.getCalledOperand()->getName().str());
    }
  }

  Value* service(size_t offset, ArrayRef<Value*> arguments, Type* result = nullptr) {
    return call_service(builder_, offset, result ? result : builder_.getVoidTy(), arguments);
  }

  Value* thread() {
    if (!thread_) {
      IRBuilder<> entry(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      thread_ = call_service(entry, offsetof(Services, thread), entry.getPtrTy());
    }
    return thread_;
  }

  Value* block() { return load_field(builder_, builder_.getPtrTy(), thread(), offsetof(Thread, block)); }

  Function& function_;
  const Target& target_;
  IRBuilder<> builder_;
  Value* thread_ = nullptr;
  uint32_t sites_ = 0;
};

}  // namespace

void lower_to_scalar(Function& function, const Target& target) {
  if (function.isDeclaration()) return;
  ScalarLowering(function, target).run();
  // What was inferred from pure built-ins no longer holds, and a large frame must not step over the stack's guard.
  function.removeFnAttr(Attribute::Memory);
  function.addFnAttr("probe-stack", "inline-asm");
}

uint64_t private_bytes(Module& module) {
  uint64_t bytes = 0;
  for (Function& function : module)
    for (const AllocaInst* variable : instructions_of<AllocaInst>(function))
      if (const auto size = variable->getAllocationSize(module.getDataLayout()))
        bytes += alignTo(size->getFixedValue(), variable->getAlign());
  return bytes;
}

}  // namespace sateen::cpu
