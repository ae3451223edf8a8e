// Running sums and products.
#include "libs/array/kernels/lines.cuh"

namespace sateen::libs::array::kernels {
namespace {

template <class T, bool kMultiplies>
struct Scan : Accumulation<T, kMultiplies> {
  using Accumulation<T, kMultiplies>::identity, Accumulation<T, kMultiplies>::combine;
  const T *values, *carried;
  T* results;
  int64_t inner;

  template <int kLanes>
  __device__ __forceinline__ void run(const Part& part, int lane) const {
    T total = part.number == 0 ? identity() : carried[part.result - inner];
#pragma unroll 1
    for (int first = 0; first < part.length; first += kEach * kLanes) {
      const int64_t offset = part.offset + (int64_t{first} + lane) * part.stride, step = kLanes * part.stride;
      const auto is_there = [&](int k) { return first + k * kLanes + lane < part.length; };
      T items[kEach];
#pragma unroll
      for (int k = 0; k < kEach; ++k) items[k] = is_there(k) ? values[offset + k * step] : identity();
#pragma unroll
      for (int k = 0; k < kEach; ++k) {
        T item = items[k];
#pragma unroll
        for (int distance = 1; distance < kLanes; distance *= 2) {
          const T before = shuffled(item, [=](unsigned word) { return __shfl_up_sync(~0U, word, distance); });
          if (lane >= distance) item = combine(before, item);
        }
        total = combine(total, item);
        if (is_there(k)) results[offset + k * step] = total;
        if (kLanes > 1) total = shuffled(total, [](unsigned word) { return __shfl_sync(~0U, word, kLanes - 1); });
      }
    }
  }

  __device__ void by_warp(const Part& part) const { run<kWarp>(part, threadIdx.x); }
  __device__ void by_thread(const Part& part) const { run<1>(part, 0); }
};

}  // namespace

void scan(Reduction reduction, Type type, const Lines& lines, const void* values, const void* carried, void* results,
          const Context& context) {
  with_total(type, [&]<class T>(T) {
    const auto run = [&]<bool kMultiplies>(std::bool_constant<kMultiplies>) {
      along(
          lines,
          Scan<T, kMultiplies>{
              {}, static_cast<const T*>(values), static_cast<const T*>(carried), static_cast<T*>(results), lines.inner},
          context);
    };
    reduction == Reduction::kProduct ? run(std::true_type{}) : run(std::false_type{});
  });
}

}  // namespace sateen::libs::array::kernels
