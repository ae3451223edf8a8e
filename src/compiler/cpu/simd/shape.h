// How a value differs between the lanes of a gang.
#pragma once
#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace sateen::cpu {

struct GangLayout;

struct Shape {
  enum Kind : uint8_t {
    kUnknown,  ///< Not reached yet by the analysis.
    kUniform,  ///< One scalar for the gang.
    kStrided,  ///< One scalar for each segment, plus `stride` for each lane after its first.
    kVarying,
  };

  Kind kind = kUnknown;
  /// A 64-bit value that follows its stride only modulo 2^32, because it was widened from an index that may wrap round.
  /// As an address it is exact all the same, when reckoned from an active lane: no allocation is that large.
  bool wraps = false;
  /// How many low bits of the scalars are known to be zero.
  uint8_t zero_bits = 0;
  int64_t stride = 0;

  static constexpr Shape uniform() { return {kUniform}; }
  static constexpr Shape varying() { return {kVarying}; }

  bool is_uniform() const { return kind == kUniform; }
  bool is_varying() const { return kind == kVarying; }
  /// Whether the scalars say all there is to say.
  bool is_exact() const { return kind != kVarying && !wraps; }
  bool is_flat() const { return is_exact() && stride == 0; }
  bool operator==(const Shape&) const = default;
};

/// The most precise shape that holds for both.
Shape join(Shape first, Shape second);

Shape shape_of_constant(const llvm::Value* constant);

/// The shape of a pure instruction's result, given those of its operands, none of which is unknown or varying.
Shape shape_of_arithmetic(const llvm::Instruction& instruction, llvm::function_ref<Shape(const llvm::Value*)> shape_of,
                          const GangLayout& gangs);

}  // namespace sateen::cpu
