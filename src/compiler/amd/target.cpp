#include "compiler/amd/target.h"

#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/amd/lower.h"
#include "compiler/amd/workarounds.h"
#include "compiler/passes/quiet_context.h"
#include "support/files.h"

using namespace llvm;

namespace sateen::amd {
namespace {

constexpr const char* kCannotCompile = "the kernel has something that Sateen cannot compile for AMD's GPUs";

/// The code generator cannot go on after what it does not support.
void refuse_and_exit(void* /*unused*/, const char* reason, bool /*crash*/) {
  fmt::print(stderr, "{}: {}\n", kCannotCompile, StringRef(reason).split('\n').first.str());
  std::_Exit(Refusal::kStatus);
}

void link_code_object(const std::string& object, const std::string& output) {
  std::string message;
  if (sys::ExecuteAndWait(SATEEN_LINKER, {SATEEN_LINKER, "-shared", "--threads=1", "-o", output, object}, std::nullopt,
                          {}, 0, 0, &message) != 0)
    throw UserError("{} could not link the kernel. {}", SATEEN_LINKER, message);
}

}  // namespace

Target::Target(const std::string& architecture) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  install_fatal_error_handler(refuse_and_exit);
  // Shared memory is the program's to budget. The attributor must wait until no call is hidden from it. And a
  // program's own `mad` or `powr` is not OpenCL's.
  for (const auto [name, value] : {std::pair{"disable-promote-alloca-to-lds", "true"},
                                   {"amdgpu-attributor-enable", "false"},
                                   {"amdgpu-simplify-libcall", "false"}})
    cl::getRegisteredOptions().lookup(name)->addOccurrence(0, name, value);

  const Triple triple("amdgcn-amd-amdhsa");
  std::string message;
  const llvm::Target* backend = TargetRegistry::lookupTarget(triple, message);
  if (!backend) throw InternalError("{}", message);
  machine_.reset(backend->createTargetMachine(triple, architecture, "", TargetOptions(), Reloc::PIC_, std::nullopt,
                                              CodeGenOptLevel::Aggressive));
}

Target::~Target() = default;

void Target::adopt(Module& module) const {
  constexpr uint32_t kCodeObjectVersion = 500;
  module.setTargetTriple(machine_->getTargetTriple());
  // Structures keep the layout that the host and the image have, where a 128-bit integer is aligned to its size.
  module.setDataLayout(machine_->createDataLayout().getStringRepresentation() + "-i128:128");
  module.addModuleFlag(Module::Error, "amdhsa_code_object_version", kCodeObjectVersion);
  for (Function& function : module) {
    for (const char* name : {"target-cpu", "target-features", "frame-pointer"}) function.removeFnAttr(name);
    if (!function.isIntrinsic()) function.addFnAttr("target-cpu", machine_->getTargetCPU());
  }
}

void Target::run(Module& module, const char* pipeline) const {
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, decltype(&LLVMDisposePassBuilderOptions)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  LLVMPassBuilderOptionsSetLoopVectorization(options.get(), false);
  if (LLVMErrorRef error =
          LLVMRunPasses(wrap(&module), pipeline, reinterpret_cast<LLVMTargetMachineRef>(machine_.get()), options.get()))
    throw InternalError("{}", toString(unwrap(error)));
}

TargetIRAnalysis Target::analysis() const { return machine_->getTargetIRAnalysis(); }

void Target::write_code_object(Module& module, const std::string& output) const {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  GuardedPasses passes;
  if (machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile) || !passes.is_guarded())
    throw InternalError("this LLVM does not write code objects as expected");
  passes.run(module);
  if (has_errors(module.getContext())) throw Refusal("{}", kCannotCompile);
  const std::string object = output + ".o";
  const FileRemover remover(object);
  write_file(object, bytes.str());
  link_code_object(object, output);
}

}  // namespace sateen::amd
