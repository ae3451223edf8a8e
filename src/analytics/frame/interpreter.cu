// On the CPU each step runs over a tile of rows that stays in the cache. A program with elementary functions runs as a
// kernel there too, since only so does it get the very functions that arrays have.
#include "analytics/frame/interpreter.h"
#include "analytics/frame/rows.cuh"

namespace sateen::analytics::frame::interpreter {
namespace {

using libs::kBlock, libs::array::Binary, libs::array::Unary, libs::array::is_floating;
using Word = uint64_t;

SATEEN_ANYWHERE double real(Word word) { return __builtin_bit_cast(double, word); }
SATEEN_ANYWHERE Word bits(double number) { return __builtin_bit_cast(Word, number); }

/// As NumPy divides.
template <class R>
SATEEN_ANYWHERE R divide_down(R a, R b, bool wants_quotient) {
  const R left = std::fmod(a, b);
  const bool is_across = left != 0 && (left < 0) != (b < 0);
  if (!wants_quotient) return left == 0 ? std::copysign(R(0), b) : is_across ? left + b : left;
  const R quotient = (a - left) / b - is_across, whole = std::floor(quotient);
  return b == 0 ? a / b : quotient == 0 ? std::copysign(R(0), a / b) : whole + (quotient - whole > R(0.5));
}

SATEEN_ANYWHERE Word divide_down(Word a, Word b, bool is_signed, bool wants_quotient) {
  if (b == 0) return 0;
  const Word sign = is_signed ? kTopBit : 0, a_size = a & sign ? -a : a, b_size = b & sign ? -b : b;
  Word quotient = a_size / b_size;
  if ((a ^ b) & sign) quotient = -(quotient + (quotient * b_size != a_size));
  return wants_quotient ? quotient : a - quotient * b;
}

SATEEN_ANYWHERE Word power(Word base, Word exponent, bool is_signed) {
  if (is_signed && exponent & kTopBit && base != 1 && base != ~Word{0}) return 0;
  Word result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base)
    if (exponent & 1) result *= base;
  return result;
}

template <class R>
SATEEN_ANYWHERE R function_of(Unary operation, R a) {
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

/// A device thread's rows, which lie a block apart. Several share the cost of decoding a step, and overlap their loads.
template <int kRows>
struct Registers {
  static constexpr int kCount = kRows, kStride = kBlock;
  Word x[kCount], y[kCount];

  template <class Body>
  static SATEEN_ANYWHERE void each(const Body& body) {
#pragma unroll
    for (int k = 0; k < kCount; ++k) body(k);
  }
  SATEEN_ANYWHERE bool borrows(const Word*) { return false; }
  SATEEN_ANYWHERE void order(bool is_swapped) {
    if (is_swapped) each([&](int k) { std::swap(x[k], y[k]); });
  }
  template <class Function>
  SATEEN_ANYWHERE void on_words(const Function& function) {
    each([&](int k) { x[k] = function(x[k], y[k]); });
  }
};

/// The host's rows. Operands are read where they lie.
struct Tile {
  static constexpr int kCount = 256, kStride = 1;
  alignas(64) Word buffers[2][kCount], y[kCount];
  Word *x = buffers[0], *spare = buffers[1];
  const Word *left = x, *right = y, *borrowed = nullptr;

  template <class Body>
  static SATEEN_ANYWHERE void each(const Body& body) {
    for (int k = 0; k < kCount; ++k) body(k);
  }
  SATEEN_ANYWHERE bool borrows(const Word* words) { return borrowed = words; }
  SATEEN_ANYWHERE void order(bool is_swapped) {
    left = x, right = borrowed ? borrowed : y, borrowed = nullptr;
    if (is_swapped) std::swap(left, right);
  }
  template <class Function>
  SATEEN_ANYWHERE void on_words(const Function& function) {
    // The result goes apart from the operands, which lets the loop be vectorized.
    Word* __restrict__ const to = spare;
    const Word *a = left, *b = right;
    for (int k = 0; k < kCount; ++k) to[k] = function(a[k], b[k]);
    std::swap(x, spare);
  }
};

struct Program {
  const Step* steps;
  int step_count;
  void* out;
  Type type;
  int64_t rows;
};

template <Level kLevel, class Store>
struct Machine : Store {
  using Store::each, Store::on_words, Store::x, Store::y, Store::kCount, Store::kStride;
  int64_t first, end;

  template <class Function>
  SATEEN_ANYWHERE void on_reals(const Function& function) {
    on_words([&](Word a, Word b) { return bits(function(real(a), real(b))); });
  }
  /// For what a double would round otherwise than a float does.
  template <class Function>
  SATEEN_ANYWHERE void in_precision(Type type, const Function& function) {
    if (type == Type::kFloat64) return on_reals(function);
    on_reals([&](float a, float b) { return function(a, b); });
  }

  template <class Use>
  static SATEEN_ANYWHERE void with_type(Type type, const Use& use) {
    if (type == Type::kFloat64 || type == Type::kInt64 || type == Type::kUint64) return use(Word{});
    if (type == Type::kBool || type == Type::kUint8) return use(uint8_t{});
    if (type == Type::kFloat32) return use(float{});
    if (type == Type::kInt32) return use(int32_t{});
    if (type == Type::kInt16) return use(int16_t{});
    if (type == Type::kInt8) return use(int8_t{});
    type == Type::kUint16 ? use(uint16_t{}) : use(uint32_t{});
  }
  template <class T>
  static SATEEN_ANYWHERE Word widen(T value) {
    return std::is_same_v<T, float> ? bits(value) : static_cast<Word>(value);
  }
  template <class T>
  static SATEEN_ANYWHERE T narrow(Word word) {
    return std::is_same_v<T, float> ? static_cast<T>(real(word)) : static_cast<T>(word);
  }

  /// Only the last rows need their bounds checked.
  template <class Body>
  SATEEN_ANYWHERE void each_present(const Body& body) const {
    if (kStride == 1 && first + kCount <= end) return each(body);
    each([&](int k) {
      if (first + k * kStride < end) body(k);
    });
  }
  SATEEN_ANYWHERE void load(const void* column, Type type) {
    with_type(type, [&]<class T>(T) {
      const T* __restrict__ const from = static_cast<const T*>(column) + first;
      if (kStride == 1 && first + 2 * kCount <= end)
        for (int k = 0; k < kCount; k += 64 / sizeof(T)) prefetch(from + kCount + k);
      if constexpr (std::is_same_v<T, Word>)
        if (first + kCount <= end && Store::borrows(from)) return;
      each_present([&](int k) { y[k] = widen(from[k * kStride]); });
    });
  }
  SATEEN_ANYWHERE void store(void* column, Type type) {
    with_type(type, [&]<class T>(T) {
      T* const to = static_cast<T*>(column) + first;
      if constexpr (kStride == 1)
        each_present([to, from = x](int k) { to[k] = narrow<T>(from[k]); });
      else
        each_present([&](int k) { to[k * kStride] = narrow<T>(x[k]); });
    });
  }

  SATEEN_ANYWHERE void apply(Unary operation, Type type) {
    using enum Unary;
    if (!is_floating(type)) {
      if (operation == kNegative) return on_words([](Word a, Word) { return -a; });
      if (operation == kInvert) return on_words([=](Word a, Word) { return type == Type::kBool ? a ^ 1 : ~a; });
      if (operation == kAbs && type != Type::kUint64) on_words([](Word a, Word) { return a & kTopBit ? -a : a; });
      return;
    }
    if (operation == kNegative) return on_reals([](double a, double) { return -a; });
    if (operation == kAbs) return on_reals([](double a, double) { return std::fabs(a); });
    if (operation == kSqrt) return on_reals([](double a, double) { return __builtin_elementwise_sqrt(a); });
    if (operation == kCeil) return on_reals([](double a, double) { return std::ceil(a); });
    if (operation == kFloor) return on_reals([](double a, double) { return std::floor(a); });
    if constexpr (kLevel == kFunctions) in_precision(type, [=](auto a, auto) { return function_of(operation, a); });
  }

  template <class Number>
  SATEEN_ANYWHERE void compare(Binary operation, const Number& number) {
    using enum Binary;
    if (operation == kLess) return on_words([&](Word a, Word b) { return number(a) < number(b); });
    if (operation == kLessEqual) return on_words([&](Word a, Word b) { return number(a) <= number(b); });
    on_words([&](Word a, Word b) { return (number(a) == number(b)) == (operation == kEqual); });
  }

  SATEEN_ANYWHERE void apply_to_reals(Binary operation, Type type) {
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

  SATEEN_ANYWHERE void apply_to_integers(Binary operation, Type type) {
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

  SATEEN_ANYWHERE void perform(const Step& step) {
    if (step.action == Action::kTake) return on_words([](Word, Word b) { return b; });
    if (step.action == Action::kBinary) {
      const auto operation = static_cast<Binary>(step.operation);
      return is_floating(step.type) ? apply_to_reals(operation, step.type) : apply_to_integers(operation, step.type);
    }
    if (step.action == Action::kUnary) return apply(static_cast<Unary>(step.operation), step.type);
    if (step.action == Action::kNarrow)
      return with_type(step.type, [&]<class T>(T) { on_words([](Word a, Word) { return widen(narrow<T>(a)); }); });
    if (step.type == Type::kUint64) return on_words([](Word a, Word) { return bits(static_cast<double>(a)); });
    on_words([](Word a, Word) { return bits(static_cast<double>(static_cast<int64_t>(a))); });
  }

  SATEEN_ANYWHERE void run(const Program& program, int64_t first_row) {
    first = first_row, end = program.rows;
    Word slots[kSlots][kCount];
    for (int place = 0; place < program.step_count; ++place) {
      const Step step = program.steps[place];
      if (step.action == Action::kKeep) {
        each([&, from = &x[0]](int k) { slots[step.word][k] = from[k]; });
        continue;
      }
      if (step.source == Source::kColumn) load(reinterpret_cast<const void*>(step.word), step.column_type);
      if (step.source == Source::kConstant) each([&](int k) { y[k] = step.word; });
      if (step.source == Source::kSlot && !Store::borrows(slots[step.word]))
        each([&](int k) { y[k] = slots[step.word][k]; });
      Store::order(step.is_swapped);
      perform(step);
    }
    store(program.out, program.type);
  }
};

template <Level kLevel, int kCount>
__global__ void __launch_bounds__(kBlock) interpret(Program program) {
  Machine<kLevel, Registers<kCount>> machine{};
  machine.run(program, int64_t{blockIdx.x} * kBlock * kCount + threadIdx.x);
}

template <Level kLevel, int kCount>
void launch(const Work& work, const Program& program) {
  libs::launch(interpret<kLevel, kCount>, {dim3(libs::divide_up(program.rows, kBlock * kCount)), kBlock},
               work.context(), program);
}

[[gnu::always_inline, gnu::flatten]] inline void run_tiles(const Program& program, int64_t first, int64_t end) {
  Machine<kDivisions, Tile> machine{};
  for (int64_t tile = first; tile < end; ++tile) machine.run(program, tile * Tile::kCount);
}

#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
[[gnu::target("avx2"), gnu::flatten]] void run_in_avx2(const Program& program, int64_t first, int64_t end) {
  run_tiles(program, first, end);
}
#endif

void run_on_host(const Work& work, const Program& program) {
  const libs::Parts parts = parts_of(work, libs::divide_up(program.rows, Tile::kCount), Tile::kCount);
  on_host(work, parts.count, [=](int64_t part) {
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
    if (__builtin_cpu_supports("avx2")) return run_in_avx2(program, parts.begin(part), parts.end(part));
#endif
    run_tiles(program, parts.begin(part), parts.end(part));
  });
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
  const Program program{work.read<Step>(held), static_cast<int>(steps.size()), work.write(out), out.type, out.size()};
  if (level == kFunctions) return launch<kFunctions, 1>(work, program);
  if (work.context().device->host_may_compute) return run_on_host(work, program);
  level == kCheap ? launch<kCheap, 4>(work, program) : launch<kDivisions, 1>(work, program);
}

}  // namespace sateen::analytics::frame::interpreter
