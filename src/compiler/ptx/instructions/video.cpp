// The video instructions: arithmetic on the bytes and halves of a word.
#include <algorithm>
#include <array>

#include "compiler/ptx/instructions/numbers.h"
#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

Type take_word_type(Operation& op) { return op.take_type({"u32", "s32"}); }

/// The operand without its selector and its sign.
Operand bare(Operand operand) {
  operand.suffix.clear();
  operand.negated = false;
  return operand;
}

/// The digits of a selector such as b3210 or h1, last first.
std::vector<unsigned> selected(std::string_view selector, unsigned part_bits, unsigned limit) {
  std::vector<unsigned> parts;
  for (size_t i = selector.size() - 1; i > 0; --i) parts.push_back(selector[i] - '0');
  const bool in_range = std::ranges::all_of(parts, [&](unsigned part) { return part < limit; });
  if (selector[0] != (part_bits == 8 ? 'b' : 'h') || parts.empty() || !in_range)
    throw UserError("the selector .{} is not valid here", selector);
  return parts;
}

struct Part {
  unsigned first = 0, bits = 32;
};

Part part_of(const Operand& operand) {
  if (operand.suffix.empty()) return {};
  const unsigned bits = operand.suffix[0] == 'b' ? 8 : 16;
  const std::vector<unsigned> parts = selected(operand.suffix, bits, 32 / bits);
  if (parts.size() != 1) throw UserError("the selector .{} is not valid here", operand.suffix);
  return {parts[0] * bits, bits};
}

Value read_part(Operation& op, size_t index, Type type) {
  const Operand& operand = op.operand(index);
  if (operand.negated && op.opcode() != "vmad") throw UserError("{} cannot be negated here", operand.name);
  const Part part = part_of(operand);
  return op.read(bare(operand), type).field(part.first, type.with_bits(part.bits));
}

Value compute(std::string_view opcode, Value a, Value b) {
  if (opcode == "vadd") return a + b;
  if (opcode == "vsub") return a - b;
  if (opcode == "vmin") return min(a, b);
  if (opcode == "vmax") return max(a, b);
  if (opcode == "vabsdiff") return max(a, b) - min(a, b);
  return (a + b + (a + b >= 0).to(a.type)) >> 1;
}

void scalar(Operation& op) {
  const std::string& opcode = op.opcode();
  const Type type = opcode == "vset" ? kU32 : take_word_type(op);
  const Value a = read_part(op, 1, take_word_type(op)).to(kS64), b = read_part(op, 2, take_word_type(op)).to(kS64);
  Value result;
  if (opcode == "vset") {
    result = compare(take_comparison(op), a, b).to(kS64);
  } else if (opcode == "vshl" || opcode == "vshr") {
    const Value count = op.take_one({"clamp", "wrap"}) == "wrap" ? b & 31 : min(b.bits(), 32);
    // The intermediate result has 34 bits.
    result = opcode == "vshl" ? a << count << 30 >> 30 : a >> count;
  } else {
    result = compute(opcode, a, b);
  }

  const Part part = part_of(op.operand(0));
  if (op.take("sat")) result = saturate(result, type.with_bits(part.bits));
  const std::string_view second = part.bits == 32 ? op.take_any({"add", "min", "max"}) : "";
  op.expect_operands(part.bits < 32 || !second.empty() ? 4 : 3);
  if (!second.empty()) result = compute("v" + std::string(second), result, op.read(3, type).to(kS64));
  result = result.to(kU32);
  if (part.bits < 32) {
    const int64_t mask = ((int64_t{1} << part.bits) - 1) << part.first;
    result = (result << part.first & mask) | (op.read(3, kU32) & ~mask);
  }
  op.write(bare(op.operand(0)), result);
}

void scalar_multiply_add(Operation& op) {
  op.expect_operands(4);
  take_word_type(op);
  const Type a_type = take_word_type(op), b_type = take_word_type(op), wide = signed_type(128);
  const bool negate_product = op.operand(1).negated != op.operand(2).negated, negate_c = op.operand(3).negated;
  const Type type = a_type.is_signed() || b_type.is_signed() || negate_product || negate_c ? kS32 : kU32;
  const Value product = read_part(op, 1, a_type).to(wide) * read_part(op, 2, b_type).to(wide);
  // NVIDIA's assembler extends the sign of c even in an unsigned sum, which shows after a shift.
  const Value c = read_part(op, 3, op.has("sat") ? type : kS32).to(wide);
  Value result = (negate_product ? -product : product) + (negate_c ? -c : c) + op.take("po");
  if (const std::string_view scale = op.take_any({"shr7", "shr15"}); !scale.empty())
    result = result >> (scale == "shr7" ? 7 : 15);
  op.write(0, (op.take("sat") ? saturate(result, type) : result).to(kU32));
}

void packed(Operation& op) {
  op.expect_operands(4);
  const std::string_view opcode = std::string_view(op.opcode()).substr(0, op.opcode().size() - 1);
  const unsigned count = op.opcode().back() - '0', bits = 32 / count;
  const Type type = opcode == "vset" ? kU32 : take_word_type(op);
  const std::array words = {op.read(bare(op.operand(1)), kU32), op.read(bare(op.operand(2)), kU32)};

  // A source's selector picks from the parts of both words.
  const auto source = [&](size_t index, std::string_view usual) {
    const Type part_type = take_word_type(op).with_bits(bits);
    const Operand& operand = op.operand(index);
    std::vector<Value> parts;
    for (const unsigned i : selected(operand.suffix.empty() ? usual : operand.suffix, bits, 2 * count))
      parts.push_back(words[i / count].field(i % count * bits, part_type).to(kS32));
    if (parts.size() != count || operand.negated) throw UserError("operand {} is not valid here", index + 1);
    return parts;
  };
  const std::string_view all = count == 4 ? "b3210" : "h10";
  const std::vector<Value> a = source(1, all), b = source(2, count == 4 ? "b7654" : "h32");

  const std::optional<Comparison> comparison = opcode == "vset" ? std::optional(take_comparison(op)) : std::nullopt;
  const std::string_view ending = op.take_any({"sat", "add"});
  Value result = op.read(3, kU32);
  const std::string& mask = op.operand(0).suffix;
  for (const unsigned i : selected(mask.empty() ? all : mask, bits, count)) {
    Value part = comparison ? compare(*comparison, a[i], b[i]).to(kS32) : compute(opcode, a[i], b[i]);
    if (ending == "sat") part = saturate(part, type.with_bits(bits));
    const int64_t first = int64_t{i} * bits, field = ((int64_t{1} << bits) - 1) << first;
    result = ending == "add" ? result + part : (result & ~field) | (part << first & field);
  }
  op.write(bare(op.operand(0)), result);
}

}  // namespace

std::span<const Definition> video_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"vadd", scalar},      {"vsub", scalar},      {"vabsdiff", scalar},
      {"vmin", scalar},      {"vmax", scalar},      {"vshl", scalar},
      {"vshr", scalar},      {"vset", scalar},      {"vmad", scalar_multiply_add},
      {"vadd2", packed},     {"vsub2", packed},     {"vavrg2", packed},
      {"vabsdiff2", packed}, {"vmin2", packed},     {"vmax2", packed},
      {"vset2", packed},     {"vadd4", packed},     {"vsub4", packed},
      {"vavrg4", packed},    {"vabsdiff4", packed}, {"vmin4", packed},
      {"vmax4", packed},     {"vset4", packed},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
