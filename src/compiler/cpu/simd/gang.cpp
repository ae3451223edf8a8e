#include "compiler/cpu/simd/gang.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

using namespace llvm;

namespace sateen::cpu {
namespace {

constexpr unsigned kMaxThreads = 1024;

void set_range(CallInst* call, uint32_t first, uint32_t end) {
  call->addRangeRetAttr(ConstantRange(APInt(32, first), APInt(32, end)));
}

Value* round_up_division(IRBuilderBase& builder, Value* value, unsigned divisor) {
  return builder.CreateUDiv(builder.CreateAdd(value, builder.getInt32(divisor - 1)), builder.getInt32(divisor));
}

Value* padded_row(IRBuilderBase& builder, Value* row, unsigned multiple) {
  return builder.CreateMul(round_up_division(builder, row, multiple), builder.getInt32(multiple));
}

struct Position {
  std::array<Value*, 4> coordinates;  // x, y, z and the lane in the warp.
  Value* is_thread;
};

Position emit_position(IRBuilder<>& builder, const GangLayout& gangs) {
  const auto& block = gangs.launch.block;
  std::array<Value*, 3> size;
  for (unsigned axis = 0; axis < 3; ++axis)
    size[axis] = block ? static_cast<Value*>(builder.getInt32((*block)[axis]))
                       : call_builtin(builder, Builtin::kBlockDim, builder.getInt32Ty(), {builder.getInt32(axis)});
  CallInst* gang = call_builtin(builder, Builtin::kGang, builder.getInt32Ty());
  CallInst* lane = call_builtin(builder, Builtin::kLane, builder.getInt32Ty());
  set_range(gang, 0, gangs.max_gangs());
  set_range(lane, 0, gangs.width);
  const auto thread_number = [&](Value* gang_number) {
    return builder.CreateNUWAdd(builder.CreateNUWMul(gang_number, builder.getInt32(gangs.width)), lane);
  };

  Value* padded = padded_row(builder, size[0], gangs.row_multiple);
  Value *x = nullptr, *row = nullptr;
  if (block && (*block)[1] * (*block)[2] == 1) {
    x = thread_number(gang);
    row = builder.getInt32(0);
  } else if (gangs.row_multiple == gangs.width) {
    Value* gangs_in_row = round_up_division(builder, size[0], gangs.width);
    x = thread_number(builder.CreateURem(gang, gangs_in_row));
    row = builder.CreateUDiv(gang, gangs_in_row);
  } else {
    x = builder.CreateURem(thread_number(gang), padded);
    row = builder.CreateUDiv(thread_number(gang), padded);
  }
  if (block && *block == cpu_abi::Triple{1, 1, 1}) {
    Value* zero = builder.getInt32(0);
    return {{zero, zero, zero, zero}, builder.CreateIsNull(lane)};
  }
  const bool flat = block && (*block)[2] == 1;
  Value* linear = gangs.row_multiple == 1 ? thread_number(gang) : builder.CreateAdd(x, builder.CreateMul(row, size[0]));
  return {
      {x, flat ? row : builder.CreateURem(row, size[1]), flat ? builder.getInt32(0) : builder.CreateUDiv(row, size[1]),
       builder.CreateAnd(linear, cpu_abi::kWarpSize - 1)},
      builder.CreateAnd(builder.CreateICmpULT(x, size[0]),
                        builder.CreateICmpULT(row, builder.CreateMul(size[1], size[2])))};
}

bool fills_its_gangs(const GangLayout& gangs) {
  if (!gangs.launch.block) return false;
  const auto [x, y, z] = *gangs.launch.block;
  return x % gangs.row_multiple == 0 && x * y * z % gangs.width == 0;
}

}  // namespace

unsigned GangLayout::max_gangs() const {
  if (!launch.block) return row_multiple == 1 ? kMaxThreads / width : kMaxThreads;
  const auto [x, y, z] = *launch.block;
  return divideCeil(alignTo(x, row_multiple) * y * z, width);
}

Value* GangLayout::emit_gang_count(IRBuilderBase& builder, ArrayRef<Value*> block_dim) const {
  if (launch.block) return builder.getInt32(max_gangs());
  Value* rows = builder.CreateMul(block_dim[1], block_dim[2]);
  return round_up_division(builder, builder.CreateMul(padded_row(builder, block_dim[0], row_multiple), rows), width);
}

bool observes_warps(Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    return instruction.isVolatile() || builtin_of(&instruction) == Builtin::kWarp;
  });
}

