#include "compiler/frontend/dialect/launch_syntax.h"

#include <clang/Lex/Lexer.h>

namespace sateen::frontend {
namespace {

bool may_have_launch(llvm::StringRef text) {
  for (size_t at = text.find("<<"); at != llvm::StringRef::npos; at = text.find("<<", at + 1))
    if (text.drop_front(at + 2).ltrim(" \t").starts_with("<")) return true;
  return false;
}

std::vector<llvm::StringRef> raw_tokens(std::string_view text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer(clang::SourceLocation(), language, text.begin(), text.begin(), text.end());
  std::vector<llvm::StringRef> tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);)
    tokens.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  return tokens;
}

class LaunchEditor {
 public:
  explicit LaunchEditor(std::string_view text) : text_(text), copied_(text.begin()), tokens_(raw_tokens(text)) {}

  std::string edit() {
    for (size_t at = 1; at + 1 < tokens_.size(); ++at)
      if (tokens_[at] == "<<" && tokens_[at + 1] == "<" && tokens_[at - 1] != "operator") at = edit_launch(at);
    copy_to(text_.end());
    return std::move(result_);
  }

 private:
  /// Gives the last token that it has read.
  size_t edit_launch(size_t opening) {
    close_up(opening);
    int depth = 0;
    int argument = 0;
    size_t at = opening + 2;
    for (; at + 2 < tokens_.size() && !(depth == 0 && tokens_[at] == ";"); ++at) {
      const llvm::StringRef token = tokens_[at];
      if (depth == 0 && token == ">>" && tokens_[at + 1] == ">" && tokens_[at + 2] == "(") {
        close_up(at);
        return at + 2;
      }
      if (depth == 0 && token == "{" && argument < 2 && (at == opening + 2 || tokens_[at - 1] == ",")) {
        copy_to(token.begin());
        result_ += "dim3";
      }
      if (depth == 0 && token == ",") ++argument;
      if (llvm::is_contained({"(", "[", "{"}, token)) ++depth;
      if (llvm::is_contained({")", "]", "}"}, token) && --depth < 0) break;
    }
    return at;
  }

  /// Moves the token after this one in front of the space between them.
  void close_up(size_t first) {
    copy_to(tokens_[first].end());
    result_ += tokens_[first + 1];
    copy_to(tokens_[first + 1].begin());
    copied_ = tokens_[first + 1].end();
  }

  void copy_to(const char* end) {
    result_.append(copied_, end);
    copied_ = end;
  }

  std::string_view text_;
  const char* copied_;
  std::vector<llvm::StringRef> tokens_;
  std::string result_;
};

}  // namespace

std::optional<std::string> normalize_launches(std::string_view text) {
  if (!may_have_launch(text)) return std::nullopt;
  std::string edited = LaunchEditor(text).edit();
  return edited == text ? std::nullopt : std::optional(std::move(edited));
}

}  // namespace sateen::frontend
