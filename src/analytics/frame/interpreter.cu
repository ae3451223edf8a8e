// All the threads take the same path through a program, so on the CPU too it runs as a kernel, in vectors, and with the
// same elementary functions as arrays have.
#include "analytics/frame/interpreter.h"
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame::interpreter {
namespace {

using libs::kBlock, libs::array::Binary, libs::array::Unary, libs::array::is_floating;
using Word = uint64_t;

__device__ __forceinline__ double real(Word word) { return __builtin_bit_cast(double, word); }
__device__ __forceinline__ Word bits(double number) { return __builtin_bit_cast(Word, number); }

/// As NumPy divides.
template <class R>
__device__ __forceinline__ R divide_down(R a, R b, bool wants_quotient) {
  const R left = std::fmod(a, b);
  const bool is_across = left != 0 && (left < 0) != (b < 0);
  if (!wants_quotient) return left == 0 ? std::copysign(R(0), b) : is_across ? left + b : left;
  const R quotient = (a - left) / b - is_across, whole = std::floor(quotient);
  return b == 0 ? a / b : quotient == 0 ? std::copysign(R(0), a / b) : whole + (quotient - whole > R(0.5));
}

__device__ __forceinline__ Word divide_down(Word a, Word b, bool is_signed, bool wants_quotient) {
  if (b == 0) return 0;
  const Word sign = is_signed ? kTopBit : 0, a_size = a & sign ? -a : a, b_size = b & sign ? -b : b;
  Word quotient = a_size / b_size;
  if ((a ^ b) & sign) quotient = -(quotient + (quotient * b_size != a_size));
  return wants_quotient ? quotient : a - quotient * b;
}

__device__ __forceinline__ Word power(Word base, Word exponent, bool is_signed) {
  if (is_signed && exponent & kTopBit && base != 1 && base != ~Word{0}) return 0;
  Word result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base)
    if (exponent & 1) result *= base;
  return result;
}

template <class R>
__device__ __forceinline__ R function_of(Unary operation, R a) {
  switch (operation) {
#define SATEEN_CALL(Name, name) \
  case Unary::k##Name:          \
    return std::name(a);
    SATEEN_EACH_FUNCTION(SATEEN_CALL)
#undef SATEEN_CALL
    default:
      return a;
  }
}

/// A kernel holds no more code than its program's level needs, which keeps it quick to lower and lean in registers.
enum Level { kCheap, kDivisions, kFunctions };

Level level_of(const Step& step) {
  const auto unary = static_cast<Unary>(step.operation);
  const auto binary = static_cast<Binary>(step.operation);
  if (step.action == Action::kUnary) return is_function(unary) && unary != Unary::kSqrt ? kFunctions : kCheap;
  if (step.action != Action::kBinary || !is_function(binary)) return kCheap;
  return binary == Binary::kPower && is_floating(step.type) ? kFunctions : kDivisions;
}

/// One thread's rows, which lie a block apart. Several share the cost of decoding a step, and overlap their loads.
template <Level kLevel>
struct Rows {
  static constexpr int kCount = kLevel == kCheap ? 4 : 1;
  int64_t first, end;
  Word x[kCount], y[kCount];

  template <class Body>
  __device__ __forceinline__ void each(const Body& body) {
#pragma unroll
    for (int k = 0; k < kCount; ++k) body(k);
  }
  template <class Function>
  __device__ __forceinline__ void on_words(const Function& function) {
    each([&](int k) { x[k] = function(x[k], y[k]); });
  }
  template <class Function>
  __device__ __forceinline__ void on_reals(const Function& function) {
    each([&](int k) { x[k] = bits(function(real(x[k]), real(y[k]))); });
  }
  /// For what a double would round otherwise than a float does.
  template <class Function>
  __device__ __forceinline__ void in_precision(Type type, const Function& function) {
    if (type == Type::kFloat64) return on_reals(function);
    on_reals([&](float a, float b) { return function(a, b); });
  }

  template <class Use>
  static __device__ __forceinline__ void with_type(Type type, const Use& use) {
    if (type == Type::kFloat64 || type == Type::kInt64 || type == Type::kUint64) return use(Word{});
    if (type == Type::kBool || type == Type::kUint8) return use(uint8_t{});
    if (type == Type::kFloat32) return use(float{});
    if (type == Type::kInt32) return use(int32_t{});
    if (type == Type::kInt16) return use(int16_t{});
    if (type == Type::kInt8) return use(int8_t{});
    type == Type::kUint16 ? use(uint16_t{}) : use(uint32_t{});
  }
  template <class T>
  static __device__ __forceinline__ Word widen(T value) {
    return std::is_same_v<T, float> ? bits(value) : static_cast<Word>(value);
  }
  template <class T>
  static __device__ __forceinline__ T narrow(Word word) {
    return std::is_same_v<T, float> ? static_cast<T>(real(word)) : static_cast<T>(word);
  }

  __device__ __forceinline__ void load(const void* column, Type type) {
    with_type(type, [&]<class T>(T) {
      const T* from = static_cast<const T*>(column) + first;
      each([&](int k) { y[k] = widen(first + k * kBlock < end ? from[k * kBlock] : T{}); });
    });
  }
  __device__ __forceinline__ void store(void* column, Type type) {
    with_type(type, [&]<class T>(T) {
      each([&](int k) {
        if (first + k * kBlock < end) static_cast<T*>(column)[first + k * kBlock] = narrow<T>(x[k]);
      });
    });
  }

  __device__ __forceinline__ void apply(Unary operation, Type type) {
    using enum Unary;
    if (!is_floating(type)) {
      if (operation == kNegative) return on_words([](Word a, Word) { return -a; });
      if (operation == kInvert) return on_words([=](Word a, Word) { return type == Type::kBool ? a ^ 1 : ~a; });
      if (operation == kAbs && type != Type::kUint64) on_words([](Word a, Word) { return a & kTopBit ? -a : a; });
      return;
    }
    if (operation == kNegative) return on_reals([](double a, double) { return -a; });
    if (operation == kAbs) return on_reals([](double a, double) { return std::fabs(a); });
    if (operation == kSqrt) return on_reals([](double a, double) { return std::sqrt(a); });
    if (operation == kCeil) return on_reals([](double a, double) { return std::ceil(a); });
    if (operation == kFloor) return on_reals([](double a, double) { return std::floor(a); });
    if constexpr (kLevel == kFunctions) in_precision(type, [=](auto a, auto) { return function_of(operation, a); });
  }

  template <class Number>
  __device__ __forceinline__ void compare(Binary operation, const Number& number) {
    using enum Binary;
    if (operation == kLess) return on_words([&](Word a, Word b) { return number(a) < number(b); });
    if (operation == kLessEqual) return on_words([&](Word a, Word b) { return number(a) <= number(b); });
    on_words([&](Word a, Word b) { return (number(a) == number(b)) == (operation == kEqual); });
  }

  __device__ __forceinline__ void apply_to_reals(Binary operation, Type type) {
    using enum Binary;
    // A double has over twice a float's digits, so that rounding these four twice changes nothing.
    if (operation == kAdd) return on_reals([](double a, double b) { return a + b; });
    if (operation == kMultiply) return on_reals([](double a, double b) { return a * b; });
    if (operation == kSubtract) return on_reals([](double a, double b) { return a - b; });
    if (operation == kDivide) return on_reals([](double a, double b) { return a / b; });
    if (is_comparison(operation)) return compare(operation, [](Word a) { return real(a); });
    if constexpr (kLevel == kFunctions)
      if (operation == kPower) return in_precision(type, [](auto a, auto b) { return std::pow(a, b); });
    if constexpr (kLevel != kCheap)
      in_precision(type, [=](auto a, auto b) { return divide_down(a, b, operation == kFloorDivide); });
  }

  __device__ __forceinline__ void apply_to_integers(Binary operation, Type type) {
    using enum Binary;
    const bool is_signed = type != Type::kUint64;
    if (operation == kAnd) return on_words([](Word a, Word b) { return a & b; });
    if (operation == kOr) return on_words([](Word a, Word b) { return a | b; });
    if (is_comparison(operation))
      return compare(operation, [=](Word a) { return static_cast<int64_t>(a ^ (is_signed ? 0 : kTopBit)); });
    if (operation == kAdd) return on_words([](Word a, Word b) { return a + b; });
    if (operation == kMultiply) return on_words([](Word a, Word b) { return a * b; });
    if (operation == kSubtract) return on_words([](Word a, Word b) { return a - b; });
    if (operation == kXor) return on_words([](Word a, Word b) { return a ^ b; });
    if constexpr (kLevel != kCheap)
      on_words([=](Word a, Word b) {
        return operation == kPower ? power(a, b, is_signed) : divide_down(a, b, is_signed, operation == kFloorDivide);
      });
  }

  __device__ __forceinline__ void perform(const Step& step) {
    if (step.action == Action::kTake) return on_words([](Word, Word b) { return b; });
    if (step.action == Action::kBinary) {
      if (step.is_swapped) each([&](int k) { std::swap(x[k], y[k]); });
      const auto operation = static_cast<Binary>(step.operation);
      return is_floating(step.type) ? apply_to_reals(operation, step.type) : apply_to_integers(operation, step.type);
    }
    if (step.action == Action::kUnary) return apply(static_cast<Unary>(step.operation), step.type);
    if (step.action == Action::kNarrow)
      return with_type(step.type, [&]<class T>(T) { on_words([](Word a, Word) { return widen(narrow<T>(a)); }); });
    if (step.type == Type::kUint64) return on_words([](Word a, Word) { return bits(static_cast<double>(a)); });
    on_words([](Word a, Word) { return bits(static_cast<double>(static_cast<int64_t>(a))); });
  }
};

template <Level kLevel>
__global__ void __launch_bounds__(kBlock)
    interpret(const Step* __restrict__ steps, int step_count, void* out, Type type, int64_t count) {
  constexpr int kCount = Rows<kLevel>::kCount;
  Rows<kLevel> rows{int64_t{blockIdx.x} * kBlock * kCount + threadIdx.x, count};
  Word slots[kSlots][kCount];
  for (int place = 0; place < step_count; ++place) {
    const Step step = steps[place];
    if (step.action == Action::kKeep) {
      rows.each([&](int k) { slots[step.word][k] = rows.x[k]; });
      continue;
    }
    if (step.source == Source::kColumn)
      rows.load(reinterpret_cast<const void*>(step.word), step.column_type);
    else if (step.source == Source::kSlot)
      rows.each([&](int k) { rows.y[k] = slots[step.word][k]; });
    else
      rows.each([&](int k) { rows.y[k] = step.word; });
    rows.perform(step);
  }
  rows.store(out, type);
}

template <Level kLevel>
void launch(const Work& work, const Step* steps, int step_count, const Array& out) {
  libs::launch(interpret<kLevel>, {dim3(libs::divide_up(out.size(), kBlock * Rows<kLevel>::kCount)), kBlock},
               work.context(), steps, step_count, work.write(out), out.type, out.size());
}

}  // namespace

bool can_do(Unary operation) {
  using enum Unary;
  return operation <= kAbs || operation == kCeil || operation == kFloor || operation >= kInvert;
}

bool can_do(Binary operation) {
  using enum Binary;
  return operation <= kDivide || (operation >= kAnd && operation <= kXor) ||
         (operation >= kEqual && operation <= kPower);
}

void run(const Work& work, std::span<const Step> steps, const Array& out) {
  Level level = kCheap;
  for (const Step& step : steps) level = std::max(level, level_of(step));
  const Array held =
      libs::array::upload(steps.data(), {static_cast<int64_t>(steps.size_bytes())}, Type::kUint8, out.device());
  const auto start = level == kCheap ? launch<kCheap> : level == kDivisions ? launch<kDivisions> : launch<kFunctions>;
  start(work, work.read<Step>(held), steps.size(), out);
}

}  // namespace sateen::analytics::frame::interpreter
