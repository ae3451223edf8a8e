#include "compiler/frontend/dialect/assembly_text.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace sateen::frontend {
namespace {

/// A letter after the sign begins a name, unless it is the modifier of an operand that follows it.
std::string escape_names(llvm::StringRef literal) {
  std::string escaped;
  for (size_t at = 0; at < literal.size(); ++at) {
    escaped += literal[at];
    if (literal[at] != '%' || at + 2 >= literal.size()) continue;
    if (literal[at + 1] == '%')
      escaped += literal[++at];
    else if (clang::isLetter(literal[at + 1]) && !clang::isDigit(literal[at + 2]) && literal[at + 2] != '[')
      escaped += '%';
  }
  return escaped;
}

}  // namespace

void escape_special_registers(clang::Preprocessor& preprocessor) {
  namespace tok = clang::tok;
  preprocessor.setTokenWatcher([&preprocessor, in_text = false](const clang::Token& token) mutable {
    in_text = token.is(tok::kw_asm) ||
              (in_text && token.isOneOf(tok::kw_volatile, tok::kw_inline, tok::l_paren, tok::string_literal));
    if (!in_text || token.isNot(tok::string_literal)) return;
    const std::string literal = preprocessor.getSpelling(token);
    // The watcher is shown the very token that the parser gets next.
    if (const std::string escaped = escape_names(literal); escaped != literal)
      preprocessor.CreateString(escaped, const_cast<clang::Token&>(token), token.getLocation(), token.getLocation());
  });
}

}  // namespace sateen::frontend
