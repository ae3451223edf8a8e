// nvcc's rules for __host__ and __device__, where they are more lenient than Clang's.
#pragma once
#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class Sema;
}  // namespace clang

namespace sateen::frontend {

/// Annotates a __device__ function that a repair has made __host__ too, because host code names it without calling it.
inline constexpr llvm::StringLiteral kNamedByHost = "sateen.named_by_host";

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
  /// Leaves the host nothing to compile of a function that it only names.
  void drop_body_if_only_named(clang::FunctionDecl& function);
  /// The user's function whose name is declared there, or null.
  const clang::FunctionDecl* function_at(clang::SourceLocation name) const { return declared_.lookup(name); }

 private:
  void merge_with_earlier(clang::FunctionDecl& function);
  void inherit_from_template(clang::FunctionDecl& specialization);
  bool may_call_other_side(const clang::FunctionDecl& caller) const;

  clang::Sema& sema_;
  bool exempt_next_ = false;
  llvm::DenseSet<const clang::FunctionDecl*> exempt_;
  llvm::DenseMap<clang::SourceLocation, const clang::FunctionDecl*> declared_;
  llvm::SmallVector<clang::FunctionDecl*> made_inline_;
};

}  // namespace sateen::frontend
