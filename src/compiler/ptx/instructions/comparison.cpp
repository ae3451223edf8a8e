// Comparisons and selections.
#include <array>

#include "compiler/ptx/instructions/numbers.h"
#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

Type take_data_type(Operation& op) {
  return op.take_type(
      {"b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64", "f32", "f64", "f16", "f16x2", "bf16", "bf16x2"});
}

/// Compares operands 1 and 2, lane by lane.
Value test(Operation& op, Type type) {
  Value a = op.read(1, type), b = op.read(2, type);
  if (!type.is_floating()) {
    if (op.take("lo")) return a.bits() < b;
    if (op.take("ls")) return a.bits() <= b;
    if (op.take("hi")) return a.bits() > b;
    if (op.take("hs")) return a.bits() >= b;
    return compare(take_comparison(op), a, b);
  }
  const bool ftz = op.take("ftz");
  a = widen_bfloat(ftz ? flush(a) : a);
  b = widen_bfloat(ftz ? flush(b) : b);
  if (op.take("equ")) return ~(a != b);
  if (op.take("neu")) return ~(a == b);
  if (op.take("ltu")) return ~(a >= b);
  if (op.take("leu")) return ~(a > b);
  if (op.take("gtu")) return ~(a <= b);
  if (op.take("geu")) return ~(a < b);
  if (op.take("nan")) return is_nan(a) | is_nan(b);
  if (op.take("num")) return ~(is_nan(a) | is_nan(b));
  return compare(take_comparison(op), a, b);
}

/// Joins each outcome with operand 3, if the instruction has .and, .or or .xor.
std::vector<Value> combine(Operation& op, std::vector<Value> outcomes) {
  const std::string_view how = op.take_any({"and", "or", "xor"});
  op.expect_operands(how.empty() ? 3 : 4);
  if (how.empty()) return outcomes;
  const Value other = op.read(3, kPredicate);
  for (Value& x : outcomes) x = how == "and" ? x & other : how == "or" ? x | other : x ^ other;
  return outcomes;
}

void set_predicate(Operation& op) {
  const Value outcome = test(op, take_data_type(op));
  const auto results = combine(op, {outcome.lane(0), outcome.type.lanes == 2 ? outcome.lane(1) : ~outcome});
  const auto [first, second] = op.pair(0);
  op.write(first, results[0]);
  op.write(second, results[1]);
}

void set(Operation& op) {
  const Type result = take_data_type(op), source = take_data_type(op);
  if (source.lanes == 2 ? result.total_bits() != 32 || result == kF32 : result.lanes == 2 || result.bits == 64)
    throw UserError("the two types do not go together");
  const Value outcome = test(op, source);
  std::vector<Value> lanes;
  lanes.reserve(source.lanes);
  for (unsigned i = 0; i < source.lanes; ++i) lanes.push_back(outcome.lane(i));
  const Value holds = gather(combine(op, lanes));
  const Value zero =
      op.builder().constant(unsigned_type(result.total_bits() / source.lanes).with_lanes(source.lanes), 0);
  const int64_t one = result == kF32 ? 0x3f800000 : result.kind == Type::Kind::kFloat ? 0x3c00 : 0x3f80;
  op.write(0, select(holds, zero.constant(result.is_floating() ? one : -1), zero));
}

void select_by_predicate(Operation& op) {
  op.expect_operands(4);
  const Type type = take_data_type(op);
  op.write(0, select(op.read(3, kPredicate), op.read(1, type), op.read(2, type)));
}

void select_by_sign(Operation& op) {
  op.expect_operands(4);
  const Type type = take_data_type(op);
  Value sign = op.read(3, op.take_type({"s32", "f32"}));
  if (sign.type == kF32 && op.take("ftz")) sign = flush(sign);
  op.write(0, select(sign >= 0, op.read(1, type), op.read(2, type)));
}

}  // namespace

std::span<const Definition> comparison_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"setp", set_predicate},
      {"set", set},
      {"selp", select_by_predicate},
      {"slct", select_by_sign},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
