// Floating-point arithmetic. Rounding modes and approximations are calls to the device library, so that optimisation
// cannot change them; .ftz and .sat are spelled out around the operation.
#include <array>
#include <limits>

#include "compiler/ptx/instructions/numbers.h"
#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

/// The instruction's type and sources, flushed if it has .ftz.
struct Sources {
  Sources(Operation& op, size_t count)
      : type(op.take_type({"f32", "f64", "f16", "f16x2", "bf16", "bf16x2"})), ftz(op.take("ftz")) {
    op.expect_operands(count + 1);
    for (size_t i = 1; i <= count; ++i) values.push_back(finish(op.read(i, type)));
  }
  Value finish(Value x) const { return ftz ? flush(x) : x; }

  Type type;
  bool ftz;
  std::vector<Value> values;
};

Value flip_sign(Value x) {
  if (x.type.kind == Type::Kind::kBFloat) return (x.bits() ^ 0x8000).as(x.type);
  return -x;
}

Value rounded(std::string_view name, std::string_view mode, const std::vector<Value>& values) {
  const Value& x = values[0];
  if (mode.empty()) throw UserError("a rounding mode is needed");
  if (x.type.bits == 16) throw UserError("the type is not supported here");
  return x.builder->call(fmt::format("__sateen_{}_{}_f{}", name, mode, x.type.bits), x.type, values);
}

/// The 16-bit types only round to nearest, and a sum or a product of theirs is a special case of fma.
Value short_arithmetic(std::string_view name, std::vector<Value> v) {
  const Type type = v[0].type;
  const bool is_bfloat = type.kind == Type::Kind::kBFloat;
  const Value bits = v[0].bits();
  if (name == "add") v.insert(v.begin() + 1, bits.constant(is_bfloat ? 0x3f80 : 0x3c00).as(type));
  if (name == "mul") v.push_back(bits.constant(0x8000).as(type));
  return is_bfloat ? bfloat_fma(v[0], v[1], v[2]) : intrinsic("fma", v);
}

void arithmetic(Operation& op) {
  const std::string_view opcode = op.opcode();
  const std::string_view name = opcode == "sub" ? "add" : opcode == "mad" ? "fma" : opcode;
  Sources in(op, name == "fma" ? 3 : 2);
  std::vector<Value>& v = in.values;
  if (opcode == "sub") v[1] = flip_sign(v[1]);
  const std::string_view mode = in.type.bits == 16 ? op.take_any({"rn"}) : take_rounding(op);
  Value result;
  if (mode.empty() && name != "fma" && in.type.kind == Type::Kind::kFloat)
    result = name == "add" ? v[0] + v[1] : v[0] * v[1];
  else if (in.type.bits == 16)
    result = short_arithmetic(name, v);
  else
    result = name == "fma" && mode == "rn" ? intrinsic("fma", v) : rounded(name, mode, v);
  op.write(0, clamp_result(op, in.finish(result)));
}

void divide_floats(Operation& op) {
  const Sources in(op, 2);
  const std::string_view accuracy = in.type == kF32 ? op.take_any({"approx", "full"}) : "";
  if (accuracy == "approx") return op.write(0, in.finish(op.builder().call("__sateen_fast_dividef", kF32, in.values)));
  op.write(0, in.finish(rounded("div", accuracy == "full" ? "rn" : take_rounding(op), in.values)));
}

Value approximate_float(std::string_view opcode, Value x, bool ftz) {
  const std::string_view name = opcode == "ex2" ? "exp2" : opcode == "lg2" ? "log2" : opcode;
  const bool has_flushing_form = name != "sin" && name != "cos" && name != "tanh";
  if (ftz && has_flushing_form) return x.builder->call(fmt::format("__sateen_flushing_{}f", name), kF32, {x});
  if (name == "rsqrt") return x.builder->call("__sateen_rsqrtf", kF32, {x});
  return x.builder->call(fmt::format("__sateen_fast_{}f", name), kF32, {ftz ? flush(x) : x});
}

