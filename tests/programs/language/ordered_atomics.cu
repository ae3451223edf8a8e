// The __nv_atomic_ functions lose no update, and return what they replaced.
#include "expect.h"

struct Cells {
  int sum, counted, bits;
  float greatest;
};

__global__ void update(Cells* cells) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_atomic_add(&cells->sum, t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_or(&cells->bits, 1 << t % 5, __NV_ATOMIC_ACQ_REL);
  __nv_atomic_fetch_max(&cells->greatest, t / 2.0, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
  int seen = __nv_atomic_load_n(&cells->counted, __NV_ATOMIC_ACQUIRE);
  while (!__nv_atomic_compare_exchange_n(&cells->counted, &seen, seen + 1, false, __NV_ATOMIC_RELEASE,
                                         __NV_ATOMIC_RELAXED)) {
  }
}

int main() {
  Cells* cells = to_device(std::vector<Cells>(1));
  update<<<2, 50>>>(cells);
  const Cells got = to_host(cells, 1)[0];
  EXPECT(got.sum == 4950 && got.counted == 100 && got.bits == 31 && got.greatest == 49.5f, got.sum, got.counted,
         got.bits, got.greatest);
}
