// ldmatrix, movmatrix and every shape of mma.sync. The elements are small, so that each sum is exact in any order.
#include <cstdint>
#include <random>

#include "expect.h"

enum Kind { kHalves, kBFloats, kFloats, kByteFloats, kBits, kExtremes, kKinds };
constexpr int kThreads = 64, kWords = 16;

// X(hash on an H100 with nvcc 13.0, kind of A and B, kind of C, form, registers of D, A, B and C)
// clang-format off
#define CASES(X) \
  X(0x38b0587f, kHalves, kHalves, "m16n8k8.row.col.f16.f16.f16.f16", 2, 2, 1, 2) \
  X(0x5e8c12a3, kHalves, kFloats, "m16n8k8.row.col.f32.f16.f16.f32", 4, 2, 1, 4) \
  X(0x6d9787c6, kHalves, kHalves, "m16n8k16.row.col.f16.f16.f16.f16", 2, 4, 2, 2) \
  X(0xf0b7eeda, kHalves, kFloats, "m16n8k16.row.col.f32.f16.f16.f32", 4, 4, 2, 4) \
  X(0xbbfe30e2, kBFloats, kFloats, "m16n8k8.row.col.f32.bf16.bf16.f32", 4, 2, 1, 4) \
  X(0x9762f855, kBFloats, kFloats, "m16n8k16.row.col.f32.bf16.bf16.f32", 4, 4, 2, 4) \
  X(0x87f09006, kFloats, kFloats, "m16n8k4.row.col.f32.tf32.tf32.f32", 4, 2, 1, 4) \
  X(0x624c001b, kFloats, kFloats, "m16n8k8.row.col.f32.tf32.tf32.f32", 4, 4, 2, 4) \
  X(0x3a7311df, kByteFloats, kFloats, "m16n8k32.row.col.f32.e4m3.e5m2.f32", 4, 4, 2, 4) \
  X(0x46923741, kBits, kBits, "m8n8k16.row.col.s32.s8.u8.s32", 2, 1, 1, 2) \
  X(0xec2f22e2, kBits, kExtremes, "m16n8k16.row.col.satfinite.s32.s8.s8.s32", 4, 2, 1, 4) \
  X(0x6faba0b6, kBits, kExtremes, "m16n8k32.row.col.s32.u8.s8.s32", 4, 4, 2, 4) \
  X(0xdea64fcc, kBits, kBits, "m8n8k32.row.col.s32.u4.u4.s32", 2, 1, 1, 2) \
  X(0x41ac4e62, kBits, kBits, "m16n8k32.row.col.s32.s4.u4.s32", 4, 2, 1, 4) \
  X(0xf8e6cfee, kBits, kBits, "m16n8k64.row.col.s32.s4.s4.s32", 4, 4, 2, 4) \
  X(0xe815512c, kBits, kBits, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", 2, 1, 1, 2) \
  X(0x8944fee5, kBits, kBits, "m16n8k128.row.col.s32.b1.b1.s32.and.popc", 4, 2, 1, 4) \
  X(0x4532544e, kBits, kBits, "m16n8k256.row.col.s32.b1.b1.s32.and.popc", 4, 4, 2, 4) \
  X(0x13d67169, kHalves, kHalves, "m8n8k4.row.row.f16.f16.f16.f16", 4, 2, 2, 4) \
  X(0x626bedfd, kHalves, kHalves, "m8n8k4.col.col.f32.f16.f16.f16", 8, 2, 2, 4) \
  X(0xf43407d5, kHalves, kFloats, "m8n8k4.row.col.f32.f16.f16.f32", 8, 2, 2, 8)
// clang-format on

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 "{%8}"
#define A2 "{%8, %9}"
#define A4 "{%8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define C2 "{%14, %15}"
#define C4 "{%14, %15, %16, %17}"
#define C8 "{%14, %15, %16, %17, %18, %19, %20, %21}"

__global__ void multiply(const uint32_t* in, uint32_t* out) {
  uint32_t* d = out + 8 * threadIdx.x;
#define RUN(hash, input, accumulator, form, nd, na, nb, nc)                                                           \
  {                                                                                                                   \
    const uint32_t* a = in + ((input) * kThreads + threadIdx.x) * kWords;                                             \
    const uint32_t* c = in + ((accumulator) * kThreads + threadIdx.x) * kWords + 8;                                   \
    asm volatile("mma.sync.aligned." form " " D##nd ", " A##na ", " B##nb ", " C##nc ";"                              \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7])     \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(a[4]), "r"(a[5]), "r"(c[0]), "r"(c[1]), "r"(c[2]), \
                   "r"(c[3]), "r"(c[4]), "r"(c[5]), "r"(c[6]), "r"(c[7]));                                            \
    d += 8 * kThreads;                                                                                                \
  }
  CASES(RUN)
}

/// A has 10 * row + k, B has 7 * k - column, and C is all ones.
__global__ void multiply_doubles(double2* out) {
  const int group = threadIdx.x / 4, k = threadIdx.x % 4;
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%4, %4};"
      : "=d"(out[threadIdx.x].x), "=d"(out[threadIdx.x].y)
      : "d"(10.0 * group + k), "d"(7.0 * k - group), "d"(1.0));
}