GangLayout choose_gangs(Function& kernel, const Specialization& launch, const Target& target) {
  GangLayout gangs{.launch = launch};
  const bool is_free = !observes_warps(kernel);
  if (is_free && target.vector_bits() < 256) gangs.width = 16;
  if (!launch.block) {
    if (is_free) gangs.row_multiple = gangs.width = 16;
    gangs.segment = gangs.width;
    return gangs;
  }
  const auto [x, y, z] = *launch.block;
  if (is_free && y * z > 1 && x > 4 && x % kNarrowest != 0) gangs.row_multiple = kNarrowest;
  const unsigned row = alignTo(x, gangs.row_multiple);
  if (is_free) gangs.width = std::clamp(std::bit_ceil(row * y * z), kNarrowest, gangs.width);
  const unsigned run = std::min(1U << std::countr_zero(row), gangs.width);
  gangs.segment = y * z > 1 && run >= 4 ? run : gangs.width;
  return gangs;
}

void halve_gangs(Function& kernel, GangLayout& gangs) {
  gangs.width /= 2;
  gangs.segment = std::min(gangs.segment, gangs.width);
  for (CallInst* call : instructions_of<CallInst>(kernel)) {
    const Builtin builtin = builtin_of(call);
    if (builtin != Builtin::kGang && builtin != Builtin::kLane) continue;
    IRBuilder<> builder(call);
    Value* gang = call_builtin(builder, Builtin::kGang, builder.getInt32Ty());
    Value* first = builder.CreateMul(builder.CreateAnd(gang, 1), builder.getInt32(gangs.width));
    replace_instruction(call, builtin == Builtin::kGang ? builder.CreateLShr(gang, 1)
                                                        : builder.CreateAdd(first, call_builtin(builder, Builtin::kLane,
                                                                                                builder.getInt32Ty())));
  }
}

void specialize_launch(Function& kernel, const Specialization& launch) {
  constexpr uint32_t kSignBit = 1U << 31;
  for (CallInst* call : instructions_of<CallInst>(kernel)) {
    const Builtin builtin = builtin_of(call);
    if (builtin == Builtin::kBlockDim && launch.block) {
      replace_instruction(call, ConstantInt::get(call->getType(), (*launch.block)[literal_argument(*call)]));
    } else if (builtin == Builtin::kBlockDim) {
      set_range(call, 1, kMaxThreads + 1);
    } else if (builtin == Builtin::kBlockIdx || builtin == Builtin::kGridDim) {
      const uint32_t along_x = launch.wide_grid || !launch.block ? kSignBit : divideCeil(kSignBit, (*launch.block)[0]);
      set_range(call, builtin == Builtin::kGridDim, literal_argument(*call) == 0 ? along_x : 65536);
    }
  }
}

void place_threads(Function& kernel, const GangLayout& gangs) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const Position position = emit_position(builder, gangs);
  if (!fills_its_gangs(gangs)) {
    Instruction* idle =
        SplitBlockAndInsertIfThen(builder.CreateNot(position.is_thread), builder.GetInsertPoint(), true);
    ReplaceInstWithInst(idle, ReturnInst::Create(kernel.getContext()));
  }
  for (CallInst* call : calls_to(kernel, Builtin::kThreadIdx))
    replace_instruction(call, position.coordinates[literal_argument(*call)]);
  for (CallInst* call : calls_to(kernel, Builtin::kLaneId)) replace_instruction(call, position.coordinates[3]);
}

bool calls_scalar_code(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::not_intrinsic && builtin_of(call) == Builtin::kNone;
}

void pass_position_to_calls(Function& kernel, const GangLayout& gangs) {
  for (CallInst* call : instructions_of<CallInst>(kernel)) {
    if (!calls_scalar_code(*call)) continue;
    IRBuilder<> builder(call);
    const OperandBundleDef bundle(kThreadBundle, ArrayRef<Value*>(emit_position(builder, gangs).coordinates));
    replace_instruction(call, CallBase::Create(call, bundle, call->getIterator()));
  }
}

}  // namespace sateen::cpu
