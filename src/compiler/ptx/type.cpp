#include "compiler/ptx/type.h"

#include <array>
#include <utility>

namespace sateen::ptx {

std::optional<Type> find_type(std::string_view name) {
  constexpr Type::Kind kBits = Type::Kind::kBits;
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, Type>>({
      {"pred", kPredicate},
      {"b8", {kBits, 8}},
      {"b16", {kBits, 16}},
      {"b32", {kBits, 32}},
      {"b64", {kBits, 64}},
      {"b128", {kBits, 128}},
      {"u8", kU8},
      {"u16", kU16},
      {"u32", kU32},
      {"u64", kU64},
      {"s8", signed_type(8)},
      {"s16", signed_type(16)},
      {"s32", kS32},
      {"s64", kS64},
      {"f16", kF16},
      {"f16x2", kF16.with_lanes(2)},
      {"bf16", kBF16},
      {"bf16x2", kBF16.with_lanes(2)},
      {"f32", kF32},
      {"f64", kF64},
  });
  for (const auto& [known, type] : kTypes)
    if (known == name) return type;
  return std::nullopt;
}

}  // namespace sateen::ptx
