// Turns an error of Clang's about something that nvcc accepts into an edit that makes it plain C++.
#pragma once
#include <clang/Basic/SourceLocation.h>

#include "compiler/frontend/dialect/source_edits.h"

namespace clang {
class Diagnostic;
}

namespace sateen::frontend {

class Repairs {
 public:
  explicit Repairs(SourceEdits& edits) : edits_(edits) {}

  /// While Clang reports it, on the parser's thread.
  void consider(const clang::Diagnostic& diagnostic);

 private:
  SourceEdits& edits_;
  unsigned last_error_ = 0;  ///< What the notes that follow belong to.
  clang::SourceLocation last_place_;
};

}  // namespace sateen::frontend
