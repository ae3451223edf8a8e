// The types of elements, and how two of them combine. The rules are NumPy 2's, which extend the array API standard's.
#pragma once
#include <cstdint>
#include <string_view>

namespace sateen::libs::array {

enum class Type : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};
inline constexpr int kTypeCount = 14;

/// In the order in which they absorb each other.
enum class Kind : uint8_t { kBool, kInteger, kReal, kComplex };

constexpr Kind kind_of(Type type) {
  if (type == Type::kBool) return Kind::kBool;
  if (type <= Type::kUint64) return Kind::kInteger;
  return type <= Type::kFloat64 ? Kind::kReal : Kind::kComplex;
}
constexpr bool is_floating(Type type) { return type >= Type::kFloat16; }
constexpr bool is_complex(Type type) { return type >= Type::kComplex64; }
constexpr bool is_signed_integer(Type type) { return type >= Type::kInt8 && type <= Type::kInt64; }
constexpr bool is_unsigned_integer(Type type) { return type >= Type::kUint8 && type <= Type::kUint64; }

constexpr int size_of(Type type) {
  constexpr int kSizes[kTypeCount] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8, 8, 16};
  return kSizes[static_cast<int>(type)];
}

/// The type of a complex number's parts, and otherwise the type itself.
constexpr Type real_type(Type type) {
  return type == Type::kComplex64 ? Type::kFloat32 : type == Type::kComplex128 ? Type::kFloat64 : type;
}

std::string_view name_of(Type type);
Type promote(Type a, Type b);
/// What a Python number of this kind is on its own.
Type default_type(Kind kind);

}  // namespace sateen::libs::array
