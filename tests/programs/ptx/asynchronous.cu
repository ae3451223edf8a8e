// cp.async with groups, zero fill and barriers, and mbarrier over several phases.
#include <cstdint>

#include "expect.h"

constexpr unsigned kThreads = 64, kRounds = 6;

__device__ uint32_t shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// Copies two rounds ahead. Thread t takes t % 17 bytes of its 16, and reads what its neighbour copied.
__global__ void pipeline(const uint4* in, uint4* out) {
  __shared__ uint4 stages[kRounds][kThreads];
  const unsigned t = threadIdx.x;
  for (unsigned round = 0; round < kRounds + 2; ++round) {
    if (round < kRounds)
      asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(shared(&stages[round][t])),
                   "l"(in + round * kThreads + t), "r"(t % 17));
    asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(2) : "memory");
    __syncthreads();
    if (round >= 2) out[(round - 2) * kThreads + (t ^ 33)] = stages[round - 2][t ^ 33];
  }
}

__global__ void phases(const uint32_t* in, uint32_t* out) {
  __shared__ uint64_t barrier, copied;
  __shared__ uint32_t slots[kRounds + 1][kThreads];
  const unsigned t = threadIdx.x;
  if (t == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(&barrier)), "n"(kThreads + 3) : "memory");
    asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(&copied), "n"(kThreads) : "memory");
    asm volatile(
        "{ .reg .b64 state; mbarrier.arrive_drop.noComplete.shared.b64 state, [%1], 3;"
        "mbarrier.pending_count.b64 %0, state; }"
        : "=r"(out[kThreads])
        : "r"(shared(&barrier))
        : "memory");
  }
  __syncthreads();

  asm volatile(
      "{ .reg .pred skip, done; setp.eq.u32 skip, %3, 5; cp.async.ca.shared.global [%0], [%1], 4, skip;"
      "cp.async.mbarrier.arrive.noinc.shared.b64 [%2];"
      "wait: mbarrier.test_wait.parity.shared.b64 done, [%2], 0; @!done bra wait; }" ::"r"(shared(&slots[0][t])),
      "l"(in + t), "r"(shared(&copied)), "r"(t)
      : "memory");
  for (unsigned round = 1; round <= kRounds; ++round) {
    slots[round][t] = slots[round - 1][(t + 35) % kThreads] + 1;
    asm volatile(
        "{ .reg .b64 state; .reg .pred done; mbarrier.arrive.shared.b64 state, [%0];"
        "wait: mbarrier.test_wait.shared.b64 done, [%0], state; @!done bra wait; }" ::"r"(shared(&barrier))
        : "memory");
  }
  out[t] = slots[kRounds][t];
}

int main() {
  std::vector<uint8_t> bytes(16 * kThreads * kRounds);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = i % 251 + 1;
  uint8_t* copy = to_device(std::vector<uint8_t>(bytes.size(), 0xee));
  pipeline<<<1, kThreads>>>(reinterpret_cast<uint4*>(to_device(bytes)), reinterpret_cast<uint4*>(copy));
  const std::vector<uint8_t> copied = to_host(copy, bytes.size());
  for (size_t i = 0; i < bytes.size(); ++i)
    EXPECT(copied[i] == (i % 16 < i / 16 % kThreads % 17 ? bytes[i] : 0), i, copied[i]);

  std::vector<uint32_t> words(kThreads);
  for (unsigned t = 0; t < kThreads; ++t) words[t] = 100 * (t + 1);
  uint32_t* device = to_device(std::vector<uint32_t>(kThreads + 1));
  phases<<<1, kThreads>>>(to_device(words), device);
  const std::vector<uint32_t> out = to_host(device, kThreads + 1);
  for (unsigned t = 0; t < kThreads; ++t) {
    const unsigned source = (t + 35 * kRounds) % kThreads;
    EXPECT(out[t] == (source == 5 ? 0 : words[source]) + kRounds, t, out[t]);
  }
  EXPECT(out[kThreads] == kThreads + 3, out[kThreads]);
}
