#include "compiler/frontend/dialect/device_checks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace sateen::frontend {
namespace {

void clamp_shift(clang::BinaryOperator& shift, const clang::ASTContext& context) {
  const clang::QualType type = shift.getType();
  clang::Expr::EvalResult count;
  if (shift.isInstantiationDependent() || !type->isIntegerType() || !shift.getRHS()->EvaluateAsInt(count, context))
    return;
  const unsigned width = context.getIntWidth(type);
  if (count.Val.getInt().ult(width)) return;
  const bool keeps_sign = shift.getOpcode() == clang::BO_Shr && type->isSignedIntegerType();
  if (!keeps_sign) shift.setOpcode(clang::BO_And);
  shift.setRHS(clang::IntegerLiteral::Create(context, llvm::APInt(width, keeps_sign ? width - 1 : 0), type,
                                             shift.getOperatorLoc()));
}

bool holds_long_double(clang::QualType type, const clang::ASTContext& context) {
  type = context.getBaseElementType(type);
  if (const auto* complex = type->getAs<clang::ComplexType>()) type = complex->getElementType();
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition()) return type->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
  const auto holds = [&](const auto& part) { return holds_long_double(part.getType(), context); };
  return llvm::any_of(record->bases(), holds) ||
         llvm::any_of(record->fields(), [&](const clang::FieldDecl* field) { return holds(*field); });
}

}  // namespace

void clamp_constant_shifts(clang::FunctionDecl& function) {
  llvm::SmallVector<clang::Stmt*> pending = {function.getBody()};
  while (!pending.empty()) {
    clang::Stmt* next = pending.pop_back_val();
    if (!next) continue;
    if (auto* shift = dyn_cast<clang::BinaryOperator>(next); shift && shift->isShiftOp())
      clamp_shift(*shift, function.getASTContext());
    llvm::append_range(pending, next->children());
  }
}

void check_long_double(const clang::FunctionDecl& kernel) {
  using Level = clang::DiagnosticsEngine::Level;
  const clang::ASTContext& context = kernel.getASTContext();
  clang::DiagnosticsEngine& diagnostics = context.getDiagnostics();
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    const clang::QualType type = parameter->getType();
    const bool by_value = type->isRecordType();
    if ((!by_value && !type->isPointerType()) || !holds_long_double(by_value ? type : type->getPointeeType(), context))
      continue;
    diagnostics.Report(
        parameter->getLocation(),
        diagnostics.getCustomDiagID(by_value ? Level::Error : Level::Warning,
                                    "the host and the device lay out %0 differently, because long double "
                                    "is double on a device; use double"))
        << type;
  }
}

}  // namespace sateen::frontend
