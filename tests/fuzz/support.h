// What generated kernels use, and the host program that runs those whose seeds it is given.
#pragma once
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

constexpr int kMaxThreads = 4096;  // In a grid.
constexpr int kSlots = 4;          // A thread's own elements in each array of Output.
constexpr int kReach = 1 << 16;    // An index into the input lies in [-kReach, kReach).

struct Record {
  u32 word;
  u16 half;
  u8 bytes[2];
  u64 wide;
};

struct Triple {
  u32 x, y, z;
};

// Each array is divided among the threads in its own way, as own_slot in expressions.py shows.
#define OUTPUT_ARRAYS(X)                  \
  X(u32, results, kMaxThreads)            \
  X(u32, rows, kMaxThreads* kSlots)       \
  X(u32, columns, kMaxThreads* kSlots)    \
  X(u32, reversed, kMaxThreads* kSlots)   \
  X(u32, tiled, kMaxThreads* kSlots)      \
  X(u8, bytes, kMaxThreads* kSlots)       \
  X(u16, halves, kMaxThreads* kSlots)     \
  X(u64, wides, kMaxThreads* kSlots)      \
  X(uint4, quads, kMaxThreads)            \
  X(Triple, triples, kMaxThreads)         \
  X(Record, records, kMaxThreads)         \
  X(u32, wrapped8, kMaxThreads* kSlots)   \
  X(u16, wrapped16, 1 << 16)              \
  X(u32, swept, kMaxThreads * 2 * kSlots) \
  X(u32, flipped, kMaxThreads)            \
  X(u32, walked, kMaxThreads * 96)        \
  X(u32, cells, 1024)                     \
  X(u32, atomics, 1024)                   \
  X(u64, wide_sums, 64)                   \
  X(float, float_sums, 64)                \
  X(u32, locks, 4)                        \
  X(u32, guarded, 4)

struct Output {
#define DECLARE(type, name, count) type name[count];
  OUTPUT_ARRAYS(DECLARE)
};

// Values that the compiler cannot know.
struct Parameters {
  u32 random[4];
  u32 small;      // 1 to 7.
  u32 near_wrap;  // A little under 2^32.
  u32 past_wrap;  // Brings near_wrap round to a little over 0.
  int one;
};

__constant__ u32 table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 0x80000000, 0xffffffff, 255, 256, 65535, 65536, 0x7fffffff, 0};

template <class T>
__device__ const T* as(const u32* in) {
  return reinterpret_cast<const T*>(in);
}

__host__ __device__ inline u32 mix(u32 hash, u32 value) { return ((hash << 5 | hash >> 27) ^ value) * 0x9e3779b1; }
__device__ inline u32 fold(u32 x) { return x; }
__device__ inline u32 fold(u64 x) { return u32(x) + 3 * u32(x >> 32); }
// The sign of a zero is left out, since fminf and fmaxf may give either.
__device__ inline u32 fold(float x) { return x == 0 ? 0 : __float_as_uint(x); }
__device__ inline u32 fold(double x) { return x == 0 ? 0 : fold(u64(__double_as_longlong(x))); }
__device__ inline u32 fold(uint2 v) { return v.x + 3 * v.y; }
__device__ inline u32 fold(uchar4 v) { return v.x + 3 * v.y + 5 * v.z + 7 * v.w; }
__device__ inline u32 fold(uint4 v) { return v.x + 3 * v.y + 5 * v.z + 7 * v.w; }
__device__ inline u32 fold(Triple v) { return v.x + 3 * v.y + 5 * v.z; }
__device__ inline u32 fold(Record r) { return r.word + 3 * r.half + 5 * r.bytes[0] + 7 * r.bytes[1] + fold(r.wide); }

// Floating-point variables stay small enough that no expression overflows.
__device__ inline float tame(float x) { return fminf(fmaxf(x, -1e4f), 1e4f); }
__device__ inline double tame(double x) { return fmin(fmax(x, -1e4), 1e4); }

__device__ inline u32 divide_if_possible(u32 a, u32 b) { return b != 0 ? a / b : a; }
__device__ inline u32 signed_remainder_if_possible(int a, int b) { return b != 0 && b != -1 ? a % b : a; }
// A shuffle's result counts only if its source lane took part.
__device__ inline bool has(u32 mask, u32 lane) { return mask >> (lane & 31) & 1; }

__device__ __noinline__ u32 doubled(u32 x) { return 2 * x; }
__device__ __noinline__ u32 scrambled(u32 x) { return x & 1 ? mix(x, 1) : x >> 1; }
__device__ __noinline__ Record stirred(Record r, u32 x) {
  r.bytes[x & 1] += r.word;
  return {r.word ^ x, u16(r.half + 1), {r.bytes[1], r.bytes[0]}, r.wide * 3 + x};
}
__device__ __noinline__ void add_to(u32* target, u32 x) { *target += x; }

struct Case {
  u32 seed;
  void (*kernel)(const u32* in, Output* out, Parameters p);
  dim3 grid, block;
};

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorName(status));
  std::exit(1);
}

inline u32 hash_of(const void* data, size_t bytes) {
  u32 hash = 0;
  for (size_t i = 0; i < bytes / 4; ++i) hash = mix(hash, static_cast<const u32*>(data)[i]);
  return hash;
}

inline void run_case(const Case& c, const u32* in, Output* out) {
  u32 state = c.seed;
  const auto next = [&] {
    state = mix(state, 12345);
    return state ^ state >> 15;
  };
  Parameters p{{next(), next(), next(), next()}, 1 + next() % 7, ~(next() % 100), 0, 1};
  p.past_wrap = next() % 50 - p.near_wrap;
  check(cudaMemset(out, 0, sizeof(Output)));
  c.kernel<<<c.grid, c.block, c.block.x * c.block.y * c.block.z * 2 * sizeof(u32)>>>(in, out, p);
  check(cudaGetLastError());
  std::vector<Output> host(1);
  check(cudaMemcpy(host.data(), out, sizeof(Output), cudaMemcpyDeviceToHost));
  std::printf("%u", c.seed);
#define PRINT(type, name, count) std::printf(" " #name "=%08x", hash_of(host[0].name, sizeof host[0].name));
  OUTPUT_ARRAYS(PRINT)
  std::printf("\n");
  std::fflush(stdout);
}

// With no argument, runs every case.
inline int run_cases(const std::vector<Case>& cases, int argc, char** argv) {
  constexpr unsigned kSecondsForEach = 120;
  std::vector<u32> words(2 * kReach * sizeof(uint4) / sizeof(u32));
  for (u32 i = 0; i < words.size(); ++i) words[i] = mix(mix(i, 7), i >> 3) >> (i % 5 == 0 ? i % 32 : 0);
  u32* in = nullptr;
  Output* out = nullptr;
  void* untouched = nullptr;
  if (std::getenv("FUZZ_WIDE_MEMORY")) check(cudaMalloc(&untouched, size_t{1} << 31));
  check(cudaMalloc(&in, words.size() * sizeof(u32)));
  check(cudaMalloc(&out, sizeof(Output)));
  check(cudaMemcpy(in, words.data(), words.size() * sizeof(u32), cudaMemcpyHostToDevice));
  for (const Case& c : cases) {
    bool chosen = argc == 1;
    for (int i = 1; i < argc; ++i) chosen |= std::strtoul(argv[i], nullptr, 10) == c.seed;
    alarm(kSecondsForEach);
    if (chosen) run_case(c, in + words.size() / 2, out);
  }
  return 0;
}
