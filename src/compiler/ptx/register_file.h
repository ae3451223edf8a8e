// The registers that the asm statements of one function can name.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/ptx/builder.h"
#include "compiler/ptx/parser.h"

namespace sateen::ptx {

struct Register {
  Variable variable;  ///< A C++ operand keeps its own type, so that a pointer stays a pointer.
  unsigned bits = 0;  ///< The width that PTX sees. A predicate has 1.
};

/// A block and its registers may outlive the statement that opens it, so there is one of these for a function.
class RegisterFile {
 public:
  void begin_block();
  void end_block();
  void declare(const Registers& registers);
  /// Sets %0, %1, ... for the next statement.
  void bind_operands(std::vector<Register> operands) { operands_ = std::move(operands); }

  /// The elements of the register: one, unless it is a vector. Null if none has the name.
  std::vector<Register*> find(const std::string& name, Builder& builder);
  Variable carry(Builder& builder);

 private:
  struct Declaration {
    Type type;
    unsigned elements = 1;
    uint64_t count = 0;
    std::map<uint64_t, std::vector<Register>> used;  ///< Made on first use: r<1000000> costs nothing.
  };
  struct Block {
    std::map<std::string, Declaration> single, numbered;
  };
  static std::vector<Register*> elements(Declaration& declaration, uint64_t number, Builder& builder);

  std::vector<Block> blocks_ = std::vector<Block>(1);
  std::vector<Register> operands_;
  std::optional<Variable> carry_;
};

}  // namespace sateen::ptx
