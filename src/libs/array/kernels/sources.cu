#include <curand_kernel.h>

#include "libs/array/kernels/map.cuh"
#include "libs/array/kernels/sources.h"

namespace sateen::libs::array::kernels {
namespace {

template <class T, int kSize>
struct Values {
  T at[kSize];
};

/// A thread's values lie a warp apart. A source is told the thread's number, and the index of its first value.
template <class T, class Source>
__global__ void __launch_bounds__(kBlock) generate(T* out, int64_t count, Source source) {
  const int64_t warp = int64_t{blockIdx.x} * kWarps + threadIdx.y, first = warp * kWarp * Source::kSize + threadIdx.x;
  const Values<T, Source::kSize> values = source(warp * kWarp + threadIdx.x, first);
#pragma unroll
  for (int k = 0; k < Source::kSize; ++k)
    if (first + k * kWarp < count) out[first + k * kWarp] = values.at[k];
}

template <class T, class Source>
void fill(const Target& target, const Source& source, const Context& context) {
  launch(generate<T, Source>, {dim3(divide_up(target.count, kBlock * Source::kSize)), dim3(kWarp, kWarps)}, context,
         static_cast<T*>(target.data), target.count, source);
}

template <class T, class Exact>
struct Progression {
  static constexpr int kSize = kEach;
  Exact start, step;

  __device__ Values<T, kSize> operator()(int64_t, int64_t first) const {
    Values<T, kSize> values;
#pragma unroll
    for (int k = 0; k < kSize; ++k) {
      const auto steps = static_cast<Exact>(first + k * kWarp);
      // Rounded twice, as NumPy does it.
      if constexpr (std::is_integral_v<T>)
        values.at[k] = start + steps * step;
      else
        values.at[k] = __dadd_rn(start, __dmul_rn(steps, step));
    }
    return values;
  }
};

__device__ uint4 words_at(Counter counter, int64_t thread) {
  const uint64_t position = counter.position + thread;
  return curand_Philox4x32_10(make_uint4(position, position >> 32, 0, 0), make_uint2(counter.seed, counter.seed >> 32));
}

__device__ uint64_t joined(unsigned high, unsigned low) { return uint64_t{high} << 32 | low; }

template <class R>
struct Uniform {
  static constexpr int kSize = sizeof(uint4) / sizeof(R);
  Counter counter;
  R low, width;

  __device__ Values<R, kSize> operator()(int64_t thread, int64_t) const {
    const uint4 words = words_at(counter, thread);
    if constexpr (kSize == 4) {
      const auto of = [&](unsigned word) { return std::fma(static_cast<int>(word >> 8) * 0x1p-24F, width, low); };
      return {of(words.x), of(words.y), of(words.z), of(words.w)};
    } else {
      const auto of = [&](uint64_t word) { return std::fma(static_cast<int64_t>(word >> 11) * 0x1p-53, width, low); };
      return {of(joined(words.x, words.y)), of(joined(words.z, words.w))};
    }
  }
};

/// Box and Muller's method.
template <class R>
struct Normal {
  static constexpr int kSize = Uniform<R>::kSize;
  Counter counter;
  R mean, deviation;

  __device__ Values<R, kSize> operator()(int64_t thread, int64_t first) const {
    Values<R, kSize> values = Uniform<R>{counter, 0, 1}(thread, first);
#pragma unroll
    for (int k = 0; k < kSize; k += 2) {
      const R radius = deviation * std::sqrt(-2 * std::log(1 - values.at[k]));
      R sine, cosine;
      if constexpr (kSize == 4)
        sincospif(2 * values.at[k + 1], &sine, &cosine);
      else
        sincospi(2 * values.at[k + 1], &sine, &cosine);
      values.at[k] = mean + radius * cosine, values.at[k + 1] = mean + radius * sine;
    }
    return values;
  }
};

/// Scales a fraction of 128 bits, so the bias is below 2^-64 and nothing need be rejected.
struct Integers {
  static constexpr int kSize = 1;
  Counter counter;
  uint64_t low, range;

  __device__ Values<uint64_t, kSize> operator()(int64_t thread, int64_t) const {
    const uint4 words = words_at(counter, thread);
    const uint64_t top = joined(words.x, words.y);
    if (range == 0) return {top};
    const uint64_t middle = top * range, carries = middle + __umul64hi(joined(words.z, words.w), range) < middle;
    return {low + __umul64hi(top, range) + carries};
  }
};

}  // namespace

void count_from(const Target& target, int64_t start, int64_t step, const Context& context) {
  with_size<uint32_t, uint64_t>(size_of(target.type),
                                [&]<class U>(U) { fill<U>(target, Progression<U, U>{U(start), U(step)}, context); });
}

void step_from(const Target& target, double start, double step, const Context& context) {
  with_float(target.type, [&]<class R>(R) { fill<R>(target, Progression<R, double>{start, step}, context); });
}

void uniform(const Target& target, Counter counter, double low, double width, const Context& context) {
  with_float(target.type, [&]<class R>(R) { fill<R>(target, Uniform<R>{counter, R(low), R(width)}, context); });
}

void normal(const Target& target, Counter counter, double mean, double deviation, const Context& context) {
  with_float(target.type, [&]<class R>(R) { fill<R>(target, Normal<R>{counter, R(mean), R(deviation)}, context); });
}

void integers(const Target& target, Counter counter, uint64_t low, uint64_t range, const Context& context) {
  fill<uint64_t>(target, Integers{counter, low, range}, context);
}

}  // namespace sateen::libs::array::kernels
