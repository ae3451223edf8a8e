// Integer arithmetic, with the carry flag.
#include <array>

#include "compiler/ptx/instructions/table.h"

namespace sateen::ptx {
namespace {

Type take_integer(Operation& op) { return op.take_type({"u16", "u32", "u64", "s16", "s32", "s64"}); }

/// Ends every addition. The flag is a carry in subtractions too, which add the complement: that is what NVIDIA's
/// hardware shows to code that mixes sub.cc with addc.
void write_sum(Operation& op, Value a, Value b, std::optional<Value> carry) {
  const Type type = a.type;
  if (op.take("cc")) {
    if (type.bits < 64) {
      const Value sum = a.bits().to(kU64) + b.bits().to(kU64);
      op.set_carry((carry ? sum + carry->to(kU64) : sum).field(type.bits, kPredicate));
    } else {
      const Value sum = (a + b).bits();
      op.set_carry(carry ? (sum < a) | (*carry & (sum == -1)) : sum < a);
    }
  }
  op.write(0, carry ? a + b + carry->to(type) : a + b);
}

std::optional<Value> carry_in(Operation& op) {
  return op.opcode().ends_with('c') ? std::optional(op.carry()) : std::nullopt;
}

void add(Operation& op) {
  op.expect_operands(3);
  const Type type = take_integer(op);
  const Value a = op.read(1, type), b = op.read(2, type);
  const std::optional<Value> carry = carry_in(op);
  const bool subtract = op.opcode().starts_with("sub");
  if (type == kS32 && !carry && op.take("sat"))
    op.write(0, intrinsic(subtract ? "ssub.sat" : "sadd.sat", {a, b}));
  else if (!subtract)
    write_sum(op, a, b, carry);
  else if (carry || op.has("cc"))
    write_sum(op, a, ~b, carry ? *carry : op.builder().constant(kPredicate, 1));
  else
    op.write(0, a - b);
}

Value product(Operation& op) {
  const bool is_24 = op.opcode().ends_with("24");
  const Type type = is_24 ? op.take_type({"u32", "s32"}) : take_integer(op);
  const std::string_view part =
      is_24 || type.bits == 64 ? op.take_one({"lo", "hi"}) : op.take_one({"lo", "hi", "wide"});
  Value a = op.read(1, type), b = op.read(2, type);
  if (is_24) {
    a = a << 8 >> 8;
    b = b << 8 >> 8;
  }
  if (part == "lo") return a * b;
  const Type wide = type.with_bits(2 * type.bits);
  const Value whole = a.to(wide) * b.to(wide);
  return part == "wide" ? whole : whole.field(is_24 ? 16 : type.bits, type);
}

void multiply(Operation& op) {
  op.expect_operands(3);
  op.write(0, product(op));
}

void multiply_add(Operation& op) {
  op.expect_operands(4);
  const bool saturate = op.has("hi") && op.has("s32") && op.opcode() != "madc" && op.take("sat");
  const Value a = product(op), b = op.read(3, a.type);
  if (saturate)
    op.write(0, intrinsic("sadd.sat", {a, b}));
  else
    write_sum(op, a, b, carry_in(op));
}

/// PTX's division never traps. Dividing by zero gives all ones.
void divide(Operation& op) {
  op.expect_operands(3);
  const Type type = take_integer(op);
  const Value a = op.read(1, type), b = op.read(2, type);
  Value undefined = b == 0;
  if (type.is_signed()) undefined = undefined | ((b == -1) & (a == a.constant(1) << (type.bits - 1)));
  const Value divisor = select(undefined, b.constant(1), b);
  op.write(0, select(b == 0, b.constant(-1), op.opcode() == "div" ? a / divisor : a % divisor));
}

void negate(Operation& op) {
  op.expect_operands(2);
  const Value a = op.read(1, op.take_type({"s16", "s32", "s64"}));
  op.write(0, op.opcode() == "neg" ? -a : select(a < 0, -a, a));
}

void extremum(Operation& op) {
  op.expect_operands(3);
  const Type type = take_integer(op);
  const Value a = op.read(1, type), b = op.read(2, type);
  const Value result = op.opcode() == "min" ? min(a, b) : max(a, b);
  op.write(0, type == kS32 && op.take("relu") ? max(result, 0) : result);
}

void sum_of_difference(Operation& op) {
  op.expect_operands(4);
  const Type type = take_integer(op);
  const Value a = op.read(1, type), b = op.read(2, type);
  op.write(0, max(a, b) - min(a, b) + op.read(3, type));
}

void dot_product(Operation& op) {
  op.expect_operands(4);
  const Type a_type = op.take_type({"u32", "s32"}), b_type = op.take_type({"u32", "s32"});
  const Value a = op.read(1, a_type), b = op.read(2, b_type);
  Value sum = op.read(3, kU32);
  const unsigned count = op.opcode() == "dp4a" ? 4 : 2;
  if (count == 4 && a_type == b_type) {
    sum = op.builder().call(a_type.is_signed() ? "__sateen_dot4_signed" : "__sateen_dot4_unsigned", kU32, {a, b, sum});
  } else {
    const unsigned width = 32 / count, first = count == 2 && op.take_one({"lo", "hi"}) == "hi" ? 16 : 0;
    for (unsigned i = 0; i < count; ++i)
      sum = sum +
            a.field(i * width, a_type.with_bits(width)).to(kU32) * b.field(first + 8 * i, b_type.with_bits(8)).to(kU32);
  }
  op.write(0, sum);
}

}  // namespace

std::span<const Definition> integer_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"add", add},
      {"addc", add},
      {"sub", add},
      {"subc", add},
      {"mul", multiply},
      {"mul24", multiply},
      {"mad", multiply_add},
      {"madc", multiply_add},
      {"mad24", multiply_add},
      {"div", divide},
      {"rem", divide},
      {"abs", negate},
      {"neg", negate},
      {"min", extremum},
      {"max", extremum},
      {"sad", sum_of_difference},
      {"dp2a", dot_product},
      {"dp4a", dot_product},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
