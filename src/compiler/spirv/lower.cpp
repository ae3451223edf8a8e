#include "compiler/spirv/lower.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/passes/debug_info.h"
#include "compiler/passes/dump.h"
#include "compiler/passes/extract.h"
#include "compiler/passes/function_numbers.h"
#include "compiler/passes/quiet_context.h"
#include "compiler/passes/vector_casts.h"
#include "compiler/spirv/passes.h"
#include "compiler/spirv/variables.h"

using namespace llvm;

namespace sateen::spirv {
namespace {

/// The device's compiler optimises again, so this is for what later passes must see: private arrays in registers, and
/// values that are uniform. It has no jump threading, which would keep threads apart that the source brings together.
constexpr const char* kOptimize =
    "function(lower-constant-intrinsics,sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(loop-deletion,loop-unroll-full),sroa<modify-cfg>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop(loop-unroll-full),sroa<modify-cfg>,gvn<no-pre>,sccp,correlated-propagation,"
    "instcombine<no-verify-fixpoint>,dse,adce,simplifycfg,lower-switch,fix-irreducible,loop-simplify)";
constexpr const char* kTidy =
    "function(sroa<modify-cfg>,sccp,instsimplify,early-cse,adce,loop(loop-deletion),simplifycfg,lower-switch)";

void number_whole_image(Module& whole, const image::Image& image) {
  if (Error error = whole.materializeAll()) throw InternalError("{}", toString(std::move(error)));
  number_functions(whole, image.identity());
}

/// To LLVM, __restrict__ also says that no other thread touches the memory, even across a barrier.
void forget_restrict(Module& module) {
  const bool cooperates =
      uses_warp_collectives(module) || any_of(module, [](Function& function) {
        return function.getName().starts_with("__sateen_barrier") || !all<FenceInst>(function).empty();
      });
  if (!cooperates) return;
  for (Function& function : module)
    for (Argument& argument : function.args())
      if (!function.isIntrinsic()) argument.removeAttr(Attribute::NoAlias);
}

/// A function with no parameters, which takes the kernel's from an object of their own.
Function& wrap(Module& module, const image::Kernel& signature) {
  Function* kernel = module.getFunction(signature.name);
  if (kernel->arg_size() != signature.parameters.size())
    throw InternalError("the image's tables and its IR disagree on the parameters of {}", signature.name);
  kernel->setCallingConv(CallingConv::C);
  IRBuilder<> builder(module.getContext());
  Function* wrapper = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::ExternalLinkage,
                                       "sateen.kernel", module);
  wrapper->addFnAttr("no-builtins");
  wrapper->setConvergent();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", wrapper));
  GlobalVariable* arguments = declare_arguments(module, signature.argument_bytes);
  SmallVector<Value*> values;
  for (auto [argument, parameter] : zip(kernel->args(), signature.parameters)) {
    Value* address = builder.CreateInBoundsPtrAdd(arguments, builder.getInt64(parameter.offset));
    const Align alignment = commonAlignment(*arguments->getAlign(), parameter.offset);
    values.push_back(argument.hasByValAttr() ? address
                                             : builder.CreateAlignedLoad(argument.getType(), address, alignment));
  }
  if (const DISubprogram* lines = kernel->getSubprogram()) {
    wrapper->setSubprogram(MDNode::replaceWithDistinct(lines->clone()));
    builder.SetCurrentDebugLocation(
        DILocation::get(module.getContext(), lines->getLine(), 0, wrapper->getSubprogram()));
  }
  builder.CreateCall(kernel, values)->setAttributes(kernel->getAttributes().removeFnAttributes(module.getContext()));
  builder.CreateRetVoid();
  return *wrapper;
}

/// A volatile access stays whole: code that watches memory counts on its 16 bytes arriving at once.
void split_vectors(Function& kernel) {
  // Splitting a cast between two vectors can leave one between a vector and a number.
  for (int pass = 0; pass < 2; ++pass) {
    for (BitCastInst* cast : all<BitCastInst>(kernel)) expand_vector_cast(cast);
    run_passes(*kernel.getParent(), "function(scalarizer<load-store>,dce)");
  }
}

/// Leaves scalar instructions that SPIR-V has, and calls of the device library.
void legalize(Function& kernel, const Launches& launches) {
  inline_calls(kernel);
  run_passes(*kernel.getParent(), kTidy);
  expand_atomics(kernel, launches);
  expand_intrinsics(kernel, launches);
  split_aggregates(kernel);
  split_vectors(kernel);
  expand_intrinsics(kernel, launches);
  soften_halves(kernel, launches);
  legalize_integers(kernel);
}

void give_one_exit(Function& kernel) {
  for (UnreachableInst* end : all<UnreachableInst>(kernel)) replace(end, IRBuilder<>(end).CreateRetVoid());
  run_passes(*kernel.getParent(), "function(mergereturn)");
}

}  // namespace

spirv_abi::KernelCode lower_kernel(const image::Image& image, const std::string& name, const Launches& launches) {
  const auto signature = std::ranges::find(image.kernels(), name, &image::Kernel::name);
  if (signature == image.kernels().end()) throw UserError("the image has no kernel {}", name);
  LLVMContext context;
  show_only_errors(context);
  const std::string bitcode = image.portable_ir().bytes;
  uint64_t constant_bytes = 0;
  const auto take_kernel = [&](bool with_numbers) {
    std::unique_ptr<Module> whole = read_lazily(bitcode, context);
    constant_bytes = VariableLayout(*whole, image).constant_bytes();
    if (with_numbers) number_whole_image(*whole, image);
    return extract(std::move(whole), {name}, "spirv");
  };
  std::unique_ptr<Module> module = take_kernel(false);
  if (has_function_pointers(*module)) module = take_kernel(true);

  spirv_abi::KernelCode code{.is_flat = uses_warp_collectives(*module)};
  keep_only_line_tables(*module);
  detach_variables(*module);
  forget_restrict(*module);
  Function& kernel = wrap(*module, *signature);
  run_passes(*module, "function(lower-expect,sroa<modify-cfg>,early-cse,simplifycfg)");
  inline_calls(kernel);
  embed_recursion(kernel, launches.stack_bytes);
  run_passes(*module, "function(sroa<modify-cfg>,early-cse,simplifycfg)");
  lower_built_ins(kernel, launches, code.is_flat);
  run_passes(*module, kOptimize);
  dump(*module, "optimized");

  code.may_fault = !calls_to(kernel, "__sateen_spirv_fault").empty();
  code.numbers_blocks = expose_waits(kernel);
  legalize(kernel, launches);
  legalize(kernel, launches);  // For what the first has called.
  move_large_arrays(kernel, launches, code);
  place_variables(kernel, constant_bytes, code);
  run_passes(*module, "function(early-cse,adce)");
  assign_address_spaces(kernel);
  give_one_exit(kernel);
  dump(*module, "legal");

  const bool in_rounds = lower_waits(kernel, launches, code);
  legalize(kernel, launches);
  run_passes(*module, "function(fix-irreducible,dce)");
  give_one_exit(kernel);
  if (launches.has(spirv_abi::kIsProcessor)) suit_lanes(kernel, launches);
  work_round_compilers(kernel, launches, code.is_flat, in_rounds);
  emit(kernel, launches, code);
  return code;
}

spirv_abi::Variables lower_variables(const image::Image& image) {
  LLVMContext context;
  const std::string bitcode = image.portable_ir().bytes;
  const std::unique_ptr<Module> whole = read_lazily(bitcode, context);
  const VariableLayout layout(*whole, image);
  number_whole_image(*whole, image);
  return layout.initial_values();
}

}  // namespace sateen::spirv
