// Every atomic operation, for each of its operand types, loses no update on global or shared memory
// and returns the value it replaced.
#include <algorithm>
#include "expect.h"
using u64 = unsigned long long;

template <class T>
struct Cells {
  T add, low, high, all, any, parity, swapped, displaced, cas;
};
struct State {
  Cells<int> i;
  Cells<unsigned> u;
  Cells<u64> w;
  long long low, high;
  double d;
  float f, f_swapped, f_displaced;
  unsigned inc, dec, sub, ticket_squares;
  unsigned short halves[2];
};

template <class T>
__host__ __device__ T operand(int t) {
  return T((t + 1) * 0x9e3779b97f4a7c15ull);
}

template <class T>
__device__ void increment_by_cas(T* cell) {
  for (T guess = 0, seen; (seen = atomicCAS(cell, guess, T(guess + 1))) != guess;) guess = seen;
}

template <class T>
__device__ void update(Cells<T>& c, int t) {
  atomicAdd(&c.add, operand<T>(t) / 1024);
  atomicMin(&c.low, operand<T>(t)), atomicMax(&c.high, operand<T>(t));
  atomicAnd(&c.all, ~(T(1) << t % 19)), atomicOr(&c.any, T(1) << t % (8 * sizeof(T) - 3));
  atomicXor(&c.parity, operand<T>(t));
  atomicAdd(&c.displaced, atomicExch(&c.swapped, T(t + 1)));
  increment_by_cas(&c.cas);
}

template <bool kShared>
__global__ void contend(State* global) {
  __shared__ State local;
  State& s = kShared ? local : *global;
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (kShared && t == 0) local = *global;
  __syncthreads();
  update(s.i, t), update(s.u, t), update(s.w, t);
  atomicMin(&s.low, (t - 100) * (1ll << 35)), atomicMax(&s.high, (t - 100) * (1ll << 35));
  atomicAdd(&s.d, t + 0x1p-30), atomicAdd(&s.f, 0.25f * t);
  atomicAdd(&s.f_displaced, atomicExch(&s.f_swapped, t + 1.0f));
  atomicInc(&s.inc, 6), atomicDec(&s.dec, 6);
  unsigned ticket = 0u - atomicSub(&s.sub, 1u);
  atomicAdd(&s.ticket_squares, ticket * ticket);
  increment_by_cas(&s.halves[t % 3 == 0]);
  __syncthreads();
  if (kShared && t == 0) *global = local;
}

template <class T>
void check(const Cells<T>& c, int n) {
  T add = 0, low = T(1) << 30, high = 0, any = 0, parity = 0;
  if (sizeof(T) == 8) low = ~T(0);
  for (int t = 0; t < n; ++t) {
    T x = operand<T>(t);
    add += x / 1024, parity ^= x, any |= T(1) << t % (8 * sizeof(T) - 3);
    low = std::min(low, x), high = std::max(high, x);
  }
  EXPECT(c.add == add && c.low == low && c.high == high, c.add, add, c.low, low, c.high, high);
  EXPECT(c.all == ~T(0x7ffff) && c.any == any && c.parity == parity, c.all, c.any, any, c.parity, parity);
  EXPECT(c.swapped + c.displaced == T(n * (n + 1) / 2) && c.cas == T(n), c.swapped, c.displaced, c.cas);
}

int main() {
  const int n = 240;
  State start{};
  start.i.all = -1, start.u.all = ~0u, start.w.all = start.w.low = ~0ull;
  start.i.low = start.u.low = 1 << 30;
  State* states = to_device(std::vector<State>(2, start));
  contend<false><<<6, n / 6>>>(states);
  contend<true><<<1, n>>>(states + 1);
  for (const State& s : to_host(states, 2)) {
    check(s.i, n), check(s.u, n), check(s.w, n);
    EXPECT(s.low == -100 * (1ll << 35) && s.high == (n - 101) * (1ll << 35), s.low, s.high);
    EXPECT(s.d == n * (n - 1) / 2 + n * 0x1p-30 && s.f == n * (n - 1) / 8.0f, s.d, s.f);
    EXPECT(s.f_swapped + s.f_displaced == n * (n + 1) / 2, s.f_swapped, s.f_displaced);
    EXPECT(s.inc == n % 7 && s.dec == 7 - n % 7 && s.sub == 0u - n, s.inc, s.dec, s.sub);
    EXPECT(s.ticket_squares == (n - 1) * n * (2 * n - 1) / 6, s.ticket_squares);
    EXPECT(s.halves[0] == 2 * n / 3 && s.halves[1] == n / 3, s.halves[0], s.halves[1]);
  }
}
