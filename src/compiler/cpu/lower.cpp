#include "compiler/cpu/lower.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/Error.h>

#include "compiler/cpu/abi.h"
#include "compiler/cpu/debug/variant.h"
#include "compiler/cpu/prepare.h"
#include "compiler/cpu/probes/instrument.h"
#include "compiler/cpu/scalar.h"
#include "compiler/cpu/simd/unsupported.h"
#include "compiler/cpu/simd/vectorize.h"
#include "compiler/cpu/simd/waiting.h"
#include "compiler/cpu/subnormals.h"
#include "compiler/cpu/variant.h"
#include "compiler/passes/debug_info.h"
#include "compiler/passes/dump.h"
#include "compiler/passes/extract.h"
#include "compiler/passes/function_numbers.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

std::string describe(const DiagnosticInfo& diagnostic) {
  std::string text;
  raw_string_ostream stream(text);
  DiagnosticPrinterRawOStream printer(stream);
  diagnostic.print(printer);
  return text;
}

std::vector<GlobalValue*> address_taken_functions(Module& module) {
  std::vector<GlobalValue*> found;
  for (Function& function : module)
    if (function.hasAddressTaken(nullptr, false, true, /*IgnoreLLVMUsed=*/true)) found.push_back(&function);
  return found;
}

/// One image on its way to one shared object.
class Lowering {
 public:
  Lowering(const image::Image& image, const Destination& destination, Variant variant = Variant::kPlain)
      : variant_(variant), bitcode_(image.portable_ir().bytes), target_(destination) {
    is_opencl_ = is_contained(map_range(image.attachments(), std::mem_fn(&image::Attachment::kind)),
                              image::AttachmentKind::kOpenClProgram);
    for (const image::Variable& variable : image.variables()) named_variables_.push_back(variable.name);
    // Warnings about pragmas that were meant for a GPU, such as unrolling, say nothing to the user.
    context_.setDiagnosticHandlerCallBack([](const DiagnosticInfo* diagnostic, void*) {
      if (diagnostic->getSeverity() == DS_Error) throw InternalError("{}", describe(*diagnostic));
    });
    source_ = read_lazily(bitcode_, context_);
    if (variant == Variant::kCheck) space_out_variables(*source_);
    variables_.emplace(*source_, named_variables_);
    if (variant_ == Variant::kDebug) debug_.emplace(*source_, target_);
  }

  void write_kernel(const image::Kernel& kernel, const Specialization* simd, const std::string& fallback_reason,
                    const std::filesystem::path& output) {
    take_from_source({kernel.name});
    const bool flushes = module_->getFunction(kernel.name)->hasFnAttribute(kMayFlushSubnormals);
    const bool has_pointers = has_function_pointers(*module_);
    if (has_pointers) survey_function_pointers();
    add_probes({module_->getFunction(kernel.name), kernel.argument_bytes, variables_->area.bytes(), has_pointers});
    if (is_opencl_) relax_alignment(*module_);
    Placement placement(*module_, *variables_, common_shared_);
    prepare(*module_);
    Function* entry = build_entry(*module_, kernel, placement);
    dump(*module_, "prepared");

    KernelDescription description{.fallback_reason = fallback_reason};
    if (simd) {
      const SimdKernel vectorized =
          vectorize(*entry, {*simd, kernel.argument_bytes, pointed_to_code_waits_}, placement, target_);
      description.run_block = flushes ? with_subnormals_flushed(*vectorized.run_block) : vectorized.run_block;
      description.frame_bytes = vectorized.frame_bytes;
      description.report = vectorized.report;
    } else {
      optimize_scalar_code(entry);
      placement.apply();
      for (Function& function : *module_) lower_to_scalar(function, target_);
      description.run_thread = entry;
      description.stack_bytes = private_bytes(*module_);
    }
    description.dynamic_shared_offset = placement.dynamic_shared_offset();
    description.uses_variables =
        placement.uses_variables() || ((has_pointers || debug_) && variables_->area.bytes() != 0);
    export_kernel(*module_, description);
    write(placement, output);
  }

