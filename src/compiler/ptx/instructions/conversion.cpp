// cvt.
#include <array>
#include <cmath>

#include "compiler/ptx/instructions/numbers.h"
#include "compiler/ptx/instructions/table.h"
#include "support/error.h"

namespace sateen::ptx {
namespace {

Type take_number_type(Operation& op) {
  return op.take_type({"u8", "u16", "u32", "u64", "s8", "s16", "s32", "s64", "f16", "bf16", "f32", "f64"});
}

std::string name_of(Type type) {
  const char* kind = type == kBF16 ? "bf" : type.is_floating() ? "f" : type.is_signed() ? "s" : "u";
  return fmt::format("{}{}", kind, type.bits);
}

Value read_source(Operation& op, size_t index, Type type, bool ftz) {
  const Value x = op.read(index, type);
  if (type.is_floating() && type.bits == 16) return widen_bfloat(x).to(kF32);
  return ftz && type == kF32 ? flush(x) : x;
}

/// Rounds a float, a double or an integer to a floating type that may not hold it.
Value round_to(Value x, Type type, std::string_view mode) {
  if (mode.empty()) throw UserError("a rounding mode is needed");
  if (x.type.is_integer()) {
    if (x.type.bits < 32) x = x.to(x.type.with_bits(32));
    if (type == kF64 && x.type.bits == 32) return x.to(kF64);
    if (type.bits == 16) {
      // A double that is made odd when it is inexact can be rounded again without harm.
      const Value inexact = round_to(x, kF64, "ru") != round_to(x, kF64, "rd");
      x = (round_to(x, kF64, "rz").bits() | inexact.to(kU64)).as(kF64);
    }
  }
  if (mode == "rn" && (type.bits > 16 || (type == kF16 && x.type == kF32))) return x.to(type);
  const std::string function = fmt::format("__sateen_cvt_{}_{}_{}", mode, name_of(type), name_of(x.type));
  return x.builder->call(function, type.bits == 16 ? kU16 : type, {x}).as(type);
}

/// .satfinite: infinities become the largest finite value.
Value finite_bits(Value bits, int64_t infinity) {
  return select((bits << 1) == (bits.constant(infinity) << 1), bits - 1, bits);
}

Value clamp_converted(Value x, bool finite) {
  if (!finite) return x;
  return finite_bits(x.bits(), x.type.kind == Type::Kind::kBFloat ? 0x7f80 : 0x7c00).as(x.type);
}

std::string_view take_integer_rounding(Operation& op) {
  const std::string_view mode = op.take_any({"rni", "rzi", "rmi", "rpi"});
  return mode == "rni" ? "roundeven" : mode == "rzi" ? "trunc" : mode == "rmi" ? "floor" : mode == "rpi" ? "ceil" : "";
}

Value to_integer(Operation& op, Value x, Type type) {
  const bool saturating = op.take("sat");
  if (x.type.is_integer()) {
    if (!saturating) return x.to(type);
    if (type.bits < x.type.bits || (type.bits == x.type.bits && type.is_signed())) return saturate(x, type).to(type);
    return (x.type.is_signed() && !type.is_signed() ? max(x, 0) : x).to(type);
  }
  const std::string_view rounding = take_integer_rounding(op);
  if (rounding.empty()) throw UserError("expected one of .rni .rzi .rmi .rpi");
  const Value result = (rounding == "trunc" ? x : intrinsic(rounding, {x})).to(type);
  if (x.type != kF64 && type.bits != 64) return result;
  return select(is_nan(x), result.constant(1) << (type.bits - 1), result);
}

void convert_scalar(Operation& op) {
  op.expect_operands(2);
  const Type type = take_number_type(op), source = take_number_type(op);
  const bool ftz = op.take("ftz");
  Value x = read_source(op, 1, source, ftz);
  if (type.is_integer()) return op.write(0, to_integer(op, x, type));
  if (type == source) {
    if (const std::string_view rounding = take_integer_rounding(op); !rounding.empty()) x = intrinsic(rounding, {x});
    x = type == kBF16 ? narrow_exact(x, type) : x.to(type);
  } else if (source.is_floating() && type.bits > source.bits) {
    x = x.to(type);
  } else {
    const std::string_view mode = take_rounding(op);
    x = round_to(x, type, mode.empty() && source.is_floating() && source.bits == 16 ? "rn" : mode);
  }
  if (ftz && type == kF32) x = flush(x);
  op.write(0, clamp_result(op, clamp_converted(x, type.bits == 16 && op.take("satfinite"))));
}

void convert_pair(Operation& op, Type type) {
  op.expect_operands(3);
  op.take_one({"f32"});
  const std::string_view mode = op.take_one({"rn", "rz"});
  const Type lane = type.with_lanes(1);
  const std::array lanes = {round_to(op.read(2, kF32), lane, mode), round_to(op.read(1, kF32), lane, mode)};
  op.write(0, clamp_result(op, clamp_converted(gather(lanes), op.take("satfinite"))));
}

void convert_to_tf32(Operation& op) {
  op.expect_operands(2);
  op.take_one({"f32"});
  const std::string_view mode = op.take_one({"rna", "rn", "rz"});
  const Value x = clamp_result(op, op.read(1, kF32)), bits = x.bits();
  const Value increment = mode == "rn" ? (bits >> 13 & 1) + 0xfff : bits.constant(mode == "rna" ? 0x1000 : 0);
  Value result = select(is_nan(x), bits.constant(0x7fffffff), bits + increment);
  if (op.take("satfinite")) result = finite_bits(result & ~0x1fff, 0x7f800000);
  op.write(0, result & ~0x1fff);
}

/// Rounds to nearest, saturating, into e4m3 or e5m2.
Value to_byte_float(Value x, bool is_e4m3) {
  const int fraction = is_e4m3 ? 3 : 2, bias = is_e4m3 ? 7 : 15, dropped = 23 - fraction;
  const Value size = intrinsic("minimumnum", {intrinsic("fabs", {x}), x.real(is_e4m3 ? 448 : 57344)});
  const Value bits = size.bits();
  const Value normal = (bits + (bits >> dropped & 1) + ((1 << (dropped - 1)) - 1 - ((127 - bias) << 23))) >> dropped;
  // The last place of this number is worth one step between subnormals, so adding it does the rounding.
  const Value magic = x.real(std::ldexp(1, 1 - bias + dropped));
  const Value subnormal = (size + magic).bits() - magic.bits();
  const Value magnitude = select(size < x.real(std::ldexp(1, 1 - bias)), subnormal, normal);
  return select(is_nan(x), bits.constant(0x7f), magnitude | (x.bits() >> 24 & 0x80)).to(kU8);
}

Value from_byte_float(Value bytes, bool is_e4m3) {
  const Type halves = kF16.with_lanes(2);
  const Value bits = bytes.to(kU16.with_lanes(2));
  const Value magnitude = bits & 0x7f, nan = bits.constant(0x7fff).as(halves);
  if (!is_e4m3) return select(magnitude > 0x7c, nan, (bits << 8).as(halves));
  return select(magnitude == 0x7f, nan, (magnitude << 7 | (bits & 0x80) << 8).as(halves) * 256);
}

void convert_byte_floats(Operation& op, bool widening) {
  const bool is_e4m3 = op.take_one({"e4m3x2", "e5m2x2"}) == "e4m3x2";
  op.take_one({"rn"});
  const Type type = op.take_type({"f32", "f16x2"});
  op.expect_operands(type == kF32 ? 3 : 2);
  if (widening) return op.write(0, clamp_result(op, from_byte_float(op.read(1, kU8.with_lanes(2)), is_e4m3)));
  op.take_one({"satfinite"});
  const Value pair = clamp_result(op, type == kF32 ? gather(std::array{op.read(2, kF32), op.read(1, kF32)})
                                                   : op.read(1, type).to(kF32.with_lanes(2)));
  op.write(0, gather(std::array{to_byte_float(pair.lane(0), is_e4m3), to_byte_float(pair.lane(1), is_e4m3)}));
}

void convert_and_pack(Operation& op) {
  op.take_one({"sat"});
  const std::string_view name = op.take_one({"u16", "s16", "u8", "s8", "u4", "s4", "u2", "s2"});
  const unsigned bits = name.size() == 3 ? 16 : name[1] - '0';
  op.take_one({"s32"});
  op.expect_operands(bits == 16 ? 3 : 4);
  const auto part = [&](size_t index) {
    return saturate(op.read(index, kS32), name[0] == 's' ? signed_type(bits) : unsigned_type(bits)) & ((1 << bits) - 1);
  };
  const Value packed = part(1) << bits | part(2);
  op.write(0, bits == 16 ? packed : packed | op.read(3, op.take_type({"b32"})) << int64_t{2} * bits);
}

void convert(Operation& op) {
  if (op.take("pack")) return convert_and_pack(op);
  if (op.take("tf32")) return convert_to_tf32(op);
  if (op.has("e4m3x2") || op.has("e5m2x2")) return convert_byte_floats(op, op.has("f16x2") && !op.has("satfinite"));
  if (const std::optional<Type> type = op.peek_type(); type && type->lanes == 2)
    return convert_pair(op, op.take_type());
  convert_scalar(op);
}

}  // namespace

std::span<const Definition> conversion_instructions() {
  static constexpr auto kDefinitions = std::to_array<Definition>({{"cvt", convert}});
  return kDefinitions;
}

}  // namespace sateen::ptx
