// fallback: a barrier among some of a block's warps
// One warp produces without waiting, another consumes, and a third takes no part.
#include "expect.h"

__global__ void hand_over(unsigned* out) {
  __shared__ unsigned slots[32];
  const unsigned t = threadIdx.x;
  if (t < 32) {
    slots[t] = 7 * t;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else if (t >= 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[t - 64] = slots[t - 64];
  }
}

int main() {
  unsigned* device = to_device(std::vector<unsigned>(32));
  hand_over<<<1, 96>>>(device);
  const std::vector<unsigned> out = to_host(device, 32);
  for (unsigned t = 0; t < 32; ++t) EXPECT(out[t] == 7 * t, t, out[t]);
}
