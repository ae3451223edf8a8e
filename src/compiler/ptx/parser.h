// The syntax of the PTX in one asm statement.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sateen::ptx {

inline constexpr size_t kMaxTextBytes = size_t{1} << 20;
/// The limit for blocks within blocks, and for operands and expressions within each other.
inline constexpr int kMaxNesting = 64;

struct Operand {
  enum class Kind : uint8_t {
    kName,     ///< A register, a label or a variable: `name`, then `suffix` (the x of %tid.x) or an offset in `bits`.
    kSink,     ///< _
    kInteger,  ///< `bits`
    kFloat32,  ///< `bits`, written as 0f...
    kFloat64,  ///< `bits`, written as 0d... or in decimal
    kAddress,  ///< [elements...], of which the first has the offset `bits`
    kVector,   ///< {elements...}
    kPair,     ///< elements[0]|elements[1]
  };
  Kind kind = Kind::kSink;
  std::string name, suffix;
  uint64_t bits = 0;
  bool inverted = false;  ///< !p
  bool negated = false;   ///< -a
  std::vector<Operand> elements;
};

struct Instruction {
  std::string text;  ///< As written, on one line, for messages.
  std::string guard;
  bool guard_inverted = false;
  std::string opcode;
  std::vector<std::string> modifiers;  ///< In order and without their dots, types included.
  std::vector<Operand> operands;
};

/// `.reg modifiers name`, or `name<count>`, which stands for name0 to name(count - 1).
struct Registers {
  std::vector<std::string> modifiers;
  std::string name;
  uint64_t count = 0;
};

struct Label {
  std::string name;
};
struct BlockBegin {};
struct BlockEnd {};

using Statement = std::variant<Instruction, Registers, Label, BlockBegin, BlockEnd>;

/// Braces need not balance, since a block may span several asm statements. Throws UserError.
std::vector<Statement> parse(std::string_view text);

}  // namespace sateen::ptx
