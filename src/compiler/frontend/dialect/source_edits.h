// Changes to the text that Clang reads. The files themselves stay as they are, and no line moves.
#pragma once
#include <llvm/Support/FileSystem/UniqueID.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sateen::frontend {

class SourceEdits {
 public:
  struct Edit {
    size_t offset = 0;  ///< In the text as the edits in force leave it.
    size_t erased = 0;
    std::string inserted;
    auto operator<=>(const Edit&) const = default;
  };

  void propose(llvm::sys::fs::UniqueID file, Edit edit) { proposed_[file].insert(std::move(edit)); }
  /// Puts the proposed edits in force. False if there are none, or if there have been too many rounds.
  bool adopt();
  /// Nothing if the file has no edits.
  std::optional<std::string> apply(llvm::sys::fs::UniqueID file, std::string_view text) const;

 private:
  using Round = std::map<llvm::sys::fs::UniqueID, std::set<Edit>>;
  std::vector<Round> rounds_;
  Round proposed_;
};

}  // namespace sateen::frontend
