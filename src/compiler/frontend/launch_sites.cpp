// `k<<<grid, block>>>()` is a call that pushes the configuration, and then a call of the kernel's stub. In Clang's IR
// the sizes still pass through variables and dim3's constructor, so a copy of the module is optimised until they show.
#include "compiler/frontend/launch_sites.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace sateen::frontend {
namespace {

using cpu_abi::Triple;

bool calls(const CallBase& call, StringRef name) {
  const Function* callee = call.getCalledFunction();
  return callee && callee->isDeclaration() && callee->getName().contains(name);
}

bool pushes_configuration(const Instruction& instruction) {
  return isa<CallBase>(instruction) && calls(cast<CallBase>(instruction), "cudaPushCallConfiguration");
}

/// The kernels' names by those of their stubs, which lose their bodies so that they are not inlined.
StringMap<std::string> hollow_out_stubs(Module& module) {
  StringMap<std::string> kernels;
  Function* register_kernel = module.getFunction("__cudaRegisterFunction");
  if (!register_kernel) return kernels;
  for (User* registration : register_kernel->users()) {
    auto* stub = dyn_cast<Function>(registration->getOperand(1));
    StringRef name;
    if (!stub || !getConstantStringInfo(registration->getOperand(2), name)) continue;
    kernels[stub->getName()] = name;
    stub->deleteBody();
    stub->setComdat(nullptr);
  }
  return kernels;
}

void propagate_constants(Module& module) {
  StripDebugInfo(module);
  for (Function& function : module) {
    for (const auto kind : {Attribute::OptimizeNone, Attribute::NoInline}) function.removeFnAttr(kind);
    function.setDSOLocal(true);
  }
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(
      passes,
      "function(sroa),globalopt,ipsccp,cgscc(inline,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
      "simplifycfg)),globaldce,ipsccp"));
  passes.run(module, modules);
}

/// Zero unless the low 32 bits are constant. On AArch64 the rest is padding, which may hold anything.
uint32_t low_word(const Value* value, const DataLayout& layout) {
  if (!value || !value->getType()->isIntegerTy()) return 0;
  const KnownBits bits = computeKnownBits(value, layout).zextOrTrunc(32);
  return bits.isConstant() ? bits.getConstant().getZExtValue() : 0;
}

/// Adds the shapes that a packed x and y may make with `z`, and zeros for what is not constant.
void add_shapes(const Value* xy, uint32_t z, std::vector<Triple>& shapes, int depth = 0) {
  constexpr int kDeepest = 3;
  if (const auto* select = dyn_cast_or_null<SelectInst>(xy); select && depth < kDeepest) {
    for (const Value* choice : {select->getTrueValue(), select->getFalseValue()})
      add_shapes(choice, z, shapes, depth + 1);
  } else if (const auto* phi = dyn_cast_or_null<PHINode>(xy); phi && depth < kDeepest) {
    for (const Value* choice : phi->incoming_values()) add_shapes(choice, z, shapes, depth + 1);
  } else if (isa_and_present<ConstantInt>(xy) && z != 0) {
    const uint64_t both = cast<ConstantInt>(xy)->getZExtValue();
    shapes.push_back({Lo_32(both), Hi_32(both), z});
  } else {
    shapes.emplace_back();
  }
}

/// The grid starts at argument `grid`, and the block follows. A dim3 is two arguments on x86-64, and an array of two
/// words on AArch64.
std::vector<Triple> shapes_of(const CallBase& call, unsigned grid) {
  std::vector<Triple> shapes;
  if (call.arg_size() < grid + 4) return shapes;
  if (Value* block = call.getArgOperand(grid + 1); block->getType()->isArrayTy())
    add_shapes(FindInsertedValue(block, 0), low_word(FindInsertedValue(block, 1), call.getDataLayout()), shapes);
  else
    add_shapes(call.getArgOperand(grid + 2), low_word(call.getArgOperand(grid + 3), call.getDataLayout()), shapes);
  return shapes;
}

const CallBase* configuration_of(const Instruction& launch, const DominatorTree& tree) {
  const Instruction* at = &launch;
  for (const DomTreeNode* node = tree.getNode(launch.getParent()); node;) {
    for (; at; at = at->getPrevNode())
      if (pushes_configuration(*at)) return cast<CallBase>(at);
    node = node->getIDom();
    if (node) at = node->getBlock()->getTerminator();
  }
  return nullptr;
}

void add_sites(Function& function, const StringMap<std::string>& kernels, std::vector<image::LaunchSite>& sites) {
  const auto add = [&](const Value* stub, const std::vector<Triple>& shapes) {
    for (const Triple& shape : shapes)
      sites.push_back({isa<Function>(stub) ? kernels.lookup(stub->getName()) : "", shape});
  };
  const DominatorTree tree(function);
  SmallPtrSet<const CallBase*, 8> claimed;
  for (const Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (!call) continue;
    if ((calls(*call, "cudaLaunchKernel") || calls(*call, "cudaLaunchCooperativeKernel")) &&
        !calls(*call, "KernelEx")) {
      add(call->getOperand(0), shapes_of(*call, 1));
    } else if (call->getCalledFunction() && kernels.contains(call->getCalledFunction()->getName())) {
      const CallBase* configuration = configuration_of(*call, tree);
      add(call->getCalledFunction(), configuration ? shapes_of(*configuration, 0) : std::vector<Triple>(1));
      claimed.insert(configuration);
    }
  }
  for (const Instruction& instruction : instructions(function))
    if (pushes_configuration(instruction) && !claimed.contains(cast<CallBase>(&instruction)))
      add(&instruction, shapes_of(cast<CallBase>(instruction), 0));
}

}  // namespace

std::vector<image::LaunchSite> find_launch_sites(const Module& host) {
  const std::unique_ptr<Module> module = CloneModule(host);
  const StringMap<std::string> kernels = hollow_out_stubs(*module);
  propagate_constants(*module);
  std::vector<image::LaunchSite> sites;
  for (Function& function : *module)
    if (!function.isDeclaration()) add_sites(function, kernels, sites);
  return sites;
}

}  // namespace sateen::frontend
