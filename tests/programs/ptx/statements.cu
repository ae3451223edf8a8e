// What spans instructions and statements: labels, nested blocks, registers and carry chains that outlive a statement.
#include <cstdint>

#include "expect.h"

constexpr int kThreads = 96, kLimbs = 4;
using Wide = unsigned __int128;

struct Result {
  uint32_t sum[kLimbs], difference[kLimbs], carry, borrow;
  uint32_t steps, shadowed, chosen, pasted, named, finished;
};

__device__ __forceinline__ uint32_t add_first(uint32_t a, uint32_t b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ __forceinline__ uint32_t add_next(uint32_t a, uint32_t b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ __forceinline__ uint32_t last_carry() { return add_next(0, 0); }

__device__ __forceinline__ uint32_t collatz_steps(uint32_t n) {
  uint32_t steps = 0;
  asm("{ .reg .pred done, odd; .reg .u32 t<2>;\n"
      "$again: setp.le.u32 done, %1, 1; @done bra $end;  // a comment; with a semicolon\n"
      "  and.b32 t0, %1, 1; setp.ne.u32 odd, t0, 0; add.u32 %0, %0, 1;\n"
      "  { @odd bra $end; shr.u32 %1, %1, 1; bra $again; $end: /* the inner one */ }\n"
      "  mad.lo.u32 %1, %1, 3, 1; bra $again;\n"
      "$end: }"
      : "+r"(steps), "+r"(n));
  return steps;
}

extern "C" {
__device__ uint32_t named_table[4] = {3, 5, 7, 11};
}

// Nothing calls this, so its instruction is never looked at.
__device__ void for_another_architecture() {
#ifdef __clang__
  asm volatile("wgmma.fence.sync.aligned;");
#endif
}

__host__ __device__ uint32_t limb(uint32_t t, int i) { return t % 3 == 0 ? ~0U : (t + i) * 0x9e3779b9U; }

__global__ void run(Result* results) {
  const uint32_t t = threadIdx.x;
  Result& r = results[t];
  uint32_t a[kLimbs], b[kLimbs], out[kLimbs], flag = 0;
  for (int i = 0; i < kLimbs; ++i) a[i] = limb(t, i), b[i] = limb(t / 2 + 1, i);

#pragma unroll
  for (int i = 0; i < kLimbs; ++i) out[i] = i == 0 ? add_first(a[i], b[i]) : add_next(a[i], b[i]);
  r.carry = last_carry();
  for (int i = 0; i < kLimbs; ++i) r.sum[i] = out[i];

  asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(out[0]) : "r"(a[0]), "r"(b[0]));
#pragma unroll
  for (int i = 1; i < kLimbs; ++i) asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(out[i]) : "r"(a[i]), "r"(b[i]));
  asm volatile("subc.u32 %0, 0, 0;" : "=r"(flag));
  r.borrow = flag;
  for (int i = 0; i < kLimbs; ++i) r.difference[i] = out[i];

  r.steps = collatz_steps(collatz_steps(t + 1));
  asm("{ .reg .u32 x; mov.u32 x, %1; { .reg .u32 x; mov.u32 x, 1000; mov.u32 %0, x; } add.u32 %0, %0, x; }"
      : "=r"(r.shadowed)
      : "r"(t));

  asm volatile("{ .reg .pred small;");
  asm volatile("setp.lt.u32 small, %0, 50;" ::"r"(t));
  asm volatile("selp.u32 %0, 4, 9, small; }" : "=r"(r.chosen));

  asm("add.s%2 %0, %1, %3;" : "=r"(r.pasted) : "r"(t), "n"(32), "n"(-7));
  asm volatile("ld.global.u32 %0, [named_table + 8];" : "=r"(r.named));
  r.named += named_table[t % 2];

  asm volatile("{ .reg .pred p; setp.ge.u32 p, %0, 70; @p exit; }" ::"r"(t) : "memory");
  r.finished = __syncthreads_count(1) > 0;
}

Wide join(const uint32_t* limbs) {
  Wide whole = 0;
  for (int i = kLimbs - 1; i >= 0; --i) whole = whole << 32 | limbs[i];
  return whole;
}

uint32_t expected_steps(uint32_t n) { return n <= 1 ? 0 : 1 + expected_steps(n % 2 ? 3 * n + 1 : n / 2); }

int main() {
  Result* device = to_device(std::vector<Result>(kThreads));
  run<<<1, kThreads>>>(device);
  const std::vector<Result> results = to_host(device, kThreads);
  for (uint32_t t = 0; t < kThreads; ++t) {
    const Result& r = results[t];
    uint32_t a[kLimbs], b[kLimbs];
    for (int i = 0; i < kLimbs; ++i) a[i] = limb(t, i), b[i] = limb(t / 2 + 1, i);
    const Wide x = join(a), y = join(b);
    EXPECT(join(r.sum) == x + y && r.carry == (x + y < x), t, r.carry);
    EXPECT(join(r.difference) == x - y && r.borrow == (x < y ? ~0U : 0), t, r.borrow);
    EXPECT(r.steps == expected_steps(expected_steps(t + 1)), t, r.steps);
    EXPECT(r.shadowed == 1000 + t, t, r.shadowed);
    EXPECT(r.chosen == (t < 50 ? 4 : 9), t, r.chosen);
    EXPECT(r.pasted == t - 7, t, r.pasted);
    EXPECT(r.named == (t % 2 ? 12 : 10), t, r.named);
    EXPECT(r.finished == (t < 70), t, r.finished);
  }
}
