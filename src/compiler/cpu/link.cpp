#include "compiler/cpu/link.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>

#include <filesystem>

#include "compiler/cpu/builtins.h"
#include "support/error.h"
#include "support/installation.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

std::filesystem::path folder_of_libc() {
  Dl_info found{};
  dladdr(reinterpret_cast<void*>(&gnu_get_libc_version), &found);
  return std::filesystem::path(found.dli_fname).parent_path();
}

/// For another architecture: Sateen's own runtime for it, then Debian's cross toolchain and its multiarch folder.
std::vector<std::string> folder_flags(const Triple& triple) {
  if (triple.getArch() == Triple(sys::getProcessTriple()).getArch()) {
    const std::string sleef = std::filesystem::path(SATEEN_SLEEF_LIBRARY).parent_path(), system = folder_of_libc();
    if (std::filesystem::equivalent(sleef, system)) return {"-L", sleef};
    return {"-L", sleef, "-rpath", sleef, "-L", system};
  }
  const std::string name = triple.getArchName().str();
  return {"-L", installation_root() / name / "lib", "-L/usr/" + name + "-linux-gnu/lib",
          "-L/usr/lib/" + name + "-linux-gnu"};
}

}  // namespace

void link_shared_object(const Module& module, const std::string& object, const std::string& output) {
  std::vector<std::string> command = {SATEEN_LINKER, "-shared", "-Bsymbolic", "--threads=1", "--eh-frame-hdr",
                                      "-zdefs",      "-o",      output,       object,        "--as-needed"};
  append_range(command, folder_flags(module.getTargetTriple()));
  if (any_of(module, [](const Function& each) { return builtin_of(each) == Builtin::kSleef && !each.use_empty(); }))
    command.emplace_back("-lsleef");
  command.insert(command.end(), {"-l:libm.so.6", "-l:libgcc_s.so.1", "-l:libc.so.6"});
  std::string message;
  if (sys::ExecuteAndWait(SATEEN_LINKER, to_vector_of<StringRef>(command), std::nullopt, {}, 0, 0, &message) != 0)
    throw UserError("{} could not link the kernel. {}", SATEEN_LINKER, message);
}

}  // namespace sateen::cpu
