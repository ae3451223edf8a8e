// Each instruction gives the bits that NVIDIA's hardware gives, over edge values and seeded random ones.
//
// A case reads A, B and C (64 bits), their low words a, b and c, their low halves x, y and z, the predicate r and the
// thread's index t. It writes any of D, d, e, f, w and the predicates p and q. To add one, build this with nvcc and
// copy the hash that it prints. With an argument, every input and result is printed, for comparing two builds.
#include <cstdint>
#include <cstring>
#include <random>
#include <utility>

#include "expect.h"

enum Inputs { kIntegers, kFloats, kDoubles, kHalves, kBFloats, kInputKinds };
/// Where NaNs may stand in the results. Their payloads are not compared.
enum Results { kExact, kFloat, kHalf, kBFloat };
constexpr int kRows = 512;

struct Input {
  uint64_t a, b, c;
};
struct Output {
  uint64_t wide;
  uint32_t words[3];
  uint16_t half, predicates;
};

/// Several small kernels are quicker to lower than one long one.
constexpr int kGroups = 8;

template <int kGroup>
__global__ void run_cases(const Input* inputs, Output* outputs) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  Output* out = outputs + row;
#define CASE(hash, kind, results, text)                                                                               \
  if constexpr (__COUNTER__ % kGroups == kGroup)                                                                      \
    asm volatile(                                                                                                     \
        "{ .reg .b64 A, B, C, D; .reg .b32 a, b, c, d, e, f, t; .reg .b16 x, y, z, w; .reg .pred p, q, r;"            \
        "mov.b64 A, %6; mov.b64 B, %7; mov.b64 C, %8; mov.b32 t, %9;"                                                 \
        "cvt.u32.u64 a, A; cvt.u32.u64 b, B; cvt.u32.u64 c, C; cvt.u16.u64 x, A; cvt.u16.u64 y, B; cvt.u16.u64 z, C;" \
        "setp.lt.u32 r, a, c; setp.ne.u32 p|q, t, t; mov.pred q, p;"                                                  \
        "mov.b64 D, 0; mov.b32 d, 0; mov.b32 e, 0; mov.b32 f, 0; mov.b16 w, 0;" text                                  \
        "; mov.b64 %0, D; mov.b32 %1, d; mov.b32 %2, e; mov.b32 %3, f; mov.b16 %4, w;"                                \
        "selp.u16 %5, 1, 0, p; @q add.u16 %5, %5, 2; }"                                                               \
        : "=l"(out->wide), "=r"(out->words[0]), "=r"(out->words[1]), "=r"(out->words[2]), "=h"(out->half),            \
          "=h"(out->predicates)                                                                                       \
        : "l"(inputs[(kind) * kRows + row].a), "l"(inputs[(kind) * kRows + row].b),                                   \
          "l"(inputs[(kind) * kRows + row].c), "r"(row));                                                             \
  out += kRows;
#include "instruction_cases.inc"
#undef CASE
}

template <int... kGroup>
void launch_groups(std::integer_sequence<int, kGroup...>, const Input* inputs, Output* outputs) {
  for (const auto kernel : {run_cases<kGroup>...}) kernel<<<kRows / 128, 128>>>(inputs, outputs);
}

struct Case {
  uint32_t hash;
  Inputs inputs;
  Results results;
  const char* text;
};
const std::vector<Case> kCases = {
#define CASE(...) {__VA_ARGS__},
#include "instruction_cases.inc"
#undef CASE
};

uint64_t random_integer(std::mt19937_64& random) {
  const uint64_t bits = random(), choice = random();
  const uint64_t edges[] = {0, 0, 16, 32, 64, 256, 1U << 15, 1U << 24, 1U << 31, 1ULL << 32, 1ULL << 63};
  if (choice % 4 == 0) return edges[bits % 11] + choice / 4 % 3 - 1;
  if (choice % 4 == 1) return bits % 40;
  return choice % 4 == 2 ? bits : static_cast<int64_t>(bits) >> choice / 4 % 64;
}

