#include "compiler/frontend/dialect/source_edits.h"

#include <utility>

namespace sateen::frontend {

bool SourceEdits::adopt() {
  constexpr size_t kMaxRounds = 8;
  if (proposed_.empty() || rounds_.size() == kMaxRounds) return false;
  rounds_.push_back(std::exchange(proposed_, {}));
  return true;
}

std::optional<std::string> SourceEdits::apply(llvm::sys::fs::UniqueID file, std::string_view text) const {
  std::optional<std::string> edited;
  for (const Round& round : rounds_) {
    const auto found = round.find(file);
    if (found == round.end()) continue;
    if (!edited) edited = text;
    // The file may have been saved again since.
    for (auto edit = found->second.rbegin(); edit != found->second.rend(); ++edit)
      edited->replace(std::min(edit->offset, edited->size()), edit->erased, edit->inserted);
  }
  return edited;
}

}  // namespace sateen::frontend
