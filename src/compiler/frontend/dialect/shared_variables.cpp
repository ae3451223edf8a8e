// Clang refuses a __shared__ variable whose constructor does anything, so it must not come to build the call. It builds
// none for a definition that is demoted to a declaration, nor, in a template, for the variable of an Objective-C loop.
// Neither state changes the code of a function's static variable.
#include "compiler/frontend/dialect/shared_variables.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace sateen::frontend {

void SharedVariables::declare(clang::VarDecl& variable) {
  if (variable.hasLocalStorage())
    sema_.CUDA().DiagIfHostCode(variable.getLocation(), clang::diag::err_cuda_host_shared)
        << sema_.CUDA().CurrentTarget();
  variable.addAttr(clang::CUDASharedAttr::Create(sema_.Context, variable.getLocation()));
  if (variable.hasExternalStorage()) return;
  // In a template, Clang builds the call at once for a type that is known, and each instance would get a copy.
  const bool in_template = variable.getDeclContext()->isDependentContext();
  if (in_template) variable.setObjCForDecl(true);
  if ((variable.isTemplated() && !in_template) || variable.getType()->isDependentType() ||
      variable.getType()->isUndeducedType() || !sema_.isCompleteType(variable.getLocation(), variable.getType()))
    return;
  const clang::CXXRecordDecl* record = sema_.Context.getBaseElementType(variable.getType())->getAsCXXRecordDecl();
  if (!record || (record->hasTrivialDefaultConstructor() && record->hasTrivialDestructor())) return;
  variable.demoteThisDefinitionToDeclaration();
  demoted_.push_back(&variable);
}

void SharedVariables::finish(clang::FunctionDecl& function) {
  for (clang::VarDecl* variable : demoted_) sema_.UndefinedButUsed.erase(variable);
  for (clang::Decl* declaration : llvm::to_vector(function.decls())) {
    auto* variable = dyn_cast<clang::VarDecl>(declaration);
    if (!variable || !variable->isObjCForDecl()) continue;
    variable->setObjCForDecl(false);
    sema_.RequireCompleteType(variable->getLocation(), variable->getType(),
                              clang::diag::err_typecheck_decl_incomplete_type);
  }
}

}  // namespace sateen::frontend
