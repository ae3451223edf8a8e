// Kernels that move elements as they are, and so depend only on their size.
#include "libs/array/kernels/elementwise.h"
#include "libs/array/kernels/indexing.h"
#include "libs/array/kernels/map.cuh"

namespace sateen::libs::array::kernels {
namespace {

struct Same {
  template <class T>
  __device__ T operator()(T a) const {
    return a;
  }
};

struct Choose {
  template <class T>
  __device__ T operator()(uint8_t condition, T a, T b) const {
    if constexpr (std::is_same_v<T, Bits128>)
      return {condition ? a.low : b.low, condition ? a.high : b.high};
    else
      return condition ? a : b;
  }
};

template <class T>
__global__ void __launch_bounds__(kBlock) transpose_tiles(Transposition shape, const T* from, T* to) {
  __shared__ T tile[kWarp][kWarp + 1];
  const uint32_t across = divide_up(shape.columns, kWarp), down = divide_up(shape.rows, kWarp);
  const int64_t column = int64_t{blockIdx.x % across} * kWarp, row = int64_t{blockIdx.x / across % down} * kWarp;
  const int64_t which = blockIdx.x / across / down;
  from += which * shape.step + row * shape.stride + column + threadIdx.x;
  to += (which * shape.columns + column) * shape.rows + row + threadIdx.x;
  T held[kWarp / kWarps]{};
#pragma unroll
  for (int k = 0; k < kWarp / kWarps; ++k)
    if (const int r = threadIdx.y + k * kWarps; row + r < shape.rows && column + threadIdx.x < shape.columns)
      held[k] = from[r * shape.stride];
#pragma unroll
  for (int k = 0; k < kWarp / kWarps; ++k) tile[threadIdx.y + k * kWarps][threadIdx.x] = held[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < kWarp / kWarps; ++k)
    if (const int c = threadIdx.y + k * kWarps; column + c < shape.columns && row + threadIdx.x < shape.rows)
      to[c * shape.rows] = tile[threadIdx.x][c];
}

__device__ int64_t offset_of(const Axis& axis, int64_t index) {
  if (!axis.strays) return index * axis.stride;
  const int64_t position = index < 0 ? index + axis.extent : index;
  if (position >= 0 && position < axis.extent) return position * axis.stride;
  *axis.strays = index;
  return 0;
}

struct AddOffset {
  Axis axis;

  __device__ int64_t operator()(int64_t offset, int64_t index) const { return offset + offset_of(axis, index); }
};

template <class T, bool kScatters>
__global__ void __launch_bounds__(kBlock) move_indexed(const __grid_constant__ Job job, Axis axis) {
  const uint32_t index = blockIdx.x * kBlock + threadIdx.x;
  if (index >= job.count) return;
  const auto place = locate<3>(job, index);
  const int64_t offset = offset_of(axis, reinterpret_cast<const int64_t*>(job.slots[2].data)[place.offsets[2]]);
  reinterpret_cast<T*>(job.slots[0].data)[place.offsets[0] + (kScatters ? offset : 0)] =
      load<T>(job.slots[1], place.offsets[1] + (kScatters ? 0 : offset));
}

}  // namespace

void copy(Type type, const Job& job, const Context& context) {
  with_bits(type, [&]<class T>(T) { map<T, T>(job, Same{}, context); });
}

void choose(Type type, const Job& job, const Context& context) {
  with_bits(type, [&]<class T>(T) { map<T, uint8_t, T, T>(job, Choose{}, context); });
}

void transpose(Type type, const Transposition& shape, const void* from, void* to, const Context& context) {
  const int64_t tiles = shape.count * divide_up(shape.rows, kWarp) * divide_up(shape.columns, kWarp);
  with_bits(type, [&]<class T>(T) {
    launch(transpose_tiles<T>, {dim3(tiles), dim3(kWarp, kWarps)}, context, shape, static_cast<const T*>(from),
           static_cast<T*>(to));
  });
}

void add_offsets(const Axis& axis, const Job& job, const Context& context) {
  map<int64_t, int64_t, int64_t>(job, AddOffset{axis}, context);
}

void gather(Type type, const Axis& axis, const Job& job, const Context& context) {
  with_bits(type, [&]<class T>(T) { launch(move_indexed<T, false>, by_elements(job), context, job, axis); });
}

void scatter(Type type, const Axis& axis, const Job& job, const Context& context) {
  with_bits(type, [&]<class T>(T) { launch(move_indexed<T, true>, by_elements(job), context, job, axis); });
}

}  // namespace sateen::libs::array::kernels
