// Moves, logic, shifts and bit fields.
#include <array>

#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

/// Shifts by any count, as if bit by bit.
Value shift_left(Value a, Value count) { return select(count < a.type.bits, a << count.to(a.type), a.constant(0)); }

Value shift_right(Value a, Value count) {
  if (a.type.is_signed()) return a >> min(count, a.type.bits - 1).to(a.type);
  return select(count < a.type.bits, a >> count.to(a.type), a.constant(0));
}

Value low_mask(Type type, Value count) { return ~shift_left(count.builder->constant(type, -1), count); }

Value leading_zeros(Value a) { return intrinsic("ctlz", {a, a.builder->constant(kPredicate, 0)}).to(kU32); }

void move(Operation& op) {
  op.expect_operands(2);
  const Type type = op.take_type();
  if (const std::string_view vector = op.take_any({"v2", "v4"}); !vector.empty()) {
    const std::vector<Operand> destinations = op.elements(0, vector[1] - '0');
    std::vector<Value> values;
    for (const Operand& source : op.elements(1, destinations.size())) values.push_back(op.read(source, type));
    for (size_t i = 0; i < values.size(); ++i) op.write(destinations[i], values[i]);
    return;
  }
  const std::vector<Operand> destinations = op.elements(0), sources = op.elements(1);
  if (destinations.size() == 1 && sources.size() == 1) return op.write(destinations[0], op.read(sources[0], type));

  const size_t count = destinations.size() * sources.size();
  if (!type.is_integer() || (count != 2 && count != 4) || destinations.size() == sources.size() ||
      type.bits < 8 * count)
    throw UserError("only bits can be split or joined, in two or four parts of whole bytes");
  const Type whole = unsigned_type(type.bits), part = unsigned_type(type.bits / count);
  if (sources.size() == 1) {
    const Value value = op.read(sources[0], whole);
    for (unsigned i = 0; i < count; ++i) op.write(destinations[i], value.field(i * part.bits, part));
  } else {
    Value value = op.read(sources[0], part).to(whole);
    for (unsigned i = 1; i < count; ++i) value = value | op.read(sources[i], part).to(whole) << int64_t{i} * part.bits;
    op.write(destinations[0], value);
  }
}

template <Operator kOperator>
void logic(Operation& op) {
  op.expect_operands(3);
  const Type type = op.take_type({"pred", "b16", "b32", "b64"});
  op.write(0, apply(kOperator, op.read(1, type), op.read(2, type)));
}

void invert(Operation& op) {
  op.expect_operands(2);
  const Value a = op.read(1, op.take_type({"pred", "b16", "b32", "b64"}));
  op.write(0, op.opcode() == "not" ? ~a : (a == 0).to(a.type));
}

/// The function with this truth table. The first input is the highest bit of the table's index.
Value from_truth_table(unsigned table, std::span<const Value> inputs, Value zero) {
  const unsigned rows = 1U << inputs.size(), half = rows / 2, ones = (1U << half) - 1;
  if (table == 0) return zero;
  if (table == (1U << rows) - 1) return ~zero;
  const Value x = inputs[0];
  const unsigned off = table & ones, on = table >> half;
  const auto rest = [&](unsigned part) { return from_truth_table(part, inputs.subspan(1), zero); };
  if (on == off) return rest(on);
  if (off == 0) return on == ones ? x : x & rest(on);
  if (on == 0) return off == ones ? ~x : ~x & rest(off);
  if (on == ones) return x | rest(off);
  if (off == ones) return ~x | rest(on);
  if (on == (off ^ ones)) return x ^ rest(off);
  return (x & rest(on)) | (~x & rest(off));
}

void three_way_logic(Operation& op) {
  op.expect_operands(5);
  const Type type = op.take_type({"b32"});
  const std::array inputs = {op.read(1, type), op.read(2, type), op.read(3, type)};
  // Tables are often written as expressions with ~, which sets the bits above the eighth.
  op.write(0, from_truth_table(op.immediate(4, ~0U) & 0xff, inputs, inputs[0].constant(0)));
}

void shift(Operation& op) {
  op.expect_operands(3);
  const Value a = op.read(1, op.take_type({"b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64"}));
  op.write(0, (op.opcode() == "shl" ? shift_left : shift_right)(a, op.read(2, kU32)));
}

void funnel_shift(Operation& op) {
  op.expect_operands(4);
  const Type type = op.take_type({"b32"});
  const bool left = op.take_one({"l", "r"}) == "l";
  const Value low = op.read(1, type), high = op.read(2, type), count = op.read(3, kU32);
  const Value wrapped = intrinsic(left ? "fshl" : "fshr", {high, low, count});
  op.write(0, op.take_one({"clamp", "wrap"}) == "wrap" ? wrapped : select(count < 32, wrapped, left ? low : high));
}

void count_or_reverse(Operation& op) {
  op.expect_operands(2);
  const Value a = op.read(1, op.take_type({"b32", "b64"}));
  if (op.opcode() == "brev") return op.write(0, intrinsic("bitreverse", {a}));
  op.write(0, op.opcode() == "clz" ? leading_zeros(a) : intrinsic("ctpop", {a}).to(kU32));
}

