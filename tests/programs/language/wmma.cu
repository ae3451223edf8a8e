// Warp matrix products of every shape, type and layout. The inputs are small integers, so each result is exact.
#include <cuda_bf16.h>
#include <mma.h>

#include <type_traits>

#include "expect.h"

namespace wmma = nvcuda::wmma;
using Row = wmma::row_major;
using Column = wmma::col_major;
constexpr int kStride = 64;

template <int kM, int kN, int kK, class In, class ALayout, class BLayout, class C, class D, class Stored>
__global__ void product(const Stored* a, const Stored* b, const C* c, D* d, wmma::layout_t layout) {
  wmma::fragment<wmma::matrix_a, kM, kN, kK, In, ALayout> left;
  wmma::fragment<wmma::matrix_b, kM, kN, kK, In, BLayout> right;
  wmma::fragment<wmma::accumulator, kM, kN, kK, C> start;
  wmma::fragment<wmma::accumulator, kM, kN, kK, D> sums;
  wmma::load_matrix_sync(left, a, kStride);
  wmma::load_matrix_sync(right, b, kStride);
  wmma::load_matrix_sync(start, c, kStride, wmma::mem_row_major);
  wmma::mma_sync(sums, left, right, start);
  wmma::store_matrix_sync(d, sums, kStride, layout);
}

int entry(int matrix, int row, int column) { return (matrix * 5 + row * row * 3 + column * 7 + row * column) % 9 - 4; }

/// kPacked elements share a stored value.
template <class T, int kPacked = 1>
T* stored(int matrix, bool row_major, int offset = 0) {
  std::vector<T> values(kStride * kStride / kPacked);
  for (int i = 0; i < kStride * kStride; ++i) {
    const int value =
        offset + (row_major ? entry(matrix, i / kStride, i % kStride) : entry(matrix, i % kStride, i / kStride));
    if constexpr (kPacked == 1)
      values[i] = T(float(value));
    else
      values[i / kPacked] |= (value & 15u) << i % kPacked * 4;
  }
  return to_device(values);
}

template <int kM, int kN, int kK, class In, class ALayout, class BLayout, class C, class D = C, class Stored = In,
          int kPacked = 1>
void check() {
  const int offset = std::is_same_v<Stored, unsigned char> ? 200 : 0;
  const Stored* a = stored<Stored, kPacked>(0, std::is_same_v<ALayout, Row>, offset);
  const Stored* b = stored<Stored, kPacked>(1, std::is_same_v<BLayout, Row>, offset);
  for (const wmma::layout_t layout : {wmma::mem_row_major, wmma::mem_col_major}) {
    D* d = stored<D>(3, true);
    product<kM, kN, kK, In, ALayout, BLayout><<<1, 32>>>(a, b, stored<C>(2, true), d, layout);
    const auto got = to_host(d, kStride * kStride);
    for (int i = 0; i < kStride * kStride; ++i) {
      const int row = layout == wmma::mem_row_major ? i / kStride : i % kStride,
                column = i / kStride + i % kStride - row;
      int want = entry(2, row, column);
      for (int k = 0; k < kK; ++k) want += (entry(0, row, k) + offset) * (entry(1, k, column) + offset);
      if (row >= kM || column >= kN) want = entry(3, i / kStride, i % kStride);
      EXPECT(float(got[i]) == want, kM, kN, kK, sizeof(Stored), row, column, float(got[i]), want);
    }
  }
}

__global__ void bit_product(const unsigned* a, const unsigned* b, int* d, wmma::experimental::bmmaBitOp operation) {
  wmma::fragment<wmma::matrix_a, 8, 8, 128, wmma::experimental::precision::b1, Row> left;
  wmma::fragment<wmma::matrix_b, 8, 8, 128, wmma::experimental::precision::b1, Column> right;
  wmma::fragment<wmma::accumulator, 8, 8, 128, int> sums;
  wmma::load_matrix_sync(left, a, 256);
  wmma::load_matrix_sync(right, b, 128);
  wmma::fill_fragment(sums, 1000);
  wmma::bmma_sync(sums, left, right, sums, operation);
  wmma::store_matrix_sync(d, sums, 8, wmma::mem_row_major);
}

void check_bits(wmma::experimental::bmmaBitOp operation) {
  std::vector<unsigned> a(64), b(32);
  for (unsigned i = 0; i < 64; ++i) a[i] = (i + 1) * 2654435761u, b[i / 2] = a[i] * a[i] ^ a[i] >> 7;
  int* d = to_device(std::vector<int>(64));
  bit_product<<<1, 32>>>(to_device(a), to_device(b), d, operation);
  const auto got = to_host(d, 64);
  for (int i = 0; i < 64; ++i) {
    int want = 1000;
    for (int word = 0; word < 4; ++word) {
      const unsigned x = a[i / 8 * 8 + word], y = b[i % 8 * 4 + word];
      want += __builtin_popcount(operation == wmma::experimental::bmmaBitOpAND ? x & y : x ^ y);
    }
    EXPECT(got[i] == want, i, got[i], want);
  }
}

int main() {
  check_bits(wmma::experimental::bmmaBitOpXOR);
  check_bits(wmma::experimental::bmmaBitOpAND);
  check<16, 16, 16, half, Row, Column, float>();
  check<32, 8, 16, half, Column, Row, half>();
  check<8, 32, 16, half, Row, Row, half, float>();
  check<16, 16, 16, __nv_bfloat16, Column, Column, float>();
  check<16, 16, 8, wmma::precision::tf32, Row, Row, float, float, float>();
  check<8, 8, 4, double, Column, Column, double>();
  check<8, 32, 16, signed char, Column, Column, int>();
  check<16, 16, 16, unsigned char, Row, Row, int>();
  check<8, 8, 32, wmma::experimental::precision::s4, Row, Column, int, int, unsigned, 8>();
}
