// sateen-clc: the compiler of OpenCL C, which the platform runs so that no LLVM enters a user's process. What it prints
// is the build's log.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>

#include "compiler/frontend/device_module.h"
#include "compiler/opencl/executable.h"
#include "compiler/opencl/source.h"
#include "compiler/passes/quiet_context.h"
#include "image/encoding.h"
#include "image/opencl_program.h"
#include "support/error.h"
#include "support/files.h"

namespace sateen::opencl {
namespace {

namespace cl = llvm::cl;
using image::ProgramKind;

std::unique_ptr<llvm::Module> read_object(const std::string& path, llvm::LLVMContext& context) {
  const std::string bytes = read_file(path);
  const image::Code code = image::Image(bytes).portable_ir();
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(code.bytes, "object"), context);
  if (!module) throw UserError("a compiled program is damaged: {}", toString(module.takeError()));
  return std::move(*module);
}

int build(int count, char** words) {
  cl::SubCommand command("build");
  const cl::sub in(command);
  cl::opt<std::string> source("source", in), name("name", in), headers("headers", in);
  cl::opt<std::string> options("options", cl::desc("A file with the build's options"), in);
  cl::opt<std::string> paths_file("paths", cl::desc("Where to list the paths that were looked for"), in);
  cl::opt<std::string> output("output", cl::Required, in);
  cl::list<std::string> objects("object", in);
  cl::opt<unsigned> goal("kind", cl::desc("A ProgramKind"), cl::Required, in);
  cl::opt<bool> with_ptx("ptx", in), prints_ir("print-ir", in);
  cl::ParseCommandLineOptions(count, words);

  llvm::LLVMContext context;
  show_only_errors(context);
  std::unique_ptr<llvm::Module> module;
  std::set<std::string> paths;
  if (!source.empty()) {
    std::vector<std::string> flags = flags_for(options.empty() ? "" : read_file(options.getValue()));
    if (!headers.empty()) flags.insert(flags.begin(), "-I" + headers);
    if (!(module = compile_source(read_file(source.getValue()), name, flags, context, paths))) return 1;
  }
  for (const std::string& path : objects) {
    std::unique_ptr<llvm::Module> next = read_object(path, context);
    if (!module)
      module = std::move(next);
    else if (llvm::Linker::linkModules(*module, std::move(next)) || has_errors(context))
      throw UserError("the programs do not link");
  }
  if (!module) throw UserError("there is no input");

  std::string bytes;
  if (const auto kind = static_cast<ProgramKind>(goal.getValue()); kind == ProgramKind::kExecutable) {
    bytes = make_executable(*module, with_ptx);
  } else {
    const image::Code code{image::CodeKind::kPortableIr, 0, frontend::to_bitcode(*module)};
    bytes = image::with_program(image::Image(image::serialize({}, {}, {&code, 1})), {kind});
  }
  if (prints_ir) llvm::outs() << *module;
  std::string listed;
  for (const std::string& path : paths) image::put_counted(listed, path);
  if (!paths_file.empty()) write_file(paths_file.getValue(), listed);
  publish_file(output.getValue(), bytes);
  return 0;
}

}  // namespace
}  // namespace sateen::opencl

int main(int count, char** words) try {
  return sateen::opencl::build(count, words);
} catch (const std::exception& error) {
  const bool has_place = std::string_view(error.what()).find(": error: ") != std::string_view::npos;
  fmt::print(stderr, "{}{}\n", has_place ? "" : "error: ", error.what());
  return dynamic_cast<const sateen::opencl::BadOptions*>(&error) ? sateen::image::kBadOptionsStatus : 1;
}
