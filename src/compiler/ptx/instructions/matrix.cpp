// ldmatrix, movmatrix and mma, as calls to the functions of sateen/device/matrix_operations.h.
#include <algorithm>
#include <array>

#include "compiler/ptx/instructions/table.h"
#include "sateen/device/mma_forms.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

struct Form {
  std::string_view name;
  std::array<unsigned, 4> words;
};

#define SATEEN_FORM(shape, d, input, c, ...) {#shape "_" #d "_" #input "_" #c, {__VA_ARGS__}},
constexpr auto kForms = std::to_array<Form>({SATEEN_MMA_FORMS(SATEEN_FORM)});
#undef SATEEN_FORM

void take_whole_warp(Operation& op) {
  op.take_one({"sync"});
  op.take_one({"aligned"});
}

void write_fragment(Operation& op, Value memory, Type element, size_t count) {
  Builder& b = op.builder();
  for (const Operand& destination : op.elements(0, count)) {
    op.write(destination, b.load(element, memory));
    memory = b.offset(memory, element.bits / 8);
  }
}

void load_matrices(Operation& op) {
  op.expect_operands(2);
  take_whole_warp(op);
  op.take_one({"m8n8"});
  op.take_one({"b16"});
  const unsigned count = op.take_one({"x1", "x2", "x4"})[1] - '0';
  const Space space = op.take_any({"shared", "shared::cta"}).empty() ? Space::kGeneric : Space::kShared;
  Builder& b = op.builder();
  const Value fragment = b.scratch(4 * count);
  b.call("__sateen_load_matrices", kVoid, {fragment, op.address(1, space), b.u32(count), b.u32(op.take("trans"))},
         Effect::kCollective);
  write_fragment(op, fragment, kU32, count);
}

void transpose_matrix(Operation& op) {
  op.expect_operands(2);
  take_whole_warp(op);
  for (const std::string_view modifier : {"m8n8", "trans", "b16"}) op.take_one({modifier});
  op.write(0, op.builder().call("__sateen_transpose_matrix", kU32, {op.read(1, kU32)}, Effect::kCollective));
}

std::string_view take_element(Operation& op) {
  return op.take_one({"f16", "f32", "f64", "bf16", "tf32", "e4m3", "e5m2", "s32", "s8", "u8", "s4", "u4", "b1"});
}

std::string_view family_of(std::string_view type) {
  if (type == "s8" || type == "u8") return "i8";
  if (type == "s4" || type == "u4") return "i4";
  return type.starts_with('e') ? "f8" : type;
}

void multiply_matrices(Operation& op) {
  take_whole_warp(op);
  const std::string shape = op.take_prefixed("m");
  const std::string_view d = take_element(op), a = take_element(op), b = take_element(op), c = take_element(op);
  const std::string name = fmt::format("{}_{}_{}_{}", shape, d, family_of(a), c);
  const auto* form = std::ranges::find(kForms, name, &Form::name);
  if (form == kForms.end() || family_of(a) != family_of(b))
    throw UserError("this shape and these types are not supported");

  bool other_a = op.take_one({"row", "col"}) == "col", other_b = op.take_one({"row", "col"}) == "row";
  if (shape != "m8n8k4" || a != "f16") {
    if (other_a || other_b) throw UserError("this shape needs .row.col");
    other_a = a.starts_with('s') || a == "e5m2";
    other_b = b.starts_with('s') || b == "e5m2";
  }
  unsigned options = (other_a ? __sateen_mma_other_a : 0U) | (other_b ? __sateen_mma_other_b : 0U);
  if (a == "b1") {
    if (op.take_one({"xor", "and"}) == "and") options |= __sateen_mma_and;
    op.take_one({"popc"});
  } else if (d == "s32" && op.take("satfinite")) {
    options |= __sateen_mma_saturate;
  }
  if (d == "f64") op.take("rn");
  op.finish();
  op.expect_operands(4);

  Builder& builder = op.builder();
  const Type element{Type::Kind::kBits, d == "f64" ? 64U : 32U};
  const auto count = [&](size_t index) { return form->words[index] * 32 / element.bits; };
  std::vector<Value> arguments;
  for (size_t index = 0; index < 4; ++index) {
    Value memory = arguments.emplace_back(builder.scratch(4 * form->words[index]));
    if (index == 0) continue;
    for (const Operand& source : op.elements(index, count(index))) {
      builder.store(op.read(source, element), memory);
      memory = builder.offset(memory, element.bits / 8);
    }
  }
  arguments.push_back(builder.u32(options));
  builder.call("__sateen_mma_" + name, kVoid, arguments, Effect::kCollective);
  write_fragment(op, arguments[0], element, count(0));
}

}  // namespace

std::span<const Definition> matrix_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"ldmatrix", load_matrices, false},
      {"movmatrix", transpose_matrix, false},
      {"mma", multiply_matrices, false},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
