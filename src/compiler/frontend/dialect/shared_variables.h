// nvcc's rules for __shared__: a variable of any type may be extern, and no constructor runs.
#pragma once
#include <llvm/ADT/SmallVector.h>

namespace clang {
class FunctionDecl;
class Sema;
class VarDecl;
}  // namespace clang

namespace sateen::frontend {

class SharedVariables {
 public:
  explicit SharedVariables(clang::Sema& sema) : sema_(sema) {}

  /// In place of Clang's own handling of the attribute.
  void declare(clang::VarDecl& variable);
  /// Before the code of a function is generated.
  void finish(clang::FunctionDecl& function);

 private:
  clang::Sema& sema_;
  llvm::SmallVector<clang::VarDecl*> demoted_;
};

}  // namespace sateen::frontend
