#include "compiler/frontend/code_action.h"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/marks.h"

using namespace clang;

namespace sateen::frontend {
namespace {

bool is_managed(const Decl& declaration) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr* note) { return note->getAnnotation() == "sateen.managed"; });
}

class CodeAction : public ASTFrontendAction {
 public:
  explicit CodeAction(llvm::LLVMContext& context) : context_(context) {}
  std::unique_ptr<llvm::Module> take_module() { return std::move(module_); }

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef file) override {
    std::unique_ptr<CodeGenerator> generator = CreateLLVMCodeGen(compiler, file, context_);
    generator_ = generator.get();
    return generator;
  }

  void EndSourceFileAction() override {
    if (!generator_ || !generator_->GetModule() || getCompilerInstance().getDiagnostics().hasErrorOccurred()) return;
    for (llvm::GlobalVariable& variable : generator_->GetModule()->globals())
      if (const Decl* declaration = generator_->GetDeclForMangledName(variable.getName());
          declaration && is_managed(*declaration))
        variable.addAttribute(kManagedMark);
    module_ = generator_->ReleaseModule();
  }

  llvm::LLVMContext& context_;
  CodeGenerator* generator_ = nullptr;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace

std::unique_ptr<llvm::Module> generate_code(CompilerInstance& compiler, llvm::LLVMContext& context) {
  CodeAction action(context);
  return compiler.ExecuteAction(action) ? action.take_module() : nullptr;
}

}  // namespace sateen::frontend
