// Warp matrix fragments load, multiply and store with mixed layouts and padded leading dimensions,
// for half, bfloat16 and 8-bit inputs. The inputs are small integers, so every result is exact.
#include <cuda_bf16.h>
#include <mma.h>
#include "expect.h"
namespace wmma = nvcuda::wmma;

constexpr int kM = 32, kN = 48, kK = 64, kLdIn = 160, kLdOut = 56;

// C = 2 (C + A B), one 16 x 16 tile for each warp. A and C are row-major, B is column-major.
template <class In, class Out>
__global__ void product(const In* a, const In* b, Out* c) {
  int row = 16 * threadIdx.y, column = 16 * blockIdx.x;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, In, wmma::row_major> a_tile;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, In, wmma::col_major> b_tile;
  wmma::fragment<wmma::accumulator, 16, 16, 16, Out> sum, old;
  wmma::fill_fragment(sum, Out(0));
  for (int k = 0; k < kK; k += 16) {
    // Each 16-wide slice starts 32 elements after the last, which keeps 8-bit loads aligned.
    wmma::load_matrix_sync(a_tile, a + row * kLdIn + 2 * k, kLdIn);
    wmma::load_matrix_sync(b_tile, b + column * kLdIn + 2 * k, kLdIn);
    wmma::mma_sync(sum, a_tile, b_tile, sum);
  }
  Out* tile = c + row * kLdOut + column;
  wmma::load_matrix_sync(old, tile, kLdOut, wmma::mem_row_major);
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] = 2 * (sum.x[i] + old.x[i]);
  wmma::store_matrix_sync(tile, sum, kLdOut, wmma::mem_row_major);
}

int a_at(int i, int k) { return (i * 5 + k * k) % 11 - 5; }
int b_at(int k, int j) { return (k * 3 + j * 7 + j * k) % 13 - 6; }

template <class In, class Out>
void check(int variant) {
  std::vector<In> a(kM * kLdIn, In(99.0f)), b(kN * kLdIn, In(99.0f));
  for (int k = 0; k < kK; ++k) {
    int place = k / 16 * 32 + k % 16;
    for (int i = 0; i < kM; ++i) a[i * kLdIn + place] = In(float(a_at(i, k)));
    for (int j = 0; j < kN; ++j) b[j * kLdIn + place] = In(float(b_at(k, j)));
  }
  std::vector<Out> c(kM * kLdOut);
  for (size_t i = 0; i < c.size(); ++i) c[i] = Out(i);
  Out* d_c = to_device(c);
  product<<<kN / 16, dim3(32, kM / 16)>>>(to_device(a), to_device(b), d_c);
  auto got = to_host(d_c, c.size());
  for (int i = 0; i < kM; ++i)
    for (int j = 0; j < kLdOut; ++j) {
      Out want = c[i * kLdOut + j];
      if (j < kN) {
        for (int k = 0; k < kK; ++k) want += a_at(i, k) * b_at(k, j);
        want *= 2;
      }
      EXPECT(got[i * kLdOut + j] == want, variant, i, j, got[i * kLdOut + j], want);
    }
}

int main() {
  check<__half, float>(0);
  check<__nv_bfloat16, float>(1);
  check<signed char, int>(2);
}