/// Zeros, subnormals, infinities, NaNs, ties and numbers near one, in the format with these field widths.
uint64_t random_float(std::mt19937_64& random, int exponent_bits, int fraction_bits) {
  const uint64_t bits = random(), choice = random(), spread = random();
  const uint64_t top = (1ULL << exponent_bits) - 1, bias = top / 2, ones = (1ULL << fraction_bits) - 1;
  const uint64_t edges[] = {0, 0, 1, top - 1, top, bias}, range = exponent_bits == 5 ? 14 : 34;
  const uint64_t exponents[] = {edges[spread % 6], bias - 2 + spread % 5, bias - range + spread % (2 * range),
                                spread % top};
  const uint64_t fractions[] = {0, ones, bits, bits, bits << choice / 64 % fraction_bits};
  return ((choice >> 63 << exponent_bits | exponents[choice % 4]) << fraction_bits) |
         (fractions[choice / 4 % 5] & ones);
}

uint64_t random_input(std::mt19937_64& random, int kind) {
  if (kind == kIntegers) return random_integer(random);
  if (kind == kFloats) return random_float(random, 8, 23);
  if (kind == kDoubles) return random_float(random, 11, 52);
  const int exponent_bits = kind == kHalves ? 5 : 8;
  const uint64_t low = random_float(random, exponent_bits, 15 - exponent_bits);
  return low | random_float(random, exponent_bits, 15 - exponent_bits) << 16;
}

template <class Bits>
Bits one_nan(Bits bits, Bits infinity) {
  const Bits largest = static_cast<Bits>(~Bits{0}) >> 1;
  return (bits & largest) > infinity ? largest : bits;
}

Output without_payloads(Output out, Results results) {
  if (results == kFloat) {
    out.wide = one_nan<uint64_t>(out.wide, 0x7ffULL << 52);
    for (uint32_t& word : out.words) word = one_nan<uint32_t>(word, 0x7f800000);
  } else if (results != kExact) {
    const uint16_t infinity = results == kHalf ? 0x7c00 : 0x7f80;
    out.half = one_nan(out.half, infinity);
    for (uint32_t& word : out.words)
      word = one_nan<uint16_t>(word, infinity) | one_nan<uint16_t>(word >> 16, infinity) << 16;
  }
  return out;
}

int main(int argc, char**) {
  std::mt19937_64 random(1);
  std::vector<Input> inputs;
  for (int i = 0; i < kInputKinds * kRows; ++i)
    inputs.push_back(
        {random_input(random, i / kRows), random_input(random, i / kRows), random_input(random, i / kRows)});
  Output* device = to_device(std::vector<Output>(kCases.size() * kRows));
  launch_groups(std::make_integer_sequence<int, kGroups>(), to_device(inputs), device);
  const std::vector<Output> outputs = to_host(device, kCases.size() * kRows);

  int wrong = 0;
  for (size_t i = 0; i < kCases.size(); ++i) {
    uint32_t hash = 2166136261;
    for (int row = 0; row < kRows; ++row) {
      const Output out = without_payloads(outputs[i * kRows + row], kCases[i].results);
      unsigned char bytes[sizeof out];
      memcpy(bytes, &out, sizeof out);
      for (const unsigned char byte : bytes) hash = (hash ^ byte) * 16777619;
      const Input& in = inputs[kCases[i].inputs * kRows + row];
      if (argc > 1)
        printf("%zu: %lx %lx %lx -> %lx %x %x %x %x %x\n", i, in.a, in.b, in.c, out.wide, out.words[0], out.words[1],
               out.words[2], out.half, out.predicates);
    }
    if (hash == kCases[i].hash) continue;
    printf("0x%08x %s\n", hash, kCases[i].text);
    ++wrong;
  }
  EXPECT(wrong == 0, wrong);
}
