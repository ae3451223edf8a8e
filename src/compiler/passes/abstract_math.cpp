// Device code calls std::exp(float) as the standard library wrote it, and finds __builtin_expf inside. No GPU has the
// C library that LLVM would lower this to, and on a CPU it would be a scalar call.
//
//   llvm.exp.f32(x), expf(x)  ->  __sateen_expf(x)
//   frem x, y                 ->  __sateen_fmodf(x, y)        NVPTX's own is not exact
//   llvm.powi(x, n)           ->  __sateen_pow(x, n)          unless n is a constant
//   llvm.lround(x)            ->  llvm.fptosi.sat(llvm.round(x))
#include "compiler/passes/abstract_math.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "sateen/device/math_list.h"

using namespace llvm;

namespace sateen {
namespace {

#define SATEEN_NAME(name) #name,
#define SATEEN_OTHER_NAME(purity, Result, name, parameters) #name,
constexpr StringLiteral kAbstract[] = {SATEEN_STANDARD_UNARY_MATH(SATEEN_NAME) SATEEN_EXTRA_UNARY_MATH(
    SATEEN_NAME) SATEEN_STANDARD_BINARY_MATH(SATEEN_NAME) SATEEN_OTHER_MATH(SATEEN_OTHER_NAME, double, )};
constexpr StringLiteral kReplacedByFastMath[] = {"cos",  "exp", "exp10", "log", "log10",
                                                 "log2", "pow", "sin",   "tan", "tanh"};

/// The C library's name for a declaration, if the device library has that function.
std::string library_name(const Function& function) {
  StringRef name = function.getName();
  if (function.isIntrinsic()) {
    Type* result = function.getReturnType();
    name = Intrinsic::getBaseName(function.getIntrinsicID());
    name.consume_front("llvm.");
    if (!is_contained(kAbstract, name) || !(result->isFloatTy() || result->isDoubleTy())) return {};
    return name.str() + (result->isFloatTy() ? "f" : "");
  }
  const std::string whole = name.str();
  name.consume_back("f");
  if (name == "scalbn") return "ldexp" + whole.substr(name.size());
  return is_contained(kAbstract, whole) || is_contained(kAbstract, name) ? whole : "";
}

Function* declare(Module& module, const std::string& name, FunctionType* type) {
  auto* function = cast<Function>(module.getOrInsertFunction("__sateen_" + name, type).getCallee());
  function->setDoesNotThrow();
  if (none_of(type->params(), [](const Type* parameter) { return parameter->isPointerTy(); }))
    function->setDoesNotAccessMemory();
  return function;
}

void redirect(Function& function, const std::string& name) {
  function.replaceAllUsesWith(declare(*function.getParent(), name, function.getFunctionType()));
  function.eraseFromParent();
}

/// Null for an instruction that needs nothing.
Value* replacement_for(Instruction& instruction) {
  IRBuilder<> builder(&instruction);
  Type* type = instruction.getType();
  if (instruction.getOpcode() == Instruction::FRem && (type->isFloatTy() || type->isDoubleTy())) {
    Function* fmod = declare(*instruction.getModule(), type->isFloatTy() ? "fmodf" : "fmod",
                             FunctionType::get(type, {type, type}, false));
    return builder.CreateCall(fmod, {instruction.getOperand(0), instruction.getOperand(1)});
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (id == Intrinsic::powi && !type->isVectorTy() && !isa<Constant>(instruction.getOperand(1))) {
    Type* wide = builder.getDoubleTy();  // A float does not hold every int.
    Function* pow = declare(*instruction.getModule(), "pow", FunctionType::get(wide, {wide, wide}, false));
    return builder.CreateFPTrunc(builder.CreateCall(pow, {builder.CreateFPExt(instruction.getOperand(0), wide),
                                                          builder.CreateSIToFP(instruction.getOperand(1), wide)}),
                                 type);
  }
  const bool away = id == Intrinsic::lround || id == Intrinsic::llround;
  if (!away && id != Intrinsic::lrint && id != Intrinsic::llrint) return nullptr;
  Value* whole = builder.CreateUnaryIntrinsic(away ? Intrinsic::round : Intrinsic::rint, instruction.getOperand(0));
  return builder.CreateIntrinsic(Intrinsic::fptosi_sat, {type, whole->getType()}, {whole});
}

void use_fast_intrinsics(Module& module) {
  for (const StringRef name : kReplacedByFastMath)
    if (Function* accurate = module.getFunction(("__sateen_" + name + "f").str()))
      redirect(*accurate, ("fast_" + name + "f").str());
  if (Function* accurate = module.getFunction("__sateen_sincosf")) redirect(*accurate, "fast_sincosf");
}

}  // namespace

void make_math_abstract(Module& module, bool fast) {
  for (Function& function : make_early_inc_range(module)) {
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
      if (Value* replacement = replacement_for(instruction)) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
      }
  }
  for (Function* function : to_vector(make_pointer_range(module))) {
    const std::string name = function->isDeclaration() ? library_name(*function) : "";
    if (!name.empty()) redirect(*function, name);
  }
  if (fast) use_fast_intrinsics(module);
}

}  // namespace sateen
