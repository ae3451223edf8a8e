// Each special form of memory access gives what the same code gives on the host, in blocks of many shapes.
#include <algorithm>

#include "expect.h"

constexpr int kCount = 960, kRow = 70, kWords = 16 * kCount;

struct Pair {
  short low, high;
};
struct Five {
  int values[5];
};

template <int kPattern>
__host__ __device__ void apply(const int* in, int* out, int i, int row) {
  if constexpr (kPattern == 0) {  // Whole structs of two, three, four and five members.
    const int4 quad = reinterpret_cast<const int4*>(in)[i];
    reinterpret_cast<int3*>(out)[i] = {quad.w, quad.x - quad.y, quad.z};
    const Pair pair = reinterpret_cast<const Pair*>(in)[i];
    reinterpret_cast<Pair*>(out + 3 * kCount)[i] = {pair.high, pair.low};
    reinterpret_cast<Five*>(out + 4 * kCount)[i] = reinterpret_cast<const Five*>(in)[i];
  } else if constexpr (kPattern == 1) {  // Members read and written in turn, and one written twice.
    out[2 * i] = in[2 * i + 1];
    out[2 * i + 1] = out[2 * i] + in[2 * i];
    out[2 * i] += out[2 * i + 1];
    int3* triples = reinterpret_cast<int3*>(out + 2 * kCount);  // And a whole struct read after some of its members.
    triples[i].x = i + 1, triples[i].y += 3;
    triples[kCount + i] = triples[i];
  } else if constexpr (kPattern == 2) {  // Consecutive in most warps only.
    const int x = i % row, y = i / row;
    if (i % 7 != 0) out[y * (row + 1) + x] = in[y * row + min(max(x - 2, 0), row - 4)] + in[(i + 50) % (3 * row)];
  } else if constexpr (kPattern == 3) {  // A row of its own length for each thread.
    int sum = 0, k = 8 * i;
    for (const int end = k + in[i] % 9; k < end; ++k) sum += in[k] * in[in[k] % 100];
    out[i] = sum + k;
  } else if constexpr (kPattern == 4) {  // Backwards, and in steps that leave gaps.
    out[kCount - 1 - i] = in[3 * i + 1] + in[13 * i] + reinterpret_cast<const char*>(in)[2 * i];
    out[kCount + 11 * i] = i;
  } else if constexpr (kPattern == 5) {  // A private array of mixed widths.
    struct {
      char tag;
      int value;
    } cells[9] = {};
    for (int k = 0; k < row; ++k) cells[k % 9].value += in[i + k], cells[in[i + k] % 9].tag ^= 1;
    out[i] = cells[i % 9].value * 2 + cells[row % 9].tag;
  } else if constexpr (kPattern == 6) {  // A walk by pointer, and 128 bits that are the same along a row of the block.
    const unsigned __int128 wide = static_cast<unsigned __int128>(in[i / 16] + 1) * 0xfedcba9876543210ULL;
    int sum = static_cast<int>(wide >> 62);
    for (const int *p = in + i, *end = p + 32 * (in[i] % 4); p != end; p += 32) sum += *p;
    out[i] = sum;
  } else {  // Division by values that fit in a word, and by some that do not.
    const long long large = i < kCount / 2 ? in[i] : -1000003LL * in[i] * in[i];
    out[i] = static_cast<int>(large / (in[i + 1] + 1) % 9973 + 0xfffffff0U % (in[i] + 1U) + -in[i] / row);
  }
}

template <int kPattern>
__global__ void run(const int* in, int* out, int row) {
  const int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < kCount) apply<kPattern>(in, out, i, row);
}

template <int kPattern>
void check(const std::vector<int>& in) {
  std::vector<int> want(kWords);
  for (int i = 0; i < kCount; ++i) apply<kPattern>(in.data(), want.data(), i, kRow);
  const int* device_in = to_device(in);
  for (const dim3 block : {dim3(100), dim3(16, 4), dim3(7, 3)}) {
    int* out = to_device(std::vector<int>(kWords));
    run<kPattern><<<kCount / (block.x * block.y) + 1, block>>>(device_in, out, kRow);
    const auto got = to_host(out, kWords);
    for (int i = 0; i < kWords; ++i) EXPECT(got[i] == want[i], kPattern, block.x, i, got[i], want[i]);
  }
  if constexpr (kPattern > 0) check<kPattern - 1>(in);
}

int main() {
  std::vector<int> in(kWords);
  for (unsigned i = 0; i < in.size(); ++i) in[i] = static_cast<int>(i * 2654435761U >> 20);
  check<7>(in);
}
