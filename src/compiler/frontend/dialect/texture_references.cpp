#include "compiler/frontend/dialect/texture_references.h"

#include <clang/Lex/Lexer.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace sateen::frontend {
namespace {

constexpr llvm::StringRef kOwnNamespace = "__sateen";

bool names_reference_template(const clang::IdentifierInfo* name) {
  return name && (name->isStr("texture") || name->isStr("surface"));
}

struct TextureTemplates : clang::ExternalSemaSource {
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope* /*scope*/) override {
    if (result.isForRedeclaration() || !names_reference_template(result.getLookupName().getAsIdentifierInfo()))
      return false;
    clang::Sema& sema = result.getSema();
    const clang::SourceLocation place = sema.SourceMgr.getSpellingLoc(result.getNameLoc());
    const std::optional<clang::Token> next = clang::Lexer::findNextToken(place, sema.SourceMgr, sema.getLangOpts());
    if (!next || next->isNot(clang::tok::less)) return false;
    auto* own = sema.Context.getTranslationUnitDecl()
                    ->lookup(&sema.Context.Idents.get(kOwnNamespace))
                    .find_first<clang::NamespaceDecl>();
    return own && sema.LookupQualifiedName(result, own);
  }
};

}  // namespace

void offer_texture_templates(clang::Sema& sema) {
  sema.addExternalSource(llvm::makeIntrusiveRefCnt<TextureTemplates>());
}

bool is_texture_reference(const clang::VarDecl& variable) {
  const clang::CXXRecordDecl* record = variable.getType()->getAsCXXRecordDecl();
  if (!record || !variable.isFileVarDecl() || !names_reference_template(record->getIdentifier())) return false;
  const auto* home = dyn_cast<clang::NamespaceDecl>(record->getDeclContext());
  return home && home->getName() == kOwnNamespace;
}

}  // namespace sateen::frontend
