#include "compiler/ptx/operation.h"

#include <algorithm>

#include "compiler/ptx/special_registers.h"
#include "support/error.h"

namespace sateen::ptx {

using Kind = Operand::Kind;

Value reinterpret(Value value, Type type) {
  if (value.type.total_bits() == type.total_bits()) return value.as(type);
  if (!value.type.is_integer() || value.type.lanes > 1) value = value.as(unsigned_type(value.type.total_bits()));
  return value.to(unsigned_type(type.total_bits())).as(type);
}

Operation::Operation(const Instruction& instruction, Builder& builder, RegisterFile& registers, bool is_volatile)
    : instruction_(&instruction),
      builder_(&builder),
      registers_(&registers),
      is_volatile_(is_volatile),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()) {}

bool Operation::has(std::string_view modifier) const { return std::ranges::count(modifiers_, modifier) > 0; }

bool Operation::take(std::string_view modifier) { return !take_any({modifier}).empty(); }

std::string_view Operation::take_any(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return {};
  const std::string_view modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

std::string_view Operation::take_one(std::initializer_list<std::string_view> choices) {
  if (const std::string_view modifier = take_any(choices); !modifier.empty()) return modifier;
  std::string list;
  for (const std::string_view choice : choices) list += fmt::format(" .{}", choice);
  throw UserError("expected {}{}", choices.size() > 1 ? "one of" : "the modifier", list);
}

std::string Operation::take_prefixed(std::string_view prefix) {
  const auto found = std::ranges::find_if(modifiers_, [&](std::string_view word) { return word.starts_with(prefix); });
  return found == modifiers_.end() ? std::string() : std::string(take_any({*found}));
}

std::optional<Type> Operation::peek_type() const {
  for (const std::string_view modifier : modifiers_)
    if (const std::optional<Type> type = find_type(modifier)) return type;
  return std::nullopt;
}

Type Operation::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = find_type(modifier)) {
      take(modifier);
      return *type;
    }
  }
  throw UserError("a type is missing or is not supported");
}

Type Operation::take_type(std::initializer_list<std::string_view> choices) {
  const std::string_view name = take_one(choices);
  if (const std::optional<Type> type = find_type(name)) return *type;
  throw InternalError("{} is no PTX type", name);
}

Space Operation::take_space() {
  if (take("global")) return Space::kGlobal;
  if (take("shared") || take("shared::cta")) return Space::kShared;
  if (take("local")) return Space::kLocal;
  return take("const") ? Space::kConstant : Space::kGeneric;
}

void Operation::finish() const {
  if (!modifiers_.empty()) throw UserError("the modifier .{} is not supported here", modifiers_[0]);
}

void Operation::expect_operands(size_t count) const {
  if (operand_count() != count) throw UserError("expected {} operands, got {}", count, operand_count());
}

const Operand& Operation::operand(size_t index) const {
  if (index >= operand_count()) throw UserError("expected at least {} operands, got {}", index + 1, operand_count());
  return instruction_->operands[index];
}

std::vector<Operand> Operation::elements(size_t index) const {
  const Operand& whole = operand(index);
  if (whole.kind == Kind::kVector) return whole.elements;
  const bool is_plain_name = whole.kind == Kind::kName && whole.suffix.empty();
  const size_t count = is_plain_name ? registers_->find(whole.name, *builder_).size() : 1;
  if (count <= 1) return {whole};
  std::vector<Operand> parts(count, whole);
  for (size_t i = 0; i < count; ++i) parts[i].suffix = "xyzw"[i];
  return parts;
}

std::vector<Operand> Operation::elements(size_t index, size_t count) const {
  std::vector<Operand> parts = elements(index);
  if (parts.size() != count) throw UserError("operand {} needs {} elements, got {}", index + 1, count, parts.size());
  return parts;
}

std::pair<Operand, Operand> Operation::pair(size_t index) const {
  const Operand& whole = operand(index);
  if (whole.kind == Kind::kPair) return {whole.elements[0], whole.elements[1]};
  return {whole, {}};
}

Register* Operation::find(const Operand& operand) const {
  const std::vector<Register*> found = registers_->find(operand.name, *builder_);
  if (found.empty()) return nullptr;
  if (found.size() == 1 && operand.suffix.empty()) return found[0];
  if (found.size() > 1 && operand.suffix.size() == 1)
    for (size_t i = 0; i < found.size(); ++i)
      if (operand.suffix[0] == "xyzw"[i] || operand.suffix[0] == "rgba"[i]) return found[i];
  throw UserError("{}{}{} is not a scalar register", operand.name, operand.suffix.empty() ? "" : ".", operand.suffix);
}