void approximate(Operation& op) {
  op.expect_operands(2);
  const std::string& opcode = op.opcode();
  const bool has_short_forms = opcode == "ex2" || opcode == "tanh";
  const bool has_double_form = opcode == "rcp" || opcode == "rsqrt";
  const Type type = has_short_forms   ? op.take_type({"f32", "f16", "f16x2", "bf16", "bf16x2"})
                    : has_double_form ? op.take_type({"f32", "f64"})
                                      : op.take_type({"f32"});
  op.take_one({"approx"});
  const bool ftz = op.take("ftz");
  Value x = op.read(1, type);
  if (type == kF32) return op.write(0, approximate_float(opcode, x, ftz));
  if (type == kF64) {
    if (ftz) x = flush(x);
    x = opcode == "rcp" ? x.real(1) / x : op.builder().call("__sateen_rsqrt", kF64, {x});
    return op.write(0, ftz ? flush(x) : x);
  }
  std::vector<Value> lanes;
  for (unsigned i = 0; i < type.lanes; ++i) {
    const Value y = approximate_float(opcode, widen_bfloat(x.lane(i)).to(kF32), ftz);
    lanes.push_back(type.kind == Type::Kind::kFloat ? y.to(kF16)
                                                    : op.builder().call("__sateen_cvt_rn_bf16_f32", kBF16, {y}));
  }
  op.write(0, gather(lanes));
}

void reciprocal_or_root(Operation& op) {
  if (op.has("approx")) return approximate(op);
  Sources in(op, 1);
  const bool root = op.opcode() == "sqrt";
  if (!root) in.values.insert(in.values.begin(), in.values[0].constant(1));
  op.write(0, in.finish(rounded(root ? "sqrt" : "div", take_rounding(op), in.values)));
}

void change_sign(Operation& op) {
  const Sources in(op, 1);
  const Value x = in.values[0];
  op.write(0, op.opcode() == "neg" ? flip_sign(x) : narrow_exact(intrinsic("fabs", {widen_bfloat(x)}), in.type));
}

void copy_sign(Operation& op) {
  op.expect_operands(3);
  const Type type = op.take_type({"f32", "f64"});
  op.write(0, intrinsic("copysign", {op.read(2, type), op.read(1, type)}));
}

void float_extremum(Operation& op) {
  const Sources in(op, 2);
  const std::string name = op.opcode() + (op.take("NaN") ? "imum" : "imumnum");
  const Value a = widen_bfloat(in.values[0]), b = widen_bfloat(in.values[1]);
  if (!op.take("xorsign")) return op.write(0, narrow_exact(intrinsic(name, {a, b}), in.type));
  op.take_one({"abs"});
  const Value size = intrinsic(name, {intrinsic("fabs", {a}), intrinsic("fabs", {b})});
  op.write(0, narrow_exact(intrinsic("copysign", {size, (a.bits() ^ b.bits()).as(a.type)}), in.type));
}

void classify(Operation& op) {
  op.expect_operands(2);
  const std::string_view test = op.take_one({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Value x = intrinsic("fabs", {op.read(1, op.take_type({"f32", "f64"}))});
  const Value infinity = x.real(std::numeric_limits<double>::infinity());
  if (test == "finite" || test == "infinite") return op.write(0, test == "finite" ? x < infinity : x == infinity);
  if (test == "number" || test == "notanumber") return op.write(0, test == "number" ? ~is_nan(x) : is_nan(x));
  // PTX counts the zeros as normal.
  const Value subnormal = flush(x) < x;
  op.write(0, test == "subnormal" ? subnormal : (x < infinity) & ~subnormal);
}

}  // namespace

std::span<const Definition> floating_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({
      {"add", arithmetic},     {"sub", arithmetic},     {"mul", arithmetic},         {"fma", arithmetic},
      {"mad", arithmetic},     {"div", divide_floats},  {"rcp", reciprocal_or_root}, {"sqrt", reciprocal_or_root},
      {"rsqrt", approximate},  {"sin", approximate},    {"cos", approximate},        {"lg2", approximate},
      {"ex2", approximate},    {"tanh", approximate},   {"abs", change_sign},        {"neg", change_sign},
      {"copysign", copy_sign}, {"min", float_extremum}, {"max", float_extremum},     {"testp", classify},
  });
  return kDefinitions;
}

}  // namespace sateen::ptx
