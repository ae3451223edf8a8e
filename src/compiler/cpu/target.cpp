#include "compiler/cpu/target.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <cstdlib>

#include "support/error.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

template <class Unit>
void run_pipeline(TargetMachine& machine, Unit& unit, std::string_view pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  PassManager<Unit> passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline)) throw InternalError("{}", toString(std::move(error)));
  if constexpr (std::is_same_v<Unit, Module>)
    passes.run(unit, modules);
  else
    passes.run(unit, functions);
}

void link(const std::string& object, const std::string& output) {
  const std::string search = "-L" + std::filesystem::path(SATEEN_SLEEF_LIBRARY).parent_path().string();
  const StringRef command[] = {SATEEN_LINKER, "-shared", "-Bsymbolic",   "--threads=1",      "--eh-frame-hdr",
                               "-o",          output,    object,         "--as-needed",      SATEEN_SLEEF_LIBRARY,
                               search,        "-zdefs",  "-l:libm.so.6", "-l:libgcc_s.so.1", "-l:libc.so.6"};
  std::string message;
  if (sys::ExecuteAndWait(SATEEN_LINKER, command, std::nullopt, {}, 0, 0, &message) != 0)
    throw UserError("{} could not link the kernel. {}", SATEEN_LINKER, message);
}

}  // namespace

Target::Target() {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  // A tenth of the time to compile, for nothing: the processor reorders anyway, and only line tables are kept.
  for (const auto [name, value] :
       {std::pair{"disable-post-ra", "true"}, {"experimental-debug-variable-locations", "false"}})
    cl::getRegisteredOptions().lookup(name)->addOccurrence(0, name, value);
  const Triple triple(sys::getProcessTriple());
  std::string message;
  const llvm::Target* backend = TargetRegistry::lookupTarget(triple, message);
  if (!backend) throw InternalError("{}", message);

  SubtargetFeatures features;
  std::string processor = sys::getHostCPUName().str();
  if (const char* chosen = std::getenv("SATEEN_CPU_TARGET"); chosen && *chosen) {
    processor = chosen;
    const std::unique_ptr<MCSubtargetInfo> known(backend->createMCSubtargetInfo(triple, "", ""));
    if (!known->isCPUStringValid(processor))
      throw UserError("SATEEN_CPU_TARGET is '{}', which is not a processor that `llc -mcpu=help` lists", processor);
  } else {
    for (const auto& feature : sys::getHostCPUFeatures()) features.AddFeature(feature.first(), feature.second);
  }
  // Where gathers are slow they still beat what LLVM puts in their place, a branch for each lane.
  if (triple.isX86()) features.AddFeature("+fast-gather"), features.AddFeature("-prefer-256-bit");

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  machine_.reset(backend->createTargetMachine(triple, processor, features.getString(), options, Reloc::PIC_));
  const MCSubtargetInfo& subtarget = *machine_->getMCSubtargetInfo();
  if (!triple.isX86())
    isa_ = VectorIsa::kNeon;
  else if (subtarget.checkFeatures("+avx512bw,+avx512dq,+avx512vl"))
    isa_ = VectorIsa::kAvx512;
  else if (subtarget.checkFeatures("+avx2,+fma"))
    isa_ = VectorIsa::kAvx2;
}

Target::~Target() = default;

unsigned Target::vector_bits() const {
  if (isa_ == VectorIsa::kAvx512) return 512;
  return isa_ == VectorIsa::kAvx2 ? 256 : 128;
}

void Target::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
  for (Function& function : module) {
    function.setCallingConv(CallingConv::C);
    function.setComdat(nullptr);
    for (const char* name : {"target-cpu", "target-features", "frame-pointer", "denormal-fp-math",
                             "denormal-fp-math-f32", "min-legal-vector-width"})
      function.removeFnAttr(name);
  }
  for (GlobalVariable& variable : module.globals()) variable.setComdat(nullptr);
}

void Target::run(Module& module, std::string_view pipeline) const { run_pipeline(*machine_, module, pipeline); }

void Target::run(Function& function, std::string_view pipeline) const { run_pipeline(*machine_, function, pipeline); }

void Target::write_shared_object(Module& module, const std::filesystem::path& output) const {
  const std::string object = output.string() + ".o";
  const FileRemover remover(object);
  std::error_code error;
  raw_fd_ostream stream(object, error);
  if (!error) {
    legacy::PassManager passes;
    if (machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile))
      throw InternalError("LLVM cannot write objects for this processor");
    passes.run(module);
    stream.close();
    error = stream.error();
    stream.clear_error();
  }
  if (error) throw UserError("cannot write {}: {}", object, error.message());
  link(object, output.string());
}

}  // namespace sateen::cpu