struct Moved {
  uint32_t plain[4], transposed[2], moved;
};

/// Element (row, column) of matrix m is 64 * m + 8 * row + column, and the rows are stored backwards.
__global__ void move(Moved* out) {
  __shared__ __align__(16) uint16_t rows[32][8];
  const unsigned lane = threadIdx.x;
  for (unsigned column = 0; column < 8; ++column) rows[31 - lane][column] = 8 * lane + column;
  __syncwarp();
  Moved& m = out[lane];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m.plain[0]), "=r"(m.plain[1]), "=r"(m.plain[2]), "=r"(m.plain[3])
               : "r"(static_cast<uint32_t>(__cvta_generic_to_shared(rows[31 - lane]))));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(m.transposed[0]), "=r"(m.transposed[1])
               : "l"(rows[31 - lane]));
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(m.moved) : "r"(m.plain[1]));
}

uint32_t random_word(std::mt19937& random, int kind) {
  const uint32_t bits = random();
  // Signs, and the top bits of the fraction, on numbers from 1 to 2.
  if (kind == kHalves) return (bits & 0x83008300) | 0x3c003c00;
  if (kind == kBFloats) return (bits & 0x80708070) | 0x3f803f80;
  if (kind == kFloats) return (bits & 0x80700000) | 0x3f800000;
  if (kind == kByteFloats) return (bits & 0x87878787) | 0x38383838;
  return kind == kBits ? bits : 0x7fffff00 + bits % 512;
}

int check_products() {
  std::mt19937 random(1);
  std::vector<uint32_t> in(kKinds * kThreads * kWords);
  for (size_t i = 0; i < in.size(); ++i) in[i] = random_word(random, static_cast<int>(i / kThreads / kWords));
#define DESCRIBE(hash, input, accumulator, form, ...) {hash, form},
  const std::vector<std::pair<uint32_t, const char*>> cases = {CASES(DESCRIBE)};
  uint32_t* device = to_device(std::vector<uint32_t>(cases.size() * 8 * kThreads));
  multiply<<<1, kThreads>>>(to_device(in), device);
  const std::vector<uint32_t> out = to_host(device, cases.size() * 8 * kThreads);
  int wrong = 0;
  for (size_t i = 0; i < cases.size(); ++i) {
    uint32_t hash = 0;
    for (int j = 0; j < 8 * kThreads; ++j) hash = ((hash << 7 | hash >> 25) ^ out[i * 8 * kThreads + j]) * 16777619;
    if (hash == cases[i].first) continue;
    printf("0x%08x %s\n", hash, cases[i].second);
    ++wrong;
  }
  return wrong;
}

int main() {
  double2* device = to_device(std::vector<double2>(32));
  multiply_doubles<<<1, 32>>>(device);
  const std::vector<double> products = to_host(&device->x, 64);
  for (int i = 0; i < 64; ++i) {
    int sum = 1;
    for (int k = 0; k < 4; ++k) sum += (i / 8 * 10 + k) * (7 * k - i % 8);
    EXPECT(products[i] == sum, i, products[i], sum);
  }

  Moved* device_moved = to_device(std::vector<Moved>(32));
  move<<<1, 32>>>(device_moved);
  const std::vector<Moved> moved = to_host(device_moved, 32);
  for (unsigned lane = 0; lane < 32; ++lane) {
    const auto pair = [](unsigned first, unsigned step) { return first | (first + step) << 16; };
    const unsigned across = 16 * (lane % 4) + lane / 4;
    for (unsigned m = 0; m < 4; ++m) EXPECT(moved[lane].plain[m] == pair(64 * m + 2 * lane, 1), lane, m);
    for (unsigned m = 0; m < 2; ++m) EXPECT(moved[lane].transposed[m] == pair(64 * m + across, 8), lane, m);
    EXPECT(moved[lane].moved == pair(64 + across, 8), lane);
  }

  const int wrong = check_products();
  EXPECT(wrong == 0, wrong);
}
