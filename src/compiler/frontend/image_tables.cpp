#include "compiler/frontend/image_tables.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "compiler/frontend/marks.h"
#include "compiler/passes/reachability.h"

using namespace llvm;

namespace sateen::frontend {
namespace {

uint32_t launch_bound(const Function& kernel) {
  uint32_t threads = 0;
  const bool absent = kernel.getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, threads);
  return absent ? 0 : threads;
}

/// Parameters lie as in PTX: in order, each at its own alignment.
image::Kernel describe(Function& function) {
  const DataLayout& layout = function.getDataLayout();
  image::Kernel kernel{.name = function.getName().str(),
                       .static_shared_bytes = static_cast<uint32_t>(static_shared_bytes(function)),
                       .max_threads = launch_bound(function)};
  for (const Argument& argument : function.args()) {
    Align alignment;
    Type* type = argument.getType();
    if (argument.hasByValAttr()) {
      type = argument.getParamByValType();
      alignment = argument.getParamAlign().valueOrOne();
    }
    const auto offset =
        static_cast<uint32_t>(alignTo(kernel.argument_bytes, std::max(alignment, layout.getABITypeAlign(type))));
    const auto size = static_cast<uint32_t>(layout.getTypeAllocSize(type));
    kernel.parameters.push_back({offset, size});
    kernel.argument_bytes = offset + size;
  }
  return kernel;
}

image::Variable describe(const GlobalVariable& global) {
  const DataLayout& layout = global.getDataLayout();
  image::Variable variable{.name = global.getName().str(),
                           .size = layout.getTypeAllocSize(global.getValueType()),
                           .alignment = static_cast<uint32_t>(layout.getPreferredAlign(&global).value())};
  if (global.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST) variable.kind = image::VariableKind::kConstant;
  if (global.hasAttribute(kManagedMark)) {
    const auto [size, alignment] = global.getAttribute(kManagedMark).getValueAsString().split(',');
    variable.kind = image::VariableKind::kManaged;
    variable.size = std::stoull(size.str());
    variable.alignment = std::stoul(alignment.str());
  }
  return variable;
}

}  // namespace

bool is_kernel(const GlobalValue& value) {
  const auto* function = dyn_cast<Function>(&value);
  return function && function->getCallingConv() == CallingConv::PTX_Kernel && !function->isDeclaration();
}

bool is_host_visible(const GlobalValue& value) {
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  if (!variable || variable->isDeclaration() || variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
    return false;
  const StringRef name = variable->getName();
  if (variable->hasAttribute(kManagedMark) || variable->hasAttribute(kTextureMark) || name.ends_with("_managed_init"))
    return true;
  // Virtual tables and the static variables of functions have no name in the source.
  if (variable->hasLocalLinkage() || name.starts_with("_ZT") || name.starts_with("_ZZ")) return false;
  return variable->isExternallyInitialized() || !variable->isDiscardableIfUnused();
}

uint64_t static_shared_bytes(Function& kernel) {
  uint64_t bytes = 0;
  for (const GlobalValue* value : reachable_from({&kernel})) {
    const auto* variable = dyn_cast<GlobalVariable>(value);
    if (!variable || variable->getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED || variable->isDeclaration())
      continue;
    bytes = alignTo(bytes, variable->getAlign().valueOrOne()) +
            kernel.getDataLayout().getTypeAllocSize(variable->getValueType());
  }
  return bytes;
}

std::vector<image::Kernel> describe_kernels(Module& module) {
  std::vector<image::Kernel> kernels;
  for (Function& function : module)
    if (is_kernel(function)) kernels.push_back(describe(function));
  return kernels;
}

std::vector<image::Variable> describe_variables(const Module& module) {
  std::vector<image::Variable> variables;
  for (const GlobalVariable& global : module.globals())
    if (is_host_visible(global)) variables.push_back(describe(global));
  return variables;
}

}  // namespace sateen::frontend
