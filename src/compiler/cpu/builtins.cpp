#include "compiler/cpu/builtins.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace sateen::cpu {
namespace {

struct Entry {
  Builtin builtin;
  StringRef name;
  bool pure;
};

constexpr Entry kEntries[] = {
    {Builtin::kThreadIdx, "__sateen_thread_idx", true},
    {Builtin::kBlockIdx, "__sateen_block_idx", true},
    {Builtin::kBlockDim, "__sateen_block_dim", true},
    {Builtin::kGridDim, "__sateen_grid_dim", true},
    {Builtin::kLaneId, "__sateen_lane_id", true},
    {Builtin::kProcessorId, "__sateen_processor_id", true},
    {Builtin::kProcessorCount, "__sateen_processor_count", true},
    {Builtin::kDynamicSharedSize, "__sateen_dynamic_shared_size", true},
    {Builtin::kBarrier, "__sateen_barrier", false},
    {Builtin::kBarrierCount, "__sateen_barrier_count", false},
    {Builtin::kNamedBarrier, "__sateen_named_barrier", false},
    {Builtin::kNamedBarrierArrive, "__sateen_named_barrier_arrive", false},
    {Builtin::kIsShared, "__sateen_is_shared", true},
    {Builtin::kIsConstant, "__sateen_is_constant", true},
    {Builtin::kSharedAddress, "__sateen_shared_address", true},
    {Builtin::kSharedPointer, "__sateen_shared_pointer", true},
    {Builtin::kSleep, "__sateen_sleep", false},
    {Builtin::kExit, "__sateen_exit", false},
    {Builtin::kRsqrtEstimate, "__sateen_cpu_rsqrt_estimate", true},
    {Builtin::kWarp, "sateen.warp", false},
    {Builtin::kBase, "sateen.base", true},
    {Builtin::kGang, "sateen.gang", true},
    {Builtin::kLane, "sateen.lane", true},
    {Builtin::kAlive, "sateen.alive", false},
    {Builtin::kYield, "sateen.yield", false},
    {Builtin::kLeave, "sateen.leave", false},
    {Builtin::kSave, "sateen.save", false},
    {Builtin::kResume, "sateen.resume", true},
    {Builtin::kTally, "sateen.tally", false},
    {Builtin::kTallied, "sateen.tallied", false},
    {Builtin::kPermute, "sateen.permute", true},
    {Builtin::kAll, "sateen.all", false},
    {Builtin::kReadRows, "sateen.read_rows", false},
    {Builtin::kWriteRows, "sateen.write_rows", false},
};

}  // namespace

Builtin builtin_of(const Function& function) {
  static const StringMap<Builtin> by_name = [] {
    StringMap<Builtin> map;
    for (const Entry& entry : kEntries) map[entry.name] = entry.builtin;
    return map;
  }();
  if (!function.isDeclaration() || function.isIntrinsic()) return Builtin::kNone;
  if (function.getName().starts_with("Sleef_")) return Builtin::kSleef;
  return by_name.lookup(function.getName());
}

Builtin builtin_of(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const auto* callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return callee ? builtin_of(*callee) : Builtin::kNone;
}

CallInst* call_builtin(IRBuilderBase& builder, Builtin builtin, Type* result, ArrayRef<Value*> arguments) {
  const Entry& entry = *find_if(kEntries, [&](const Entry& candidate) { return candidate.builtin == builtin; });
  // The type and the attributes belong to the call, so one declaration serves a marker that takes any type.
  auto* type = FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  CallInst* call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(entry.name, type), arguments);
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  if (entry.pure)
    call->setDoesNotAccessMemory();
  else
    call->setConvergent();
  return call;
}

Value* area_base(IRBuilderBase& builder, Area area) {
  return call_builtin(builder, Builtin::kBase, builder.getPtrTy(), {builder.getInt32(static_cast<uint32_t>(area))});
}

std::vector<CallInst*> calls_to(Function& function, Builtin builtin) {
  std::vector<CallInst*> calls = instructions_of<CallInst>(function);
  std::erase_if(calls, [&](const CallInst* call) { return builtin_of(call) != builtin; });
  return calls;
}

bool is_collective(Builtin builtin) {
  return is_contained(
      {Builtin::kBarrier, Builtin::kBarrierCount, Builtin::kNamedBarrier, Builtin::kNamedBarrierArrive, Builtin::kWarp},
      builtin);
}

bool is_communication(const Instruction& instruction) {
  return instruction.isVolatile() || (instruction.isAtomic() && !isa<FenceInst>(instruction));
}

}  // namespace sateen::cpu
