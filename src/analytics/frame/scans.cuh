// Scans that start again at each head. The terms are always combined in the same order.
#pragma once
#include "analytics/frame/groups.h"
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame {

/// On the bits of 64-bit integers or of doubles.
struct Combine {
  using State = int64_t;
  Accumulation accumulation;
  Type type;

  static Combine of(Accumulation accumulation, Type type) {
    return {accumulation, libs::array::is_floating(type)           ? Type::kFloat64
                          : libs::array::is_unsigned_integer(type) ? Type::kUint64
                                                                   : Type::kInt64};
  }

  SATEEN_ANYWHERE int64_t neutral() const {
    const bool is_least = accumulation == Accumulation::kMinimum;
    if (accumulation == Accumulation::kSum) return 0;
    if (type == Type::kFloat64)
      return __builtin_bit_cast(int64_t, accumulation == Accumulation::kProduct ? 1.0
                                         : is_least                             ? HUGE_VAL
                                                                                : -HUGE_VAL);
    if (accumulation == Accumulation::kProduct) return 1;
    return type == Type::kUint64 ? -int64_t{is_least} : is_least ? INT64_MAX : INT64_MIN;
  }
  SATEEN_ANYWHERE int64_t term(const Numbers& numbers, int64_t i) const {
    return !numbers.has(i)          ? neutral()
           : type == Type::kFloat64 ? __builtin_bit_cast(int64_t, numbers.real(i))
                                    : numbers.integer(i);
  }

  SATEEN_ANYWHERE int64_t operator()(int64_t a, int64_t b) const {
    const double x = __builtin_bit_cast(double, a), y = __builtin_bit_cast(double, b);
    const uint64_t p = a, q = b;
    const bool is_real = type == Type::kFloat64;
    if (accumulation == Accumulation::kSum) return is_real ? __builtin_bit_cast(int64_t, x + y) : p + q;
    if (accumulation == Accumulation::kProduct) return is_real ? __builtin_bit_cast(int64_t, x* y) : p * q;
    return (is_real                 ? x < y
            : type == Type::kUint64 ? p < q
                                    : a < b) == (accumulation == Accumulation::kMinimum)
               ? a
               : b;
  }
};

/// In place. `heads` has a flag for each state at which the scan starts again.
template <class Operation>
void scan(const Work& work, const Operation& operation, typename Operation::State* states, const bool* heads,
          int64_t count) {
  using State = Operation::State;
  const int64_t length = work.context().device->is_cpu ? 256 : 16, pieces = libs::divide_up(count, length);
  const Array held = work.make({pieces * int64_t{sizeof(State)}}, Type::kUint8),
              held_heads = work.make({pieces}, Type::kBool);
  State* const totals = work.write<State>(held);
  bool* const have_heads = work.write<bool>(held_heads);
  each_row(
      work, pieces,
      [=](int64_t piece) {
        const int64_t first = piece * length;
        State total = states[first];
        bool has_head = heads[first];
        for (int64_t i = first + 1; i < first + length && i < count; ++i)
          states[i] = total = heads[i] ? states[i] : operation(total, states[i]), has_head |= heads[i];
        totals[piece] = total, have_heads[piece] = has_head;
      },
      length);
  if (pieces <= 1) return;
  scan(work, operation, totals, have_heads, pieces);
  each_row(
      work, pieces - 1,
      [=](int64_t before) {
        for (int64_t i = (before + 1) * length; i < (before + 2) * length && i < count && !heads[i]; ++i)
          states[i] = operation(totals[before], states[i]);
      },
      length);
}

}  // namespace sateen::analytics::frame
