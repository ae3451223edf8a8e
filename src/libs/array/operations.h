// What can be done to each element, and along axes.
#pragma once
#include <cstdint>

namespace sateen::libs::array {

/// The functions that give a float for any number, each with the array API standard's name.
#define SATEEN_EACH_FUNCTION(apply)                                                                                 \
  apply(Acos, acos) apply(Acosh, acosh) apply(Asin, asin) apply(Asinh, asinh) apply(Atan, atan) apply(Atanh, atanh) \
      apply(Cos, cos) apply(Cosh, cosh) apply(Exp, exp) apply(Expm1, expm1) apply(Log, log) apply(Log1p, log1p)     \
          apply(Log2, log2) apply(Log10, log10) apply(Sin, sin) apply(Sinh, sinh) apply(Sqrt, sqrt) apply(Tan, tan) \
              apply(Tanh, tanh)

enum class Unary : uint8_t {
  kNegative,
  kAbs,
  kSign,
  kConj,
  kCeil,
  kFloor,
  kRound,
  kTrunc,
  kIsNan,
  kIsInf,
  kIsFinite,
  kSignBit,
  kInvert,
#define SATEEN_NAME(Name, name) k##Name,
  SATEEN_EACH_FUNCTION(SATEEN_NAME)
#undef SATEEN_NAME
};

enum class Binary : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMinimum,
  kMaximum,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,
  kShiftRight,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kFloorDivide,
  kRemainder,
  kPower,
  kAtan2,
  kHypot,
  kLogAddExp,
  kCopySign,
  kNextAfter,
};

constexpr bool is_test(Unary operation) { return operation >= Unary::kIsNan && operation <= Unary::kSignBit; }
constexpr bool is_function(Unary operation) { return operation > Unary::kInvert; }
constexpr bool is_comparison(Binary operation) {
  return operation >= Binary::kEqual && operation <= Binary::kGreaterEqual;
}
constexpr bool is_function(Binary operation) { return operation >= Binary::kFloorDivide; }

enum class Reduction : uint8_t { kSum, kProduct, kMinimum, kMaximum, kArgMinimum, kArgMaximum, kSquares, kDot };

}  // namespace sateen::libs::array
