// How threads are spread over the parts of lines.
#pragma once
#include "libs/array/kernels/lines.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {

struct Part {
  int64_t line, result;
  int64_t number;  ///< Among the line's parts.
  int64_t first;   ///< In the line.
  int64_t offset, stride;
  int length;
};

/// `group` counts the parts of the outer lines.
__device__ __forceinline__ Part part_of(const Lines& lines, int64_t group, int64_t i, int64_t stride,
                                        int64_t inner_stride) {
  int64_t outer = group, number = 0;
  if (lines.parts > 1) outer = static_cast<uint64_t>(group) / lines.parts, number = group - outer * lines.parts;
  const int64_t first = number * lines.part_length;
  return {outer * lines.inner + i,
          group * lines.inner + i,
          number,
          first,
          outer * lines.outer_stride + first * stride + i * inner_stride,
          stride,
          static_cast<int>(min(lines.part_length, lines.length - first))};
}

__device__ __forceinline__ Part part_at(const Lines& lines, int64_t index, int64_t stride) {
  const int64_t group = lines.inner > 1 ? static_cast<uint64_t>(index) / lines.inner : index;
  return part_of(lines, group, index - group * lines.inner, stride, lines.inner_stride);
}

template <class Work>
__global__ void __launch_bounds__(kBlock) along_rows(Lines lines, Work work) {
  const int64_t index = int64_t{blockIdx.x} * kWarps + threadIdx.y;
  if (index < lines.outer * lines.parts * lines.inner) work.by_warp(part_at(lines, index, 1));
}

/// A warp's lines lie side by side.
template <class Work>
__global__ void __launch_bounds__(kBlock) along_columns(Lines lines, Work work) {
  const uint64_t index = uint64_t{blockIdx.x} * kWarps + threadIdx.y, across = divide_up(lines.inner, kWarp);
  const int64_t group = index / across, i = (index - group * across) * kWarp + threadIdx.x;
  if (group < lines.outer * lines.parts && i < lines.inner) work.by_thread(part_of(lines, group, i, lines.stride, 1));
}

template <class Work>
__global__ void __launch_bounds__(kBlock) along_any(Lines lines, Work work) {
  const int64_t index = int64_t{blockIdx.x} * kBlock + threadIdx.x;
  if (index < lines.outer * lines.parts * lines.inner) work.by_thread(part_at(lines, index, lines.stride));
}

template <class Work>
void along(const Lines& lines, const Work& work, const Context& context) {
  const int64_t groups = lines.outer * lines.parts;
  const auto warps = [](int64_t count) { return Shape{dim3(divide_up(count, kWarps)), dim3(kWarp, kWarps)}; };
  if (lines.are_rows()) return launch(along_rows<Work>, warps(groups * lines.inner), context, lines, work);
  if (lines.inner_stride == 1 && lines.inner >= kWarp)
    return launch(along_columns<Work>, warps(groups * divide_up(lines.inner, kWarp)), context, lines, work);
  launch(along_any<Work>, {dim3(divide_up(groups * lines.inner, kBlock)), kBlock}, context, lines, work);
}

/// Moves each 32-bit word of a value between lanes.
template <class T, class Move>
__device__ __forceinline__ T shuffled(T value, const Move& move) {
  struct Words {
    unsigned at[sizeof(T) / 4];
  };
  auto words = __builtin_bit_cast(Words, value);
#pragma unroll
  for (unsigned& word : words.at) word = move(word);
  return __builtin_bit_cast(T, words);
}

/// The work of a reduction. A Reducer fetches an Item, lifts it to a Total, combines those, and stores the last.
template <class Reducer>
struct Fold {
  using Total = Reducer::Total;
  using Item = Reducer::Item;
  /// A thread asks for this many items before it waits for the first.
  static constexpr int kBatch = sizeof(Item) > 8 ? 4 : 8;

  Reducer reducer;

  template <int kLanes>
  __device__ __forceinline__ Total fold(const Part& part, int lane) const {
    Total total = reducer.identity();
    const auto take = [&](int first, auto is_whole) {
      Item items[kBatch]{};
      const int64_t offset = part.offset + (int64_t{first} + lane) * part.stride;
      const auto is_there = [&](int k) { return is_whole || first + k * kLanes + lane < part.length; };
#pragma unroll
      for (int k = 0; k < kBatch; ++k)
        if (is_there(k)) items[k] = reducer.fetch(offset + k * kLanes * part.stride);
      Total batch = reducer.identity();
#pragma unroll
      for (int k = 0; k < kBatch; ++k)
        if (is_there(k)) batch = reducer.combine(batch, reducer.lift(items[k], part, first + k * kLanes + lane));
      total = reducer.combine(total, batch);
    };
    int first = 0;
#pragma unroll 1
    for (; first + kBatch * kLanes <= part.length; first += kBatch * kLanes) take(first, std::true_type{});
    if (first < part.length) take(first, std::false_type{});
    return total;
  }

  __device__ void by_warp(const Part& part) const {
    Total total = fold<kWarp>(part, threadIdx.x);
#pragma unroll
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
      total =
          reducer.combine(total, shuffled(total, [=](unsigned word) { return __shfl_xor_sync(~0U, word, distance); }));
    if (threadIdx.x == 0) reducer.store(total, part);
  }

  __device__ void by_thread(const Part& part) const { reducer.store(fold<1>(part, 0), part); }
};

template <class T, bool kMultiplies>
struct Accumulation {
  using Total = T;
  __device__ static T identity() { return T(kMultiplies); }
  __device__ static T combine(T a, T b) { return kMultiplies ? a * b : a + b; }
};

/// Calls `use` with a value of a type that sums and products are kept in.
template <class Use>
void with_total(Type type, const Use& use) {
  if (is_complex(type)) return with_complex(type, use);
  if (is_floating(type)) return with_float(type, use);
  with_size<uint64_t>(size_of(type), use);
}

}  // namespace sateen::libs::array::kernels
