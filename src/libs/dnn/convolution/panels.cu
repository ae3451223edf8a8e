// The implicit product on the CPU, where a warp is a vector. The other matrix is packed into panels, whose columns are
// the lanes. The image is read a scalar at a time through a table of the terms' offsets, and the sums fill the vector
// registers.
#include "libs/dnn/convolution/tile.cuh"

namespace sateen::libs::dnn::convolution {
namespace {

constexpr int kWarps = 32;
/// A block's warps take turns with this much of a panel, which stays in the cache.
constexpr int kStretch = 256;

/// A panel has `width` columns of all the terms. Blocks go through the panels of each group, and then through terms.
__global__ void __launch_bounds__(32 * kWarps)
    pack_kernel(const __grid_constant__ Job job, const Tiling tiling, int width, float* panels, int* offsets) {
  constexpr int kEach = kStretch / kWarps;
  unsigned index = blockIdx.x;
  const int panel = tiling.across.take_from(index), group = tiling.groups.take_from(index);
  const int first = index * kStretch + threadIdx.y * kEach, end = first + min(job.terms.count - first, kEach);
  panels += (int64_t{group} * tiling.across.value + panel) * job.terms.count * width;
#pragma unroll 1
  for (int term = first; term < end; ++term) {
    const int3 coordinates = job.terms[term];
    if (panel == 0 && group == 0 && threadIdx.x == 0) offsets[term] = job.spot_of_term(coordinates).offset;
    const int line = dot(coordinates, job.other.strides) + group * job.other.group_stride;
#pragma unroll 1
    for (int part = 0; part < width; part += 32) {
      const int column = panel * width + part + threadIdx.x;
      panels[int64_t{term} * width + part + threadIdx.x] =
          column < job.columns ? load<float>(job.other.elements, line + column * job.other.column_stride) : 0;
    }
  }
}

template <int kRows, int kVectors>
__global__ void __launch_bounds__(32 * kWarps)
    panel_kernel(const __grid_constant__ Job job, const Tiling tiling, const float* panels, const int* offsets) {
  constexpr int kWidth = 32 * kVectors;
  const Place place(job, tiling, kWarps * kRows, kWidth);
  const int lane = threadIdx.x, top = place.row + threadIdx.y * kRows, rows = job.rows.count - top;
  panels += (int64_t{place.group} * tiling.across.value * kWidth + place.column) * job.terms.count;
  const float* const image = &element<float>(job.image.elements, place.group * job.image.group_stride);
  const float* starts[kRows];
  SATEEN_UNROLLED(i, kRows) starts[i] = image + job.spot_of_row(job.rows[top + min(i, rows - 1)]).offset;

  float sums[kRows][kVectors] = {};
  for (int64_t first = place.first; first < place.end; first += kStretch) {
    const int64_t end = rows > 0 ? min(first + kStretch, int64_t{place.end}) : first;
#pragma unroll(kRows == 2 ? 4 : 1)
    for (int64_t term = first; term < end; ++term) {
      const int offset = offsets[term];
      SATEEN_UNROLLED(i, kRows) SATEEN_UNROLLED(j, kVectors) {
        sums[i][j] += starts[i][offset] * panels[term * kWidth + 32 * j + lane];
      }
    }
    __syncthreads();
  }

  __shared__ float patches[kWarps][kRows][kWidth];
  auto& patch = patches[threadIdx.y];
  SATEEN_UNROLLED(i, kRows) SATEEN_UNROLLED(j, kVectors) patch[i][32 * j + lane] = sums[i][j];
#pragma unroll 1
  for (int i = 0; i < min(rows, kRows); ++i) {
    const int offset = place.output_offset(job, top + i);
    SATEEN_UNROLLED(j, kVectors) {
      const int column = place.column + 32 * j + lane;
      if (column < job.columns) put_sums(job, offset, place.group, column, Values<float, 1>{patch[i][32 * j + lane]});
    }
  }
}

template <int kRows, int kVectors>
Method with_panels() {
  static constexpr Tile kTile{kWarps * kRows, 32 * kVectors, kStretch};
  return {kTile, 1, [](const Job& job, const Context& context) {
            const Tiling tiling(job, kTile);
            const int64_t count = int64_t{job.groups} * tiling.across.value;
            const Buffer<float> panels(count * kTile.columns * job.terms.count, context);
            const Buffer<int> offsets(job.terms.count, context);
            launch(pack_kernel, {unsigned(count * divide_up(job.terms.count, kStretch)), {32, kWarps}}, context, job,
                   tiling, kTile.columns, panels.data(), offsets.data());
            launch(panel_kernel<kRows, kVectors>, {tiling.count, {32, kWarps}}, context, job, tiling, panels.data(),
                   offsets.data());
          }};
}

}  // namespace

Method panel_method(int columns, bool has_wide_registers) {
  // A third row's sums would leave sixteen registers one short, and so go through memory at each term.
  if (!has_wide_registers) return with_panels<2, 1>();
  return divide_up(columns, 32) % 2 == 0 || columns > 256 ? with_panels<6, 2>() : with_panels<8, 1>();
}

}  // namespace sateen::libs::dnn::convolution