bool Operation::is_predicate(size_t index) const {
  const Register* found = operand(index).kind == Kind::kName ? find(operand(index)) : nullptr;
  return found && found->bits == 1;
}

namespace {

void check_fit(const Operand& operand, unsigned register_bits, Type type) {
  if ((register_bits == 1) != (type == kPredicate))
    throw UserError("{} {} a predicate", operand.name, register_bits == 1 ? "must not be" : "must be");
  if (register_bits < type.total_bits())
    throw UserError("{} has {} bits, and {} are needed", operand.name, register_bits, type.total_bits());
}

}  // namespace

Value Operation::read(const Operand& operand, Type type) {
  if (operand.kind == Kind::kInteger || operand.kind == Kind::kFloat32 || operand.kind == Kind::kFloat64)
    return read_number(operand, type);
  if (operand.kind != Kind::kName) throw UserError("expected a register or a constant");
  if (operand.negated || (operand.inverted && type != kPredicate) || (operand.bits && type.is_floating()))
    throw UserError("{} cannot take an operator here", operand.name);
  const Value value = read_name(operand, type);
  if (operand.inverted) return ~value;
  if (operand.bits == 0) return value;
  const auto offset = static_cast<int64_t>(operand.bits);
  return type == kPointer ? builder_->offset(value, offset) : value + offset;
}

Value Operation::read_name(const Operand& operand, Type type) {
  if (const Register* found = find(operand)) {
    check_fit(operand, found->bits, type);
    return reinterpret(builder_->get(found->variable), type);
  }
  if (const std::optional<Value> special = read_special_register(*builder_, operand.name, operand.suffix))
    return reinterpret(*special, type);
  if (const auto symbol = builder_->symbol(operand.name); symbol && operand.suffix.empty()) {
    const auto [pointer, is_shared] = *symbol;
    return reinterpret(is_shared ? builder_->call("__sateen_shared_address", kU32, {pointer}) : pointer, type);
  }
  throw UserError("{} is neither declared nor a supported special register", operand.name);
}

Value Operation::read_number(const Operand& operand, Type type) {
  const Value bits = builder_->constant(kS64, static_cast<int64_t>(operand.bits));
  if (operand.kind == Kind::kInteger) {
    if (type.is_floating()) throw UserError("expected a floating-point operand, got an integer");
    return type == kPredicate ? bits != 0 : reinterpret(bits, type);
  }
  const Value number = reinterpret(bits, operand.kind == Kind::kFloat32 ? kF32 : kF64);
  if (type == kF32 || type == kF64) return number.to(type);
  if (type.kind != Type::Kind::kBits || (type.bits != 32 && type.bits != 64))
    throw UserError("a floating-point constant does not fit the type");
  return number.to(kF32.with_bits(type.bits)).as(type);
}

unsigned Operation::immediate(size_t index, unsigned limit) {
  const std::optional<uint64_t> number = read(index, kU32).known();
  if (!number || *number > limit) throw UserError("operand {} must be a constant from 0 to {}", index + 1, limit);
  return *number;
}

Value Operation::address(size_t index, Space space) {
  const Operand& whole = operand(index);
  if (whole.kind != Kind::kAddress || whole.elements.size() != 1)
    throw UserError("operand {} must be an address in brackets", index + 1);
  const Operand& base = whole.elements[0];
  const Register* found = base.kind == Kind::kName ? find(base) : nullptr;
  const auto symbol = found ? std::nullopt : builder_->symbol(base.name);
  Value pointer;
  if (symbol) {
    pointer = symbol->first;
  } else if (space != Space::kShared) {
    pointer = read(base, kPointer);
  } else {
    Value shared = read(base, kU32);
    // A generic pointer works in a .shared access on NVIDIA's hardware, which drops its upper half.
    if (found && found->variable.type == kPointer) {
      const Value generic = read(base, kPointer);
      shared = select(generic.bits() > 0xffffffff, builder_->call("__sateen_shared_address", kU32, {generic}), shared);
    }
    pointer = builder_->call("__sateen_shared_pointer", kPointer, {shared});
  }
  return builder_->offset(pointer, static_cast<int64_t>(whole.bits));
}

void Operation::write(const Operand& operand, Value value) {
  if (operand.kind == Kind::kSink) return;
  if (operand.kind != Kind::kName || operand.negated || operand.inverted || operand.bits)
    throw UserError("the destination must be a register");
  Register* found = find(operand);
  if (!found) throw UserError("the register {} is not declared", operand.name);
  check_fit(operand, found->bits, value.type);
  assign(found->variable, reinterpret(value, found->variable.type));
}

void Operation::assign(Variable variable, Value value) {
  builder_->set(variable, guard_ ? select(*guard_, value, builder_->get(variable)) : value);
}

}  // namespace sateen::ptx
