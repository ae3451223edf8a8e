#include "compiler/frontend/dialect/hooks.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "compiler/frontend/dialect/texture_references.h"

namespace sateen::frontend {
namespace {

thread_local Hooks* current_hooks = nullptr;

struct DeclarationAttribute : clang::ParsedAttrInfo {
  DeclarationAttribute() {
    static constexpr Spelling kSpellings[] = {{clang::ParsedAttr::AS_GNU, "sateen_declaration"}};
    Spellings = kSpellings;
    IsSupportedByPragmaAttribute = true;
  }

  void getPragmaAttributeMatchRules(llvm::SmallVectorImpl<std::pair<clang::attr::SubjectMatchRule, bool>>& rules,
                                    const clang::LangOptions& /*language*/) const override {
    rules.assign(
        {{clang::attr::SubjectMatchRule_function, true}, {clang::attr::SubjectMatchRule_variable_is_global, true}});
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& /*attribute*/) const override {
    if (auto* function = dyn_cast<clang::FunctionDecl>(declaration)) current_hooks->spaces.declare(*function);
    if (auto* variable = dyn_cast<clang::VarDecl>(declaration);
        variable && sema.getLangOpts().CUDAIsDevice && is_texture_reference(*variable))
      variable->addAttr(clang::CUDADeviceAttr::Create(sema.Context));
    return AttributeApplied;
  }
};

struct SharedAttribute : clang::ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling kSpellings[] = {{clang::ParsedAttr::AS_GNU, "sateen_shared"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    if (auto* variable = dyn_cast<clang::VarDecl>(declaration); variable && !isa<clang::ParmVarDecl>(variable))
      current_hooks->shared.declare(*variable);
    else
      sema.Diag(attribute.getLoc(), clang::diag::warn_attribute_ignored) << "__shared__";
    return AttributeApplied;
  }
};

struct ExemptionPragma : clang::PragmaHandler {
  using PragmaHandler::PragmaHandler;
  void HandlePragma(clang::Preprocessor& /*preprocessor*/, clang::PragmaIntroducer /*introducer*/,
                    clang::Token& /*name*/) override {
    current_hooks->spaces.exempt_next();
  }
};

}  // namespace

Hooks::Hooks(clang::Sema& sema) : spaces(sema), shared(sema) { current_hooks = this; }

Hooks::~Hooks() {
  if (current_hooks == this) current_hooks = nullptr;
}

void register_attributes() {
  static const clang::ParsedAttrInfoRegistry::Add<DeclarationAttribute> declaration("sateen_declaration", "");
  static const clang::ParsedAttrInfoRegistry::Add<SharedAttribute> shared("sateen_shared", "");
  clang::getAttributePluginInstances();  // Its first call is not safe among threads.
}

void install_pragmas(clang::Preprocessor& preprocessor) {
  preprocessor.setPredefines(
      "#pragma clang attribute sateen.push(__attribute__((sateen_declaration)), apply_to = any(function, "
      "variable(is_global)))\n"
      "#define __shared__ __attribute__((sateen_shared))\n" +
      preprocessor.getPredefines());
  preprocessor.getDiagnostics().setSeverity(clang::diag::err_pragma_attribute_no_pop_eof,
                                            clang::diag::Severity::Ignored, {});
  for (const char* name : {"nv_exec_check_disable", "hd_warning_disable"})
    preprocessor.AddPragmaHandler(new ExemptionPragma(name));
}

}  // namespace sateen::frontend
