#include "lower_text.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/ptx/lower_inline_ptx.h"
#include "support/error.h"

std::string lower_text(const std::string& ir) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  const auto module = llvm::parseAssemblyString(ir, problem, context);
  if (!module) throw sateen::InternalError("line {}: {}", problem.getLineNo(), problem.getMessage().str());
  sateen::lower_inline_ptx(*module);
  std::string text;
  llvm::raw_string_ostream out(text);
  if (llvm::verifyModule(*module, &out)) throw sateen::InternalError("{}", text);
  module->print(out, nullptr);
  return text;
}
