#include "compiler/ptx/instructions/numbers.h"

#include <algorithm>

namespace sateen::ptx {

Value widen_bfloat(Value x) {
  if (x.type.kind != Type::Kind::kBFloat) return x;
  return (x.bits().to(kU32.with_lanes(x.type.lanes)) << 16).as(kF32.with_lanes(x.type.lanes));
}

Value narrow_exact(Value x, Type type) {
  if (type.kind != Type::Kind::kBFloat) return x;
  return (x.bits() >> 16).to(kU16.with_lanes(type.lanes)).as(type);
}

Value flush(Value x) {
  const Value wide = widen_bfloat(x);
  const double smallest = wide.type.bits == 16 ? 0x1p-14 : wide.type.bits == 32 ? 0x1p-126 : 0x1p-1022;
  const Value tiny = intrinsic("fabs", {wide}) < wide.real(smallest);
  return narrow_exact(select(tiny, intrinsic("copysign", {wide.real(0), wide}), wide), x.type);
}

Value clamp_result(Operation& op, Value x) {
  const std::string_view clamp = op.take_any({"sat", "relu"});
  if (clamp.empty()) return x;
  const Value wide = widen_bfloat(x), zero = wide.real(0), one = wide.real(1);
  if (clamp == "relu") return narrow_exact(select(wide <= zero, zero, wide), x.type);
  return narrow_exact(select(wide > zero, select(wide < one, wide, one), zero), x.type);
}

Value saturate(Value x, Type range) {
  const auto highest = static_cast<int64_t>(~uint64_t{0} >> (64 - range.bits + range.is_signed()));
  if (x.type.is_signed()) x = max(x, range.is_signed() ? ~highest : 0);
  return min(x, highest);
}

std::string_view take_rounding(Operation& op) {
  const std::string_view mode = op.take_any({"rn", "rz", "rm", "rp"});
  return mode == "rm" ? "rd" : mode == "rp" ? "ru" : mode;
}

Comparison take_comparison(Operation& op) {
  const std::initializer_list<std::string_view> names = {"eq", "ne", "lt", "le", "gt", "ge"};
  return static_cast<Comparison>(std::ranges::find(names, op.take_one(names)) - names.begin());
}

Value bfloat_fma(Value a, Value b, Value c) {
  const Value result =
      a.builder->call("__sateen_fma_bf16x2", kU32, {reinterpret(a, kU32), reinterpret(b, kU32), reinterpret(c, kU32)});
  return reinterpret(result, a.type);
}

}  // namespace sateen::ptx
