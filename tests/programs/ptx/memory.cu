// Loads, stores and atomics in each space and order.
#include <cstdint>

#include "expect.h"

constexpr unsigned kThreads = 64, kBlocks = 4, kAll = kThreads * kBlocks;

struct alignas(16) Result {
  uint32_t quad[4];
  int32_t signed_byte;
  uint32_t unsigned_half, guarded, mirrored, spaces, constant;
};

struct Totals {
  uint64_t wide;
  double real;
  int32_t least;
  uint32_t ring, bits, swapped, halves, bfloats, in_shared;
};

__constant__ uint32_t constants[2] = {17, 19};

__global__ void touch(const uint32_t* in, Result* results, Totals* totals) {
  __shared__ uint32_t slots[kThreads], counter;
  const unsigned t = threadIdx.x, id = blockIdx.x * kThreads + t;
  Result& r = results[id];

  asm volatile(
      "{ .reg .v4 .u32 v; .reg .u32 a, b, c; ld.global.nc.L2::128B.v4.u32 v, [%1];"
      "mov.u32 a, v.w; mov.u32 b, v.z; mov.u32 c, v.x; st.global.cs.v4.u32 [%0], {a, b, 5, c}; }" ::"l"(r.quad),
      "l"(in + 4 * id)
      : "memory");
  asm("ld.global.s8 %0, [%1+-1];" : "=r"(r.signed_byte) : "l"(in + id + 1));
  asm volatile("ld.relaxed.gpu.u16 %0, [%1+%2];" : "=r"(r.unsigned_half) : "l"(in + id), "n"(2));
  r.guarded = 99;
  asm("{ .reg .pred p; setp.ne.u64 p, %1, 0; @p ld.cg.u32 %0, [%1]; }" : "+r"(r.guarded) : "l"(t % 2 ? in : nullptr));
  asm("ld.const.u32 %0, [%1];" : "=r"(r.constant) : "l"(__cvta_generic_to_constant(constants + t % 2)));

  uint32_t address = 0;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }" : "=r"(address) : "l"(slots));
  if (t == 0) counter = 0;
  asm volatile("st.volatile.shared.u32 [%0], %1; barrier.sync 2;" ::"r"(address + 4 * t), "r"(id) : "memory");
  asm volatile("{ .reg .u64 a; cvt.u64.u32 a, %1; cvta.shared.u64 a, a; ld.u32 %0, [a]; }"
               : "=r"(r.mirrored)
               : "r"(address + 4 * (kThreads - 1 - t))
               : "memory");
  asm("{ .reg .pred a, b, c; isspacep.shared a, %1; isspacep.global b, %2; isspacep.global c, %1;"
      "selp.u32 %0, 1, 0, a; @b add.u32 %0, %0, 2; @c add.u32 %0, %0, 4; }"
      : "=r"(r.spaces)
      : "l"(slots), "l"(in));

  asm volatile("red.release.gpu.global.add.u64 [%0], %1;" ::"l"(&totals->wide), "l"(uint64_t{id} << 32) : "memory");
  asm volatile("red.add.f64 [%0], 0.5;" ::"l"(&totals->real) : "memory");
  asm volatile("red.sys.min.s32 [%0], %1;" ::"l"(&totals->least), "r"(100 - static_cast<int>(id)) : "memory");
  asm volatile("{ .reg .u32 old; atom.inc.u32 old, [%0], 99; }" ::"l"(&totals->ring) : "memory");
  asm volatile("red.or.b32 [%0], %1;" ::"l"(&totals->bits), "r"(1U << t % 20) : "memory");
  asm volatile("red.add.noftz.f16x2 [%0], %1;" ::"l"(&totals->halves), "r"(0x40003c00) : "memory");
  asm volatile("red.add.noftz.bf16x2 [%0], %1;" ::"l"(&totals->bfloats), "r"(0x40003f80) : "memory");
  asm volatile(
      "{ .reg .u32 seen, old, next; .reg .pred lost; ld.acquire.gpu.u32 seen, [%0];"
      "again: mov.u32 old, seen; add.u32 next, old, 3; atom.acq_rel.gpu.cas.b32 seen, [%0], old, next;"
      "setp.ne.u32 lost, seen, old; @lost bra again; }" ::"l"(&totals->swapped)
      : "memory");
  asm volatile("red.shared.cta.add.u32 [%0], 2; fence.acq_rel.cta; bar.sync 0;" ::"r"(
                   static_cast<uint32_t>(__cvta_generic_to_shared(&counter)))
               : "memory");
  if (t == 0) atomicAdd(&totals->in_shared, counter);
}

/// Each block waits for the one before it, through a flag and a value in one 16-byte word.
__global__ void relay(ulonglong2* words) {
  if (threadIdx.x != 0) return;
  uint64_t ready = blockIdx.x == 0, value = 1;
  while (!ready)
    asm volatile("ld.acquire.gpu.v2.u64 {%0, %1}, [%2+-16];"
                 : "=l"(ready), "=l"(value)
                 : "l"(words + blockIdx.x)
                 : "memory");
  asm volatile("st.release.gpu.v2.u64 [%0], {1, %1};" ::"l"(words + blockIdx.x), "l"(3 * value) : "memory");
}

int main() {
  std::vector<uint32_t> in(4 * kAll);
  for (size_t i = 0; i < in.size(); ++i) in[i] = (i + 1) * 0x9e3779b9U;
  Result* device = to_device(std::vector<Result>(kAll));
  Totals* device_totals = to_device(std::vector<Totals>(1));
  ulonglong2* words = to_device(std::vector<ulonglong2>(20));
  touch<<<kBlocks, kThreads>>>(to_device(in), device, device_totals);
  relay<<<20, 32>>>(words);

  const std::vector<Result> results = to_host(device, kAll);
  for (unsigned id = 0; id < kAll; ++id) {
    const Result& r = results[id];
    const uint32_t* source = &in[4 * id];
    EXPECT(r.quad[0] == source[3] && r.quad[1] == source[2] && r.quad[2] == 5 && r.quad[3] == source[0], id);
    EXPECT(r.signed_byte == static_cast<int32_t>(in[id]) >> 24, id, r.signed_byte);
    EXPECT(r.unsigned_half == in[id] >> 16, id, r.unsigned_half);
    EXPECT(r.guarded == (id % 2 ? in[0] : 99), id, r.guarded);
    EXPECT(r.constant == (id % 2 ? 19 : 17), id, r.constant);
    EXPECT(r.mirrored == (id ^ (kThreads - 1)), id, r.mirrored);
    EXPECT(r.spaces == 3, id, r.spaces);
  }
  const Totals totals = to_host(device_totals, 1)[0];
  EXPECT(totals.wide == uint64_t{kAll * (kAll - 1) / 2} << 32, totals.wide);
  EXPECT(totals.real == kAll * 0.5 && totals.least == -155, totals.real, totals.least);
  EXPECT(totals.ring == kAll % 100 && totals.bits == 0xfffff, totals.ring, totals.bits);
  EXPECT(totals.halves == 0x60005c00 && totals.bfloats == 0x44004380, totals.halves, totals.bfloats);
  EXPECT(totals.swapped == 3 * kAll && totals.in_shared == 2 * kAll, totals.swapped, totals.in_shared);
  EXPECT(to_host(words, 20)[19].y == 3486784401);
}
