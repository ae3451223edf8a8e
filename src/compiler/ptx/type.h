// PTX's types.
#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

namespace sateen::ptx {

struct Type {
  /// Only values have kPointer: to PTX a pointer is 64 bits.
  enum class Kind : uint8_t { kBits, kUnsigned, kSigned, kFloat, kBFloat, kPredicate, kPointer };
  Kind kind = Kind::kBits;
  unsigned bits = 0;  ///< Of one lane.
  unsigned lanes = 1;

  constexpr unsigned total_bits() const { return bits * lanes; }
  constexpr bool is_signed() const { return kind == Kind::kSigned; }
  constexpr bool is_floating() const { return kind == Kind::kFloat || kind == Kind::kBFloat; }
  constexpr bool is_integer() const { return kind == Kind::kBits || kind == Kind::kUnsigned || kind == Kind::kSigned; }
  constexpr Type with_bits(unsigned count) const { return {kind, count, lanes}; }
  constexpr Type with_lanes(unsigned count) const { return {kind, bits, count}; }
  constexpr Type with_kind(Kind other) const { return {other, bits, lanes}; }
  constexpr bool operator==(const Type&) const = default;
};

constexpr Type unsigned_type(unsigned bits) { return {Type::Kind::kUnsigned, bits}; }
constexpr Type signed_type(unsigned bits) { return {Type::Kind::kSigned, bits}; }

inline constexpr Type kVoid{};
inline constexpr Type kPredicate{Type::Kind::kPredicate, 1};
inline constexpr Type kPointer{Type::Kind::kPointer, 64};
inline constexpr Type kU8 = unsigned_type(8), kU16 = unsigned_type(16), kU32 = unsigned_type(32);
inline constexpr Type kU64 = unsigned_type(64), kS32 = signed_type(32), kS64 = signed_type(64);
inline constexpr Type kF16{Type::Kind::kFloat, 16}, kF32{Type::Kind::kFloat, 32}, kF64{Type::Kind::kFloat, 64};
inline constexpr Type kBF16{Type::Kind::kBFloat, 16};

/// The type that a modifier such as u32 or f16x2 names.
std::optional<Type> find_type(std::string_view name);

}  // namespace sateen::ptx
