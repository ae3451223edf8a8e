// Threads of one warp make progress independently: they can contend for a spin lock, and can wait for
// one another in an order opposite to their lane numbers.
#include "expect.h"

struct Ledger {
  int lock, entries, sum;
};

__device__ void record(Ledger* ledger, int* order, int id) {
  while (atomicCAS(&ledger->lock, 0, 1) != 0) {
  }
  __threadfence();
  volatile Ledger* guarded = ledger;
  int position = guarded->entries;
  order[position] = id;
  guarded->sum = guarded->sum + id;
  guarded->entries = position + 1;
  __threadfence();
  atomicExch(&ledger->lock, 0);
}

__global__ void contend(Ledger* ledger, int* order) { record(ledger, order, blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void pass_baton_downwards(unsigned* out) {
  __shared__ int turn;
  __shared__ volatile unsigned baton;
  int t = threadIdx.x;
  if (t == 0) turn = blockDim.x - 1, baton = 1;
  __syncthreads();
  while (atomicAdd(&turn, 0) != t) {
  }
  __threadfence_block();
  unsigned value = baton * 3 + t;
  out[t] = value;
  baton = value;
  __threadfence_block();
  atomicSub(&turn, 1);
}

int main() {
  const int n = 3 * 40;
  Ledger* ledger = to_device(std::vector<Ledger>(1));
  int* order = to_device(std::vector<int>(n, -1));
  contend<<<3, 40>>>(ledger, order);
  Ledger end = to_host(ledger, 1)[0];
  EXPECT(end.lock == 0 && end.entries == n && end.sum == n * (n - 1) / 2, end.lock, end.entries, end.sum);
  std::vector<int> seen(n);
  for (int id : to_host(order, n)) EXPECT(id >= 0 && id < n && seen[id]++ == 0, id);

  unsigned *out = to_device(std::vector<unsigned>(64)), want = 1;
  pass_baton_downwards<<<1, 64>>>(out);
  auto got = to_host(out, 64);
  for (int t = 63; t >= 0; --t) {
    want = want * 3 + t;
    EXPECT(got[t] == want, t, got[t], want);
  }
}