  void write_variables(const std::filesystem::path& output) {
    take_from_source(variables_->area.names());
    if (has_function_pointers(*module_)) survey_function_pointers();
    add_probes({});
    Function* initialize = build_initializer(*module_, *variables_);
    Placement placement(*module_, *variables_, common_shared_);
    prepare(*module_);
    optimize_scalar_code(nullptr);
    placement.apply();
    for (CallInst* base : calls_to(*initialize, Builtin::kBase)) replace_instruction(base, initialize->getArg(0));
    for (Function& function : *module_) lower_to_scalar(function, target_);
    export_variables(*initialize, variables_->area.bytes(),
                     map_to_vector(named_variables_, [&](StringRef name) { return variables_->area.offset(name); }));
    write(placement, output);
  }

 private:
  void take_from_source(ArrayRef<std::string> roots) {
    module_ = extract(std::move(source_), roots, "cpu");
    target_.adopt(*module_);
    if (!debug_) keep_only_line_tables(*module_);
  }

  void optimize_scalar_code(Function* entry) {
    if (debug_) return debug_->arrange(*module_, entry);
    target_.run(*module_, "default<O1>");
  }

  void add_probes(const Probed& probed) {
    if (variant_ == Variant::kCheck || variant_ == Variant::kProfile) instrument(*module_, probed, variant_, target_);
  }

  /// A function pointer can be made in one kernel and called in another, so these facts come from the whole image.
  void survey_function_pointers() {
    std::unique_ptr<Module> whole = read_lazily(bitcode_, context_);
    if (Error error = whole->materializeAll()) throw InternalError("{}", toString(std::move(error)));
    std::vector<std::string> roots;
    for (const GlobalValue* function : address_taken_functions(*whole))
      if (!function->isDeclaration()) roots.push_back(function->getName().str());
    std::unique_ptr<Module> callable = extract(std::move(whole), roots, "cpu");
    target_.adopt(*callable);
    for (const GlobalVariable& variable : callable->globals())
      if (variable.getAddressSpace() == kSharedAddressSpace && !variable.isDeclaration()) common_shared_.add(variable);
    define_collectives(*callable);
    target_.run(*callable, "always-inline,cgscc(inline,function(sroa<modify-cfg>,early-cse,loop-simplify))");
    pointed_to_code_waits_ = any_of(*callable, [](Function& function) { return may_wait(function); });
  }

  void write(const Placement& placement, const std::filesystem::path& output) {
    if (debug_) debug_->finish(*module_, variables_->area, placement.shared());
    dump(*module_, "final");
    verify(*module_, "final");
    target_.write_shared_object(*module_, output);
  }

  const Variant variant_;
  const std::string bitcode_;
  std::vector<std::string> named_variables_;
  Target target_;
  LLVMContext context_;
  std::unique_ptr<Module> source_, module_;
  std::optional<VariableLayout> variables_;
  std::optional<debug::Steps> debug_;
  AreaLayout common_shared_;
  bool pointed_to_code_waits_ = false, is_opencl_ = false;
};

const image::Kernel& find_kernel(const image::Image& image, const std::string& name) {
  const auto kernel = std::ranges::find(image.kernels(), name, &image::Kernel::name);
  if (kernel == image.kernels().end()) throw UserError("the image has no kernel {}", name);
  return *kernel;
}

}  // namespace

void lower_kernel(const image::Image& image, const KernelRequest& request, const std::filesystem::path& output) {
  const image::Kernel& kernel = find_kernel(image, request.name);
  std::string fallback_reason = request.fallback_reason;
  if (!request.reference && fallback_reason.empty()) {
    try {
      return Lowering(image, request.destination).write_kernel(kernel, &request.launch, "", output);
    } catch (const Unsupported& reason) {
      fallback_reason = reason.what();
    } catch (const InternalError& fault) {
      // A fault of the vectorizer's need not stop the program.
      fallback_reason = fault.what();
    }
  }
  Lowering(image, request.destination).write_kernel(kernel, nullptr, fallback_reason, output);
}

void lower_variables(const image::Image& image, const Destination& destination, const std::filesystem::path& output) {
  Lowering(image, destination).write_variables(output);
}

void lower_variant(const image::Image& image, Variant variant, const std::string& kernel,
                   const Destination& destination, const std::filesystem::path& output) {
  Lowering lowering(image, destination, variant);
  if (kernel.empty()) return lowering.write_variables(output);
  lowering.write_kernel(find_kernel(image, kernel), nullptr, "", output);
}

}  // namespace sateen::cpu
