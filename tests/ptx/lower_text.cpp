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

std::string lower_statement(std::string_view ptx) {
  std::string escaped;
  for (const unsigned char c : ptx) escaped += c == '$' ? "$$" : fmt::format("\\{:02X}", c);
  return lower_text(R"(define ptx_kernel void @kernel(ptr %p, i32 %i) { %r = call i32 asm ")"
                    ".reg .b64 A, B, C, D; .reg .b32 a, b, c, d, e, f, t; .reg .b16 x, y, z, w; .reg .pred p, q, r;" +
                    escaped + R"(", "=r,l,r"(ptr %p, i32 %i) store i32 %r, ptr %p ret void })");
}
