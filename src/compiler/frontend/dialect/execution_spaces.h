// nvcc's rules for __host__ and __device__, where they are more lenient than Clang's.
#pragma once
#include <llvm/ADT/DenseSet.h>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class Sema;
}  // namespace clang

namespace sateen::frontend {

/// Whether the function does not exist on the side that is being compiled.
bool is_of_other_side(const clang::FunctionDecl& function);

class ExecutionSpaces {
 public:
  explicit ExecutionSpaces(clang::Sema& sema) : sema_(sema) {}

  /// After `#pragma nv_exec_check_disable`.
  void exempt_next() { exempt_next_ = true; }
  /// Before Clang compares the function with earlier declarations.
  void declare(clang::FunctionDecl& function);
  void complete(clang::CXXRecordDecl& record);
  /// After a declaration at file scope or an instantiation, before its code is generated.
  void finish();
  /// Withdraws the errors that Clang has noted for later about calls to the other side, where nvcc allows them.
  void forgive_calls(const clang::FunctionDecl& caller);

 private:
  void merge_with_earlier(clang::FunctionDecl& function);
  void inherit_from_template(clang::FunctionDecl& specialization);
  bool may_call_other_side(const clang::FunctionDecl& caller) const;

  clang::Sema& sema_;
  bool exempt_next_ = false;
  llvm::DenseSet<const clang::FunctionDecl*> exempt_;
  llvm::SmallVector<clang::FunctionDecl*> made_inline_;
};

}  // namespace sateen::frontend
