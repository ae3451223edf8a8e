// Names the user's line behind an instruction, for diagnostics.
#pragma once
#include <string>

namespace llvm {
class DILocation;
class Instruction;
}  // namespace llvm

namespace sateen {

/// The innermost frame outside Sateen's own headers.
const llvm::DILocation& users_frame(const llvm::DILocation& location);

/// "file:line" of the user's frame, or the function's name if there is no line table.
std::string source_location(const llvm::Instruction& instruction);

}  // namespace sateen
