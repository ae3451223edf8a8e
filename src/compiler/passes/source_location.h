// Names the user's line behind an instruction, for diagnostics.
#pragma once
#include <string>

namespace llvm {
class Instruction;
}

namespace sateen {

/// "file:line" of the innermost frame outside Sateen's own headers, or the function's name if there is no line table.
std::string source_location(const llvm::Instruction& instruction);

}  // namespace sateen
