// flags: --extended-lambda
// Padded and over-aligned structs, templates and lambdas reach kernels by value, each thread owns its
// copy, and two lambdas of the same shape in one scope remain different functions.
#include "expect.h"

constexpr int kThreads = 48;
struct Empty {};
struct alignas(16) Packet {
  char tag;
  double scale;
  short table[300];
  float3 point;
  double* out;
};

__global__ void unpack(char c, Packet p, Empty, bool negate, long long big) {
  int t = threadIdx.x;
  p.table[t % 4] += t;  // Must not be seen by other threads.
  __syncthreads();
  double sum = c + p.tag + p.scale * p.table[t % 4] + p.table[299 - t] + p.point.z + big;
  p.out[t] = negate ? -sum : sum;
}

template <class F>
__global__ void apply(double* out, F f) {
  out[threadIdx.x] = f(int(threadIdx.x));
}

template <int kFactor, class... T>
__global__ void scaled_sum(double* out, T... terms) {
  out[threadIdx.x] = kFactor * (double(threadIdx.x) + ... + terms);
}

template <class F>
void check(const double* out, F want) {
  auto got = to_host(out, kThreads);
  for (int t = 0; t < kThreads; ++t) EXPECT(got[t] == want(t), t, got[t], want(t));
}

int main() {
  double* out = to_device(std::vector<double>(kThreads));
  Packet p{5, 0.5, {}, {1, 2, 3}, out};
  for (int i = 0; i < 300; ++i) p.table[i] = 2 * i;
  unpack<<<1, kThreads>>>(9, p, {}, true, 1ll << 40);
  p.scale = 99;  // The launch has already taken its copy.
  check(out, [](int t) { return -(17 + 0.5 * (2 * (t % 4) + t) + 2 * (299 - t) + 0x1p40); });

  int k = 6;
  auto plus = [k] __device__(int t) { return t + k; };
  auto times = [k] __device__(int t) { return t * k; };
  for (int repeat = 0; repeat < 2; ++repeat) {
    apply<<<1, kThreads>>>(out, plus);
    check(out, [](int t) { return t + 6; });
    apply<<<1, kThreads>>>(out, times);
    check(out, [](int t) { return t * 6; });
  }
  auto both = [p] __host__ __device__(int t) { return p.scale * p.table[t]; };
  apply<<<1, kThreads>>>(out, both);
  check(out, both);

  scaled_sum<2><<<1, kThreads>>>(out, char(1), 0.25f, short(-7), 0.125);
  check(out, [](int t) { return 2 * (t - 5.625); });
  scaled_sum<-3><<<1, kThreads>>>(out);
  check(out, [](int t) { return -3 * t; });
}
