#include "compiler/nvvm/translate.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/frontend/device_code.h"
#include "compiler/frontend/device_module.h"
#include "compiler/frontend/image_tables.h"
#include "compiler/nvvm/dialect.h"
#include "compiler/nvvm/library.h"
#include "compiler/passes/dump.h"
#include "compiler/passes/quiet_context.h"
#include "image/ptx_text.h"
#include "support/error.h"

using namespace llvm;

namespace sateen::nvvm {
namespace {

std::unique_ptr<Module> parse(const std::string& text, const Library& library) {
  SMDiagnostic fault;
  auto module = parseAssemblyString(library.rename_intrinsics(text), fault, library.module().getContext());
  if (!module)
    throw UserError("line {} of the IR is wrong: {}\n{}", fault.getLineNo(), fault.getMessage().str(),
                    fault.getLineContents().str());
  std::string faults;
  if (raw_string_ostream stream(faults); verifyModule(*module, &stream))
    throw UserError("the IR is not valid: {}", faults);
  if (module->getDataLayout().getPointerSize() != sizeof(void*)) throw UserError("the IR must have 64-bit pointers");
  module->setTargetTriple(library.module().getTargetTriple());
  module->setDataLayout(library.module().getDataLayout());
  settle_variables(*module);
  return module;
}

std::unique_ptr<Module> join(std::span<const std::string> texts, const Library& library) {
  std::unique_ptr<Module> joined;
  std::vector<std::string> discardable;
  for (const std::string& text : texts) {
    std::unique_ptr<Module> next = parse(text, library);
    // The linker would drop a function that only a later module calls.
    for (Function& function : *next)
      if (function.hasLinkOnceLinkage()) {
        function.setLinkage(GlobalValue::WeakODRLinkage);
        discardable.push_back(function.getName().str());
      }
    if (!joined)
      joined = std::move(next);
    else if (Linker::linkModules(*joined, std::move(next)))
      throw UserError("the modules of IR do not link");
  }
  for (const std::string& name : discardable) joined->getFunction(name)->setLinkage(GlobalValue::LinkOnceODRLinkage);
  return joined;
}

void run_passes(Module& module, const char* pipeline) {
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, decltype(&LLVMDisposePassBuilderOptions)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  if (LLVMErrorRef error = LLVMRunPasses(wrap(&module), pipeline, nullptr, options.get()))
    throw InternalError("{}", toString(unwrap(error)));
}

/// The trip count of a loop over a range of 64-bit numbers takes more to work out than the back end allows. Once such
/// a loop is unrolled, strength reduction would give each of its accesses a pointer, and so triple its registers.
void unroll_strided_ranges() {
  for (const auto& [name, value] : {std::pair{"scev-cheap-expansion-budget", "32"}, {"lsr-drop-solution", "true"}}) {
    cl::Option* option = cl::getRegisteredOptions()[name];
    option->reset();
    option->addOccurrence(0, name, value);
  }
}

bool comes_from_a_link(const GlobalValue& value) {
  if (!value.isDeclaration() || value.use_empty() || value.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED)
    return false;
  const StringRef name = value.getName();
  return !name.starts_with("llvm.") && !name.starts_with("__sateen_") &&
         !is_contained({"vprintf", "__assertfail", "malloc", "free"}, name);
}

std::string write(Module& module, nvidia::Architecture architecture) {
  using frontend::DeviceCode;
  constexpr auto kSide = frontend::Side::kPortable;
  const bool has_lines = !module.debug_compile_units().empty();
  const DeviceCode unlinked = frontend::relocatable_code(module, architecture, kSide);
  const DeviceCode for_links{
      .code = {{image::CodeKind::kRelocatable, architecture.number, frontend::make_image({&unlinked, 1})}}};
  if (any_of(module, frontend::is_kernel) && none_of(module.global_values(), comes_from_a_link))
    return image::to_ptx_text(
        frontend::make_image(std::array{frontend::finished_code(module, architecture, kSide, has_lines), for_links}));
  nvidia::lower(module, architecture, has_lines);
  return nvidia::emit_ptx(module, architecture) + image::to_ptx_text(frontend::make_image({&for_links, 1}));
}

}  // namespace

std::string translate(std::span<const std::string> modules, const Settings& settings) {
  const nvidia::Session session;
  unroll_strided_ranges();
  LLVMContext context;
  show_only_errors(context);
  Library library(context);
  const std::unique_ptr<Module> module = join(modules, library);
  settle_operations(*module, settings);
  // Numba keeps every temporary in memory, and so hides a product from the sum that could take it in. These passes
  // leave each access to an array for the checker to see.
  if (!settings.keep_variables) run_passes(*module, "function(sroa<preserve-cfg>,instsimplify,simplifycfg)");
  frontend::Options options;
  options.relocatable = true;
  options.approximate_division = settings.approximate_division;
  frontend::prepare_device_module(*module, options, false);
  std::move(library).link_into(*module);
  run_passes(*module, settings.keep_variables
                          ? "always-inline,globaldce"
                          : "always-inline,globaldce,function(sroa<preserve-cfg>,instsimplify,adce,simplifycfg)");
  dump(*module, "portable");
  return write(*module, {settings.architecture});
}

}  // namespace sateen::nvvm