void find_highest(Operation& op) {
  op.expect_operands(2);
  Value a = op.read(1, op.take_type({"u32", "u64", "s32", "s64"}));
  if (a.type.is_signed()) a = a ^ a >> (a.type.bits - 1);
  const Value zeros = leading_zeros(a);
  op.write(0, op.take("shiftamt") ? select(a == 0, zeros.constant(-1), zeros) : ~zeros + a.type.bits);
}

/// The position of the set bit that has `count` set bits up to and including it, or all ones.
Value nth_set_bit(Value bits, Value count) {
  Value position = bits.constant(0);
  for (int step = 16; step > 0; step /= 2)
    position = select(intrinsic("ctpop", {bits & low_mask(kU32, position + step)}) < count, position + step, position);
  return select(intrinsic("ctpop", {bits}) < count, bits.constant(-1), position);
}

void find_nth(Operation& op) {
  op.expect_operands(4);
  op.take_one({"b32"});
  const Value mask = op.read(1, kU32), base = op.read(2, kU32) & 31, offset = op.read(3, kS32);
  const Value up = nth_set_bit(mask & ~low_mask(kU32, base), offset);
  const Value down = nth_set_bit(intrinsic("bitreverse", {mask & low_mask(kU32, base + 1)}), -offset);
  const Value here = select((mask >> base & 1) != 0, base, base.constant(-1));
  op.write(0, select(offset == 0, here, select(offset > 0, up, select(down == -1, down, down ^ 31))));
}

/// The low `length` bits of a value that is already sign-extended above its own width.
Value extend_field(Value a, Value length) {
  const Value mask = low_mask(a.type, length);
  if (!a.type.is_signed()) return a & mask;
  return select((length != 0) & ((shift_right(a, length - 1) & 1) != 0), a | ~mask, a & mask);
}

/// The 32-bit forms use only the low byte of a position or a length.
Value read_bit_count(Operation& op, size_t index, Type type) {
  const Value count = op.read(index, kU32);
  return type.bits == 32 ? count & 0xff : count;
}

void extract_field(Operation& op) {
  op.expect_operands(4);
  const Type type = op.take_type({"u32", "u64", "s32", "s64"});
  op.write(0, extend_field(shift_right(op.read(1, type), read_bit_count(op, 2, type)), read_bit_count(op, 3, type)));
}

void insert_field(Operation& op) {
  op.expect_operands(5);
  const Type type = op.take_type({"b32", "b64"});
  const Value position = read_bit_count(op, 3, type);
  const Value mask = shift_left(low_mask(type, read_bit_count(op, 4, type)), position);
  op.write(0, (op.read(2, type) & ~mask) | (shift_left(op.read(1, type), position) & mask));
}

void extend(Operation& op) {
  op.expect_operands(3);
  const Value a = op.read(1, op.take_type({"u32", "s32"})), length = op.read(2, kU32);
  op.write(0, extend_field(a, op.take_one({"clamp", "wrap"}) == "wrap" ? length & 31 : length));
}

void bit_mask(Operation& op) {
  op.expect_operands(3);
  op.take_one({"b32"});
  const int64_t used = op.take_one({"clamp", "wrap"}) == "wrap" ? 31 : -1;
  op.write(0, shift_left(low_mask(kU32, op.read(2, kU32) & used), op.read(1, kU32) & used));
}

void permute(Operation& op) {
  // For each mode, the selectors that the four values of c stand for, with the one for 0 lowest.
  constexpr auto kModes = std::to_array<std::pair<std::string_view, int64_t>>({
      {"f4e", 0x6543'5432'4321'3210},
      {"b4e", 0x0123'7012'6701'5670},
      {"rc8", 0x3333'2222'1111'0000},
      {"ecl", 0x3333'3222'3211'3210},
      {"ecr", 0x3210'2210'1110'0000},
      {"rc16", 0x3232'1010'3232'1010},
  });
  op.expect_operands(4);
  op.take_one({"b32"});
  Value selectors = op.read(3, kU32);
  for (const auto& [mode, table] : kModes) {
    if (!op.take(mode)) continue;
    selectors = (op.builder().constant(kU64, table) >> ((selectors & 3) * 16).to(kU64)).to(kU32) & 0xffff;
    break;
  }
  op.write(0, op.builder().call("__sateen_permute_bytes", kU32, {op.read(1, kU32), op.read(2, kU32), selectors}));
}

}  // namespace

std::span<const Definition> bit_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"mov", move},
      {"and", logic<Operator::kAnd>},
      {"or", logic<Operator::kOr>},
      {"xor", logic<Operator::kXor>},
      {"not", invert},
      {"cnot", invert},
      {"lop3", three_way_logic},
      {"shl", shift},
      {"shr", shift},
      {"shf", funnel_shift},
      {"popc", count_or_reverse},
      {"clz", count_or_reverse},
      {"brev", count_or_reverse},
      {"bfind", find_highest},
      {"fns", find_nth},
      {"bfe", extract_field},
      {"bfi", insert_field},
      {"szext", extend},
      {"bmsk", bit_mask},
      {"prmt", permute},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
