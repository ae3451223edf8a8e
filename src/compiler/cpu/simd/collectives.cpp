#include "compiler/cpu/simd/collectives.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using sateen::cpu_abi::kWarpSize;
using sateen::cpu_abi::WarpOp;

namespace sateen::cpu {
namespace {

/// For each distinct key among the active lanes, gives its lanes what `answer` computes from their mask.
Value* for_each_group(Lanes& lanes, Value* keys, Mask mask, function_ref<Value*(Mask group)> answer) {
  IRBuilder<>& builder = lanes.builder;
  Value* active = lanes.as_bits(mask);
  BasicBlock *before = builder.GetInsertBlock(), *loop = lanes.new_block("group"), *after = lanes.new_block();
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* left = builder.CreatePHI(builder.getInt32Ty(), 2);
  PHINode* earlier = builder.CreatePHI(keys->getType(), 2);
  Value* key = builder.CreateExtractElement(keys, lanes.lowest_lane(left));
  Value* group = lanes.both(mask, builder.CreateICmpEQ(keys, lanes.splat(key)));
  Value* answers = lanes.blend(group, lanes.splat(answer(group)), earlier);
  Value* rest = builder.CreateAnd(left, builder.CreateNot(lanes.as_bits(group)));
  left->addIncoming(active, before);
  left->addIncoming(rest, loop);
  earlier->addIncoming(PoisonValue::get(keys->getType()), before);
  earlier->addIncoming(answers, loop);
  builder.CreateCondBr(builder.CreateIsNull(rest), after, loop);
  builder.SetInsertPoint(after);
  return answers;
}

Intrinsic::ID reduction_of(WarpOp op) {
  constexpr Intrinsic::ID kReductions[] = {Intrinsic::vector_reduce_add,  Intrinsic::vector_reduce_smin,
                                           Intrinsic::vector_reduce_smax, Intrinsic::vector_reduce_umin,
                                           Intrinsic::vector_reduce_umax, Intrinsic::vector_reduce_and,
                                           Intrinsic::vector_reduce_or,   Intrinsic::vector_reduce_xor};
  return kReductions[static_cast<unsigned>(op) - static_cast<unsigned>(WarpOp::kAdd)];
}

/// A register at a time: a permute of each source register, and a blend by the lane number's high bits.
Value* permute_in_registers(IRBuilder<>& builder, Value* values, Value* sources, const Target& target) {
  const unsigned lanes = target.vector_bits() / 32;
  const auto part = [&](Value* vector, unsigned first) {
    return builder.CreateShuffleVector(vector, createSequentialMask(first, lanes, 0));
  };
  SmallVector<Value*> results;
  for (unsigned to = 0; to < kWarpSize; to += lanes) {
    Value* wanted = part(sources, to);
    Value* result = permute_register(builder, part(values, 0), wanted);
    for (unsigned from = lanes; from < kWarpSize; from += lanes)
      result = builder.CreateSelect(builder.CreateICmpSGT(wanted, ConstantInt::get(wanted->getType(), from - 1)),
                                    permute_register(builder, part(values, from), wanted), result);
    results.push_back(result);
  }
  return concatenateVectors(builder, results);
}

}  // namespace

Value* permute_register(IRBuilder<>& builder, Value* values, Value* sources) {
  Type* type = sources->getType();
  const char* name = type->getPrimitiveSizeInBits() == 512 ? "llvm.x86.avx512.permvar.si.512" : "llvm.x86.avx2.permd";
  const FunctionCallee permute = builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type, type, type);
  return builder.CreateBitCast(builder.CreateCall(permute, {builder.CreateBitCast(values, type), sources}),
                               values->getType());
}

Value* reduce_lanes(Lanes& lanes, Intrinsic::ID reduction, Value* values, Mask mask) {
  Value* identity = getReductionIdentity(reduction, values->getType()->getScalarType(), {});
  values = lanes.blend(mask, values, lanes.splat(identity));
  if (reduction != Intrinsic::vector_reduce_fadd) return lanes.builder.CreateUnaryIntrinsic(reduction, values);
  CallInst* sum = lanes.builder.CreateFAddReduce(identity, values);
  sum->setHasAllowReassoc(true);
  return sum;
}

Parts emit_collective(Lanes& lanes, CallInst& call, Mask mask) {
  IRBuilder<>& builder = lanes.builder;
  Value *members = call.getArgOperand(1), *value = call.getArgOperand(2), *source = call.getArgOperand(3);
  const bool uniform = lanes.shape(&call).is_uniform();
  // A lane can read another's value, which may be poison there or may never have been set.
  const auto values = [&] { return builder.CreateFreeze(lanes.vector(value)); };
  switch (const WarpOp op = warp_op(call)) {
    case WarpOp::kActiveMask:
    case WarpOp::kSync:  // Lanes in lock-step have nothing to wait for.
      return uniform ? Parts{{lanes.as_bits(mask)}} : Parts{.vector = lanes.splat(lanes.as_bits(mask))};
    case WarpOp::kBallot: {
      Value* votes = lanes.as_bits(lanes.both(mask, builder.CreateIsNotNull(lanes.vector(value))));
      if (uniform) return {{builder.CreateAnd(votes, lanes.scalar(members))}};
      return {.vector = builder.CreateAnd(lanes.splat(votes), lanes.vector(members))};
    }
    case WarpOp::kShuffle:
      if (!uniform)
        return {.vector = call_builtin(builder, Builtin::kPermute, lanes.wide_type(call.getType()),
                                       {values(), lanes.vector(source)})};
      if (lanes.shape(value).is_uniform()) return {{lanes.scalar(value)}};
      return {{builder.CreateExtractElement(values(), lanes.scalar(source))}};
    case WarpOp::kMatchAny:
      return {.vector = builder.CreateAnd(
                  for_each_group(lanes, values(), mask, [&](Mask group) { return lanes.as_bits(group); }),
                  lanes.vector(members))};
    default: {
      Value* operands = values();
      const auto reduce = [&](Mask group) { return reduce_lanes(lanes, reduction_of(op), operands, group); };
      if (uniform) return {{reduce(mask)}};
      return {.vector = for_each_group(lanes, lanes.vector(members), mask, reduce)};
    }
  }
}

void lower_permutes(Function& function, const Target& target) {
  for (CallInst* call : calls_to(function, Builtin::kPermute)) {
    IRBuilder<> builder(call);
    Value *values = call->getArgOperand(0), *sources = call->getArgOperand(1),
          *result = PoisonValue::get(call->getType());
    if (isa<ConstantData>(sources) || isa<ConstantVector>(sources))
      result = builder.CreateShuffleVector(values, result, sources);
    else if (target.vector_bits() >= 256)
      result = permute_in_registers(builder, values, builder.CreateFreeze(sources), target);
    else
      for (uint64_t lane = 0; lane < kWarpSize; ++lane)
        result = builder.CreateInsertElement(
            result, builder.CreateExtractElement(values, builder.CreateExtractElement(sources, lane)), lane);
    replace_instruction(call, result);
  }
}

}  // namespace sateen::cpu
