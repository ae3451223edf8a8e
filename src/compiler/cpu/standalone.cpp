#include "compiler/cpu/standalone.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfo.h>

#include "compiler/cpu/builtins.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

/// Sleef_log10f8_u10avx2 gives log10, as Sleef_log10d1_u10purec does.
StringRef family_of(const Function& function) {
  return function.getName().split('_').second.split('_').first.rtrim("0123456789").drop_back();
}

Value* call_library(IRBuilder<>& builder, StringRef family, SmallVector<Value*> arguments) {
  Type* result = arguments[0]->getType();
  std::string name = (family + (result->isFloatTy() ? "f" : "")).str();
  if (family == "lgamma") {
    // The plain one would write the program's signgam.
    name += "_r";
    arguments.push_back(builder.CreateAlloca(builder.getInt32Ty()));
  }
  auto* type = FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
}

void define_by_library(Function& function) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "entry", &function));
  function.setLinkage(GlobalValue::InternalLinkage);
  const SmallVector<Value*> arguments(make_pointer_range(function.args()));
  auto* vector = dyn_cast<FixedVectorType>(function.getReturnType());
  Value* result = vector ? PoisonValue::get(vector) : call_library(builder, family_of(function), arguments);
  for (uint64_t lane = 0; vector && lane < vector->getNumElements(); ++lane) {
    const auto in_lane = [&](Value* argument) { return builder.CreateExtractElement(argument, lane); };
    result = builder.CreateInsertElement(
        result, call_library(builder, family_of(function), map_to_vector(arguments, in_lane)), lane);
  }
  builder.CreateRet(result);
}

}  // namespace

void make_standalone(Module& module) {
  StripDebugInfo(module);
  for (Function& function : module)
    if (builtin_of(function) == Builtin::kSleef && !function.use_empty()) define_by_library(function);
}

}  // namespace sateen::cpu
