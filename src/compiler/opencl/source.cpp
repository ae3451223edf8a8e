#include "compiler/opencl/source.h"

#include <clang/Basic/Version.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/cpu/subnormals.h"
#include "compiler/frontend/clang_flags.h"
#include "image/opencl_program.h"

namespace sateen::opencl {
namespace {

constexpr llvm::StringLiteral kPassedOn[] = {"-w",
                                             "-Werror",
                                             "-cl-std=CL1.0",
                                             "-cl-std=CL1.1",
                                             "-cl-std=CL1.2",
                                             "-cl-std=CL3.0",
                                             "-cl-single-precision-constant",
                                             "-cl-no-signed-zeros",
                                             "-cl-finite-math-only",
                                             "-cl-unsafe-math-optimizations",
                                             "-cl-fast-relaxed-math"};
/// These permit what is not done, or ask for what always is.
constexpr llvm::StringLiteral kWithoutEffect[] = {"-cl-opt-disable",     "-cl-strict-aliasing",
                                                  "-cl-kernel-arg-info", "-cl-uniform-work-group-size",
                                                  "-cl-no-subgroup-ifp", "-cl-fp32-correctly-rounded-divide-sqrt"};

std::vector<std::string> fixed_flags() {
  std::vector<std::string> flags{"-triple", "nvptx64-nvidia-nvcl", "-target-cpu", "sm_70", "-x", "cl", "-cl-std=CL1.2",
                                 "-resource-dir", frontend::llvm_root() / "lib/clang" / CLANG_VERSION_MAJOR_STRING,
                                 "-finclude-default-header", "-fdeclare-opencl-builtins", "-cl-kernel-arg-info",
                                 // -O2 leaves out optnone and writes lifetime markers. No optimiser runs here.
                                 "-O2", "-disable-llvm-passes", "-debug-info-kind=line-directives-only",
                                 "-relaxed-aliasing", "-no-enable-noundef-analysis", "-ffp-contract=on",
                                 "-cl-fp32-correctly-rounded-divide-sqrt", "-fgnuc-version=0",
                                 "-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion", "-I.",
                                 "-D__SATEEN__", "-D__IMAGE_SUPPORT__", "-D__OPENCL_VERSION__=300", "-cl-ext=-all"};
  // A header that is shared with CUDA must not take this for CUDA, nor a program offer its assembly for NVIDIA's.
  flags.insert(flags.end(), {"-U__CUDA_ARCH__", "-U__NVPTX__", "-U__PTX__"});
  for (const auto names : {image::opencl_extensions(), image::opencl_features()})
    for (const char* name : names) flags.push_back(std::string("-cl-ext=+") + name);
  // Clang leaves these macros to its header, which has them only for SPIR.
  for (const char* name : image::opencl_extensions())
    if (llvm::StringRef(name).contains("subgroup_")) flags.push_back(std::string("-D") + name);
  return flags;
}

class WatchedFiles final : public llvm::vfs::ProxyFileSystem {
 public:
  explicit WatchedFiles(std::set<std::string>& paths)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), paths_(paths) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    paths_.insert(path.str());
    return ProxyFileSystem::status(path);
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    paths_.insert(path.str());
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  std::set<std::string>& paths_;
};

}  // namespace

std::vector<std::string> flags_for(const std::string& options) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(options, saver, words);
  std::vector<std::string> flags;
  for (size_t i = 0; i < words.size(); ++i) {
    const llvm::StringRef word = words[i];
    if (word == "-D" || word == "-I" || word == "-U") {
      if (++i == words.size()) throw BadOptions("the option " + word.str() + " lacks its value");
      flags.push_back(word.str() + words[i]);
    } else if (word.starts_with("-D") || word.starts_with("-I") || word.starts_with("-U") ||
               llvm::is_contained(kPassedOn, word)) {
      flags.push_back(word.str());
    } else if (word == "-cl-mad-enable") {
      flags.emplace_back("-ffp-contract=fast-honor-pragmas");
    } else if (word == "-cl-denorms-are-zero") {
      flags.insert(flags.end(), {"-default-function-attr", cpu::kMayFlushSubnormals});
    } else if (word == "-g") {
      flags.insert(flags.end(), {"-debug-info-kind=limited", "-dwarf-version=5"});
    } else if (word.starts_with("-cl-std=")) {
      throw BadOptions(word.str() + " is not supported; there are CL1.0, CL1.1, CL1.2 and CL3.0");
    } else if (!llvm::is_contained(kWithoutEffect, word)) {
      throw BadOptions("unknown option " + word.str());
    }
  }
  if (llvm::is_contained(flags, "-cl-std=CL3.0"))
    for (const char* name : image::opencl_features())
      if (llvm::StringRef(name).contains("scope_")) flags.push_back(std::string("-D") + name);
  return flags;
}

std::unique_ptr<llvm::Module> compile_source(const std::string& text, const std::string& name,
                                             llvm::ArrayRef<std::string> flags, llvm::LLVMContext& context,
                                             std::set<std::string>& paths) {
  std::vector<std::string> all = fixed_flags();
  llvm::append_range(all, flags);
  all.push_back(name);
  std::vector<const char*> words;
  for (const std::string& word : all) words.push_back(word.c_str());

  const auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions options;
  const auto diagnostics = clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), options);
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, words, *diagnostics))
    throw BadOptions("the options do not go together");
  invocation->getPreprocessorOpts().addRemappedFile(name, llvm::MemoryBuffer::getMemBufferCopy(text, name).release());
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem(llvm::makeIntrusiveRefCnt<WatchedFiles>(paths));
  compiler.createDiagnostics();
  clang::EmitLLVMOnlyAction action(&context);
  return compiler.ExecuteAction(action) ? action.takeModule() : nullptr;
}

}  // namespace sateen::opencl
