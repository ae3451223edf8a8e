// One run of Clang over a CUDA source, in this process, for the host or for a device.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "compiler/frontend/clang_flags.h"
#include "compiler/frontend/dialect/source_edits.h"

namespace clang {
class CompilerInstance;
}
namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace sateen::frontend {

/// A warning or an error with its notes, as it is to be printed.
struct Diagnostic {
  std::string key;  ///< The same in each pass that reports it.
  std::string text;
};

/// Passes share nothing, so they can run on threads of their own.
class ClangPass {
 public:
  /// Once, before the first pass.
  static void initialize();

  ClangPass(const std::string& source, Options options, Side side);
  ClangPass(const ClangPass&) = delete;
  ClangPass& operator=(const ClangPass&) = delete;
  ~ClangPass();

  /// Unoptimised IR. Null if the source has errors.
  llvm::Module* module() const { return module_.get(); }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  const std::vector<std::string>& files_read() const { return files_read_; }

  /// Optimises the host's module as the options say, and gives the bytes of an object file.
  std::string emit_object();

 private:
  void attempt(const std::string& source, const Options& options, Side side);
  void parse(const std::string& source, const Options& options, Side side);

  SourceEdits edits_;
  std::vector<Diagnostic> diagnostics_;
  std::vector<std::string> files_read_;
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace sateen::frontend
