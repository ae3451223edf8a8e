// Lanes that have parted still meet where CUDA says they do, and keep their own values on the way.
#include "expect.h"

constexpr int kThreads = 64;
constexpr unsigned kAll = 0xffffffff;

__global__ void shuffle_across_branches(int* out, const int* odd) {
  const int t = threadIdx.x;
  if (odd[t]) {
    out[t] = __shfl_xor_sync(kAll, 100 + t, 1);
    out[kThreads + t] = 1;
  } else {
    out[kThreads + t] = 2;
    out[t] = 3 * __shfl_xor_sync(kAll, 200 + t, 1);
  }
}

__global__ void vote_after_lock(int* out, int* lock) {
  if (threadIdx.x % 5 == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    atomicExch(lock, 0);
  }
  out[threadIdx.x] = __ballot_sync(kAll, threadIdx.x % 32 < 2);
}

// Some lanes leave by one edge in the first trip, and the rest by another later.
__global__ void leave_by_two_edges(int* out, int trips, int skip) {
  int trip = 0;
  if (skip) goto middle;
top:
  if (threadIdx.x >= 40) {
    out[threadIdx.x] = -1;
    return;
  }
middle:
  if (++trip < trips) goto top;
  __syncthreads();
  out[threadIdx.x] = 1;
}

// `round` is uniform, though lanes carry it through a lock at different times.
__global__ void count_under_lock(int* out, int rounds) {
  __shared__ int lock;
  __shared__ volatile int total;
  if (threadIdx.x == 0) lock = 0, total = 0;
  __syncthreads();
  for (int round = 1; round <= rounds; ++round) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    total = total + round;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  out[threadIdx.x] = total;
}

__global__ void sum_in_lock_step(int* out) {
  __shared__ volatile int partial[kThreads];
  partial[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x < 32)
    for (int step = 32; step > 0; step /= 2) partial[threadIdx.x] = partial[threadIdx.x] + partial[threadIdx.x + step];
  __syncthreads();
  out[threadIdx.x] = partial[0];
}

template <class Want>
void check(const int* out, int which, Want want) {
  const auto got = to_host(out, kThreads);
  for (int t = 0; t < kThreads; ++t) EXPECT(got[t] == want(t), which, t, got[t], want(t));
}

// Each side of the branch waits for the other, and must remember its own answer to the condition.
__global__ void test_again_after_waiting(int* out, const int* odd) {
  const bool is_odd = odd[threadIdx.x] != 0;
  int got = 0;
  if (is_odd)
    got = __shfl_xor_sync(0xffffffff, 10, 1);
  else
    got = 3 * __shfl_xor_sync(0xffffffff, odd[threadIdx.x] + 7, 1);
  if (is_odd && (threadIdx.x & 2) != 0) return void(out[threadIdx.x] = -1);
  out[threadIdx.x] = got;
}

// The two sides have the same instructions, which the optimiser must not make one.
__global__ void ask_on_both_sides(int* out) {
  unsigned lanes;
  if (threadIdx.x % 2 == 0)
    lanes = __activemask();
  else
    lanes = __activemask();
  out[threadIdx.x] = lanes;
}

int main() {
  std::vector<int> odd(kThreads);
  for (int t = 0; t < kThreads; ++t) odd[t] = t % 2;
  int* out = to_device(std::vector<int>(2 * kThreads));
  shuffle_across_branches<<<1, kThreads>>>(out, to_device(odd));
  check(out, 1, [](int t) { return t % 2 ? 200 + t - 1 : 3 * (100 + t + 1); });
  test_again_after_waiting<<<1, kThreads>>>(out, to_device(odd));
  check(out, 6, [](int t) { return t % 4 == 3 ? -1 : t % 2 ? 7 : 30; });
  vote_after_lock<<<1, kThreads>>>(out, to_device(std::vector<int>{0}));
  check(out, 2, [](int) { return 3; });
  leave_by_two_edges<<<1, kThreads>>>(out, 2, 1);
  check(out, 3, [](int t) { return t < 40 ? 1 : -1; });
  count_under_lock<<<1, kThreads>>>(out, 4);
  check(out, 4, [](int) { return kThreads * 10; });
  ask_on_both_sides<<<1, kThreads>>>(out);
  check(out, 7, [](int t) { return static_cast<int>(t % 2 ? 0xaaaaaaaa : 0x55555555); });
  sum_in_lock_step<<<1, kThreads>>>(out);
  check(out, 5, [](int) { return kThreads * (kThreads - 1) / 2; });
}
