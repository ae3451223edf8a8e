// The two kernels that apply a function to each element of a job.
#pragma once
#include <utility>

#include "libs/array/kernels/elements.cuh"
#include "libs/common/launch.cuh"

namespace sateen::libs::array::kernels {

inline constexpr int kWarp = 32, kWarps = kBlock / kWarp, kEach = kTile / kWarp;

template <int kSlots>
struct Place {
  uint32_t first;  ///< The coordinate in dimension 0.
  int64_t offsets[kSlots];
};

template <int kSlots>
__device__ __forceinline__ Place<kSlots> locate(const Job& job, uint32_t index) {
  Place<kSlots> place{};
#pragma unroll
  for (int d = 0; d < kMostRank; ++d) {
    const uint32_t rest = job.extents[d].divide(index), at = index - rest * job.extents[d].value;
    if (d == 0) place.first = at;
#pragma unroll
    for (int slot = 0; slot < kSlots; ++slot) place.offsets[slot] += at * job.slots[slot].strides[d];
    if (d + 1 == job.rank) break;
    index = rest;
  }
  return place;
}

template <class T>
__device__ __forceinline__ T load(const Slot& slot, int64_t offset) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &slot.constant, sizeof value);
  if (slot.data) value = reinterpret_cast<const T*>(slot.data)[offset];
  return value;
}

template <class T>
struct Tile {
  T at[kEach];
};

/// `left` is how many of the row's elements lie at the offset and after it.
template <class T>
__device__ __forceinline__ Tile<T> load_tile(const Slot& slot, int64_t offset, uint32_t left) {
  Tile<T> tile{};
  if (slot.strides[0] == 0) {
    const T value = load<T>(slot, offset);
#pragma unroll
    for (T& each : tile.at) each = value;
  } else {
    const T* from = reinterpret_cast<const T*>(slot.data) + offset + threadIdx.x;
#pragma unroll
    for (int k = 0; k < kEach; ++k)
      if (threadIdx.x + k * kWarp < left) tile.at[k] = from[k * kWarp];
  }
  return tile;
}

template <class Function, class Out, class... In>
__global__ void __launch_bounds__(kBlock) map_rows(const __grid_constant__ Job job, Function function) {
  const uint32_t index = blockIdx.x * kWarps + threadIdx.y;
  if (index >= job.count) return;
  const auto place = locate<1 + sizeof...(In)>(job, index);
  const uint32_t left = job.row - place.first * kTile;
  Out* to = reinterpret_cast<Out*>(job.slots[0].data) + place.offsets[0] + threadIdx.x;
  const auto compute = [&](const Tile<In>... tiles) {
#pragma unroll
    for (int k = 0; k < kEach; ++k)
      if (threadIdx.x + k * kWarp < left) to[k * kWarp] = function(tiles.at[k]...);
  };
  [&]<size_t... kIn>(std::index_sequence<kIn...>) {
    compute(load_tile<In>(job.slots[kIn + 1], place.offsets[kIn + 1], left)...);
  }(std::index_sequence_for<In...>{});
}

template <class Function, class Out, class... In>
__global__ void __launch_bounds__(kBlock) map_elements(const __grid_constant__ Job job, Function function) {
  const uint32_t index = blockIdx.x * kBlock + threadIdx.x;
  if (index >= job.count) return;
  const auto place = locate<1 + sizeof...(In)>(job, index);
  [&]<size_t... kIn>(std::index_sequence<kIn...>) {
    reinterpret_cast<Out*>(job.slots[0].data)[place.offsets[0]] =
        function(load<In>(job.slots[kIn + 1], place.offsets[kIn + 1])...);
  }(std::index_sequence_for<In...>{});
}

inline Shape by_elements(const Job& job) { return {dim3(divide_up(job.count, kBlock)), kBlock}; }

template <class Out, class... In, class Function>
void map_by_rows(const Job& job, const Function& function, const Context& context) {
  require(job.row != 0, Status::kInternal);
  launch(map_rows<Function, Out, In...>, {dim3(divide_up(job.count, kWarps)), dim3(kWarp, kWarps)}, context, job,
         function);
}

template <class Out, class... In, class Function>
void map_by_elements(const Job& job, const Function& function, const Context& context) {
  require(job.row == 0, Status::kInternal);
  launch(map_elements<Function, Out, In...>, by_elements(job), context, job, function);
}

template <class Out, class... In, class Function>
void map(const Job& job, const Function& function, const Context& context) {
  if (job.row != 0) return map_by_rows<Out, In...>(job, function, context);
  map_by_elements<Out, In...>(job, function, context);
}

}  // namespace sateen::libs::array::kernels
