// One instruction while it is translated: its modifiers and operands, as the code in instructions/ sees them.
#pragma once
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ptx/builder.h"
#include "compiler/ptx/parser.h"
#include "compiler/ptx/register_file.h"

namespace sateen::ptx {

enum class Space : uint8_t { kGeneric, kGlobal, kShared, kLocal, kConstant };

/// A translation takes each modifier that it honours, and one that is left over refuses the instruction: none is ever
/// ignored by oversight. Everything here throws UserError for an instruction of the wrong form.
class Operation {
 public:
  Operation(const Instruction& instruction, Builder& builder, RegisterFile& registers, bool is_volatile);

  /// From now on, registers are written only where the guard holds.
  void write_only_if(std::optional<Value> guard) { guard_ = guard; }

  const std::string& opcode() const { return instruction_->opcode; }
  Builder& builder() const { return *builder_; }
  /// Whether the asm statement is volatile.
  bool is_volatile() const { return is_volatile_; }

  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// The first modifier that is among the choices, or the empty string.
  std::string_view take_any(std::initializer_list<std::string_view> choices);
  std::string_view take_one(std::initializer_list<std::string_view> choices);
  /// The first modifier with this prefix, or the empty string.
  std::string take_prefixed(std::string_view prefix);
  std::optional<Type> peek_type() const;
  Type take_type();
  Type take_type(std::initializer_list<std::string_view> choices);
  Space take_space();
  void finish() const;

  size_t operand_count() const { return instruction_->operands.size(); }
  void expect_operands(size_t count) const;
  const Operand& operand(size_t index) const;
  /// The elements of {a, b, ...} or of a vector register; a scalar is its own only element.
  std::vector<Operand> elements(size_t index) const;
  std::vector<Operand> elements(size_t index, size_t count) const;
  /// The two sides of d|p. The second is a sink if it is absent.
  std::pair<Operand, Operand> pair(size_t index) const;

  bool is_predicate(size_t index) const;

  Value read(const Operand& operand, Type type);
  Value read(size_t index, Type type) { return read(operand(index), type); }
  /// An operand that must be a constant from 0 to `limit`.
  unsigned immediate(size_t index, unsigned limit);
  /// A generic pointer to what [operand] names in the space.
  Value address(size_t index, Space space);
  /// A register wider than the value is filled as the value's type says.
  void write(const Operand& operand, Value value);
  void write(size_t index, Value value) { write(operand(index), value); }

  Value carry() { return builder_->get(registers_->carry(*builder_)); }
  void set_carry(Value carry) { assign(registers_->carry(*builder_), carry); }

 private:
  Register* find(const Operand& operand) const;
  Value read_name(const Operand& operand, Type type);
  Value read_number(const Operand& operand, Type type);
  void assign(Variable variable, Value value);

  const Instruction* instruction_;
  Builder* builder_;
  RegisterFile* registers_;
  bool is_volatile_;
  std::optional<Value> guard_;
  std::vector<std::string_view> modifiers_;
};

/// The low bits of the value as the type, after extending it if it has too few.
Value reinterpret(Value value, Type type);

}  // namespace sateen::ptx
