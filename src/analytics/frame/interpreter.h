// The machine that runs an expression's program on each row. It has an accumulator and a few slots.
//
// Every value is a 64-bit word: an integer extended by its sign or by zeros, or the bits of a double.
#pragma once
#include <span>

#include "analytics/frame/column.h"
#include "libs/array/operations.h"
#include "libs/array/work.h"

namespace sateen::analytics::frame::interpreter {

inline constexpr int kSlots = 8;

enum class Action : uint8_t {
  kTake,
  /// Into the slot that the step's word gives.
  kKeep,
  /// From a word of the step's type to a double.
  kMakeReal,
  /// Wraps or rounds to the step's type.
  kNarrow,
  kUnary,
  kBinary,
};

enum class Source : uint8_t { kNone, kConstant, kColumn, kSlot };

struct Step {
  Action action;
  Type type;
  /// A Unary or a Binary. To test for greater, swap the operands.
  uint8_t operation = 0;
  /// Whether the accumulator is the second operand.
  bool is_swapped = false;
  Source source = Source::kNone;
  Type column_type = Type::kBool;
  /// The constant, the column's address or the slot.
  uint64_t word = 0;
};

bool can_do(libs::array::Unary operation);
bool can_do(libs::array::Binary operation);

/// Leaves the accumulator of each row in `out`.
void run(const libs::array::Work& work, std::span<const Step> steps, const Array& out);

}  // namespace sateen::analytics::frame::interpreter
