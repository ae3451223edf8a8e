#include "compiler/frontend/dialect/removed_names.h"

#include <clang/Lex/Lexer.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace sateen::frontend {
namespace {

constexpr llvm::StringRef kOwnNamespace = "__sateen";

bool names_reference_template(const clang::IdentifierInfo* name) {
  return name && (name->isStr("texture") || name->isStr("surface"));
}

clang::NamespaceDecl* namespace_in(const clang::DeclContext* outer, llvm::StringRef name) {
  if (!outer) return nullptr;
  return outer->lookup(&outer->getParentASTContext().Idents.get(name)).find_first<clang::NamespaceDecl>();
}

struct RemovedNames : clang::ExternalSemaSource {
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (result.isForRedeclaration() || !name || result.getNameLoc().isInvalid()) return false;
    clang::Sema& sema = result.getSema();
    const bool is_template = names_reference_template(name);
    clang::NamespaceDecl* home = namespace_in(sema.Context.getTranslationUnitDecl(), kOwnNamespace);
    if (!is_template) home = namespace_in(home, "removed");
    if (!home || home->lookup(name).empty()) return false;
    const clang::SourceLocation place = sema.SourceMgr.getSpellingLoc(result.getNameLoc());
    const std::optional<clang::Token> next = clang::Lexer::findNextToken(place, sema.SourceMgr, sema.getLangOpts());
    return next && next->is(is_template ? clang::tok::less : clang::tok::l_paren) &&
           sema.LookupQualifiedName(result, home);
  }
};

}  // namespace

void offer_removed_names(clang::Sema& sema) { sema.addExternalSource(llvm::makeIntrusiveRefCnt<RemovedNames>()); }

bool is_texture_reference(const clang::VarDecl& variable) {
  const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  if (!record || !variable.isFileVarDecl() || !names_reference_template(record->getIdentifier())) return false;
  const auto* home = dyn_cast<clang::NamespaceDecl>(record->getDeclContext());
  return home && home->getName() == kOwnNamespace;
}

}  // namespace sateen::frontend
