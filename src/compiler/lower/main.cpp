// sateen-lower: the helper that keeps LLVM out of users' processes. image/cpu_abi.h describes its use.
#include <fmt/core.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstdlib>

#include "compiler/cpu/debug/outline.h"
#include "compiler/cpu/lower.h"
#include "compiler/cpu/variant.h"
#include "compiler/lower/amd_command.h"
#include "compiler/lower/crash_fallback.h"
#include "compiler/lower/nvvm_command.h"
#include "compiler/lower/spirv_command.h"
#include "image/image.h"
#include "support/error.h"

namespace cl = llvm::cl;
using sateen::cpu::Variant;

int main(int argc, char** argv) try {
  const llvm::InitLLVM crash_reports(argc, argv);
  cl::SubCommand cpu("cpu", "Lower to a shared object for this processor");
  const cl::opt<std::string> image_path("image", cl::desc("The kernel image"), cl::Required, cl::sub(cpu));
  const cl::opt<std::string> output("output", cl::desc("The shared object to write"), cl::Required, cl::sub(cpu));
  const cl::opt<std::string> kernel("kernel", cl::desc("The kernel's symbol"), cl::sub(cpu));
  const cl::opt<bool> variables("variables", cl::desc("Lower the image's variables"), cl::sub(cpu));
  const cl::opt<bool> reference("reference", cl::desc("Make code for the reference executor"), cl::sub(cpu));
  const cl::list<unsigned> block("block", cl::desc("The block's shape: X,Y,Z"), cl::CommaSeparated, cl::sub(cpu));
  const cl::opt<bool> wide_grid("wide-grid", cl::desc("Allow 2^31 threads or more along x"), cl::sub(cpu));
  const cl::opt<bool> wide_memory("wide-memory", cl::desc("Allow allocations of 2 GiB or more"), cl::sub(cpu));
  const cl::opt<std::string> processor("processor", cl::desc("The processor, if not this one"), cl::sub(cpu));
  const cl::opt<bool> standalone("standalone", cl::desc("Make code that needs no SLEEF"), cl::sub(cpu));
  const cl::opt<Variant> variant("variant", cl::desc("Make the reference executor's code for a tool"), cl::sub(cpu),
                                 cl::values(clEnumValN(Variant::kCheck, "check", "sateen check"),
                                            clEnumValN(Variant::kProfile, "profile", "sateen profile"),
                                            clEnumValN(Variant::kDebug, "debug", "sateen debug")));
  const cl::opt<bool> crashed(llvm::StringRef(sateen::kCrashedOption), cl::Hidden, cl::sub(cpu));
  cl::SubCommand outline("outline", "Describe a program's device code to a debugger, and print its kernels' symbols");
  const cl::opt<std::string> program(cl::Positional, cl::desc("PROGRAM"), cl::Required, cl::sub(outline));
  const cl::opt<std::string> description(cl::Positional, cl::desc("OUTPUT"), cl::Required, cl::sub(outline));
  sateen::AmdCommand amd;
  sateen::NvvmCommand nvvm;
  sateen::SpirvCommand spirv;
  cl::ParseCommandLineOptions(argc, argv, "Lowers a kernel image for a device");
  if (amd.command) return amd.run();
  if (nvvm.command) return nvvm.run();
  if (spirv.is_chosen()) return spirv.run();
  if (outline) {
    for (const std::string& name : sateen::cpu::debug::write_outline(program.getValue(), description.getValue()))
      fmt::print("{}\n", name);
    return 0;
  }
  if (!cpu || variables == !kernel.empty()) throw sateen::UserError("expected `cpu` with --kernel or --variables");
  // Whoever dumps the IR wants to see the crash.
  if (!variables && !reference && variant == Variant::kPlain && !crashed && !std::getenv("SATEEN_DUMP_IR"))
    sateen::start_again_after_crash(argc, argv);

  const auto file = llvm::MemoryBuffer::getFile(image_path);
  if (!file) throw sateen::UserError("cannot read {}: {}", image_path.getValue(), file.getError().message());
  const sateen::image::Image image((*file)->getBuffer());
  sateen::cpu::Destination destination{processor, standalone};
  if (const char* chosen = std::getenv("SATEEN_CPU_TARGET"); chosen && processor.empty())
    destination.processor = chosen;
  if (destination.processor == "native") destination.processor.clear();
  if (variant != Variant::kPlain) {
    sateen::cpu::lower_variant(image, variant, kernel, destination, output.getValue());
    return 0;
  }
  if (variables) {
    sateen::cpu::lower_variables(image, destination, output.getValue());
    return 0;
  }
  sateen::cpu::KernelRequest request{
      kernel, reference, {.wide_grid = wide_grid, .wide_memory = wide_memory}, destination};
  if (!block.empty()) {
    if (block.size() != 3 || llvm::is_contained(block, 0))
      throw sateen::UserError("--block takes three positive sizes");
    request.launch.block = {block[0], block[1], block[2]};
  }
  if (crashed) request.fallback_reason = "internal error in Sateen: the compiler crashed while making SIMD code";
  sateen::cpu::lower_kernel(image, request, output.getValue());
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return dynamic_cast<const sateen::cpu::Refusal*>(&error) ? sateen::cpu_abi::kRefusedStatus : 1;
}
