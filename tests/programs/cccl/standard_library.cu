// flags: -gencode arch=compute_90,code=sm_90
// libcu++ in kernels: atomics, barriers, pipelines, semaphores, maths and bit operations.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/bit>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/tuple>

#include "expect.h"

#ifndef __NVCC__
#error "a program still sees __NVCC__ after it has included CCCL"
#endif

constexpr int kThreads = 64, kBlocks = 3;

struct Totals {
  cuda::atomic<unsigned long long, cuda::thread_scope_device> wide{0};
  cuda::std::atomic<short> narrow{0};
  cuda::binary_semaphore<cuda::thread_scope_device> lock{1};
  float real = 0;
  int guarded = 0;
};

__global__ void count(Totals* totals) {
  totals->wide.fetch_add(1ULL << 32, cuda::memory_order_acq_rel);
  ++totals->narrow;
  cuda::atomic_ref<float, cuda::thread_scope_device>(totals->real).fetch_add(0.5F, cuda::memory_order_relaxed);
  if (threadIdx.x % 16 == 0) {
    totals->lock.acquire();
    ++totals->guarded;
    totals->lock.release();
  }
}

__global__ void copy_and_reverse(const int* in, int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
  __shared__ int first[kThreads], second[kThreads];
  auto& barrier = *reinterpret_cast<Barrier*>(storage);
  const unsigned t = threadIdx.x;
  if (t == 0) init(&barrier, kThreads);
  __syncthreads();
  cuda::memcpy_async(first + t, in + t, cuda::aligned_size_t<4>(sizeof(int)), barrier);
  barrier.arrive_and_wait();

  auto pipeline = cuda::make_pipeline();
  pipeline.producer_acquire();
  cuda::memcpy_async(second + t, in + kThreads + t, sizeof(int), pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  out[t] = first[kThreads - 1 - t] + second[t];
  pipeline.consumer_release();
}

template <class Function>
__global__ void evaluate(Function function, double x, double* out) {
  const cuda::std::array<double, 6> values = function(x);
  for (size_t i = 0; i < values.size(); ++i) out[i] = values[i];
}

struct Mathematics {
  __host__ __device__ cuda::std::array<double, 6> operator()(double x) const {
    namespace std = cuda::std;
    const auto [root, bits] = std::make_tuple(std::sqrt(std::complex<double>(-x, 1)), static_cast<unsigned>(x * 1000));
    return {root.imag() + std::abs(std::exp(root)),
            std::log(x) + std::sin(static_cast<float>(x)) + std::pow(x, 1.5) + std::hypot(x, 2.0),
            std::tgamma(x) + std::atan2(x, 2.0) + std::tanh(x) + std::cbrt(x) + std::ldexp(x, 3),
            std::floor(x) + std::fmax(x, 3.0) + std::isnan(x) + std::isinf(x / 0.0) + std::lround(x),
            static_cast<double>(std::popcount(bits) + std::countl_zero(bits) + std::rotl(bits, 7)),
            static_cast<double>(cuda::bitfield_extract(bits, 3, 5) + cuda::bit_reverse(bits))};
  }
};

int main() {
  Totals* totals = nullptr;
  CUDA_OK(cudaMallocManaged(&totals, sizeof(Totals)));
  new (totals) Totals;
  count<<<kBlocks, kThreads>>>(totals);
  CUDA_OK(cudaDeviceSynchronize());
  const int all = kBlocks * kThreads;
  EXPECT(totals->wide == static_cast<unsigned long long>(all) << 32 && totals->narrow == all, totals->narrow.load());
  EXPECT(totals->real == all * 0.5F && totals->guarded == all / 16, totals->real, totals->guarded);

  std::vector<int> in(2 * kThreads);
  for (int i = 0; i < 2 * kThreads; ++i) in[i] = i * i;
  int* device = to_device(std::vector<int>(kThreads));
  copy_and_reverse<<<1, kThreads>>>(to_device(in), device);
  const std::vector<int> out = to_host(device, kThreads);
  for (int t = 0; t < kThreads; ++t) EXPECT(out[t] == in[kThreads - 1 - t] + in[kThreads + t], t, out[t]);

  double* values = to_device(std::vector<double>(6));
  evaluate<<<1, 1>>>(Mathematics{}, 2.75, values);
  const std::vector<double> got = to_host(values, 6);
  const auto expected = Mathematics{}(2.75);
  for (int i = 0; i < 6; ++i) EXPECT(fabs(got[i] - expected[i]) < 1e-6, i, got[i], expected[i]);
}
