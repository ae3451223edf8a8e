#include "compiler/cpu/maths.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace sateen::cpu {
namespace {

/// Sleef_expf_u10 becomes Sleef_expf8_u10avx2, and Sleef_fmod becomes Sleef_fmodd4_avx2. Scalars use the variant that
/// fuses as the vector one does, so a result does not depend on whether its arguments were uniform.
std::string sleef_name(StringRef generic, Type* type, VectorIsa isa) {
  constexpr const char* kVectorSuffixes[] = {"sse2", "avx2", "avx512f", "advsimd"};
  const auto [function, accuracy] = generic.drop_front(std::strlen("Sleef_")).split('_');
  const auto* vector = dyn_cast<FixedVectorType>(type);
  const char* scalar_suffix = isa == VectorIsa::kSse2 ? "purec" : "purecfma";
  return fmt::format("Sleef_{}{}{}_{}{}", function.str(), type->getScalarType()->isDoubleTy() ? "d" : "",
                     vector ? vector->getNumElements() : 1, accuracy.str(),
                     vector ? kVectorSuffixes[static_cast<int>(isa)] : scalar_suffix);
}

Value* call_pure(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  auto* type = FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  CallInst* call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

/// For a scalar or one register.
Value* rsqrt_estimate(IRBuilderBase& builder, Value* x, const Target& target) {
  Type* type = x->getType();
  if (target.isa() == VectorIsa::kNeon)
    return builder.CreateFDiv(ConstantFP::get(type, 1), builder.CreateUnaryIntrinsic(Intrinsic::sqrt, x));
  if (!type->isVectorTy())
    return builder.CreateExtractElement(
        rsqrt_estimate(builder, builder.CreateVectorSplat(target.vector_bits() / 32, x), target), uint64_t{0});
  if (target.isa() == VectorIsa::kAvx512)
    return call_pure(builder, "llvm.x86.avx512.rsqrt14.ps.512", type, {x, x, builder.getInt16(0xffff)});
  return call_pure(builder, target.isa() == VectorIsa::kAvx2 ? "llvm.x86.avx.rsqrt.ps.256" : "llvm.x86.sse.rsqrt.ps",
                   type, {x});
}

}  // namespace

Value* emit_maths(IRBuilderBase& builder, const CallInst& call, ArrayRef<Value*> arguments, const Target& target) {
  const auto emit = [&](ArrayRef<Value*> parts) {
    if (builtin_of(&call) == Builtin::kRsqrtEstimate) return rsqrt_estimate(builder, parts[0], target);
    Type* type = parts[0]->getType();
    return call_pure(builder, sleef_name(call.getCalledOperand()->getName(), type, target.isa()), type, parts);
  };
  const auto* vector = dyn_cast<FixedVectorType>(arguments[0]->getType());
  if (!vector) return emit(arguments);
  const unsigned lanes = target.vector_bits() / vector->getScalarSizeInBits();
  SmallVector<Value*> results;
  for (unsigned first = 0; first < vector->getNumElements(); first += lanes)
    results.push_back(emit(map_to_vector(arguments, [&](Value* argument) {
      return builder.CreateShuffleVector(argument, createSequentialMask(first, lanes, 0));
    })));
  return results.size() == 1 ? results[0] : concatenateVectors(builder, results);
}

}  // namespace sateen::cpu
