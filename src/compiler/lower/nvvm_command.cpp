#include "compiler/lower/nvvm_command.h"

#include <llvm/ADT/StringExtras.h>

#include "compiler/nvvm/translate.h"
#include "support/error.h"
#include "support/files.h"

namespace sateen {

int NvvmCommand::run() const {
  if (!llvm::is_contained({700, 720, 750, 800, 860, 870, 890}, architecture))
    throw UserError("--architecture takes that of a GPU from 700 to 890");
  const std::string input = read_file("/dev/stdin");
  std::vector<std::string> modules;
  for (const llvm::StringRef text : llvm::split(input, '\0')) modules.push_back(text.str());
  fmt::print("{}", nvvm::translate(modules, {architecture, fuse, flush, !exact_division, !exact_root, debug}));
  return 0;
}

}  // namespace sateen
