// What needs more of NVIDIA's code generator than inlined arithmetic: real calls, and 128-bit conversions.
#include "expect.h"

struct Tally {
  unsigned leaves;
  bool flipped;
  char visits[3];
};

__host__ __device__ Tally walk(Tally tally, int depth) {
  if (depth < 2) return ++tally.leaves, tally;
  Tally left = walk(tally, depth - 1);
  tally.flipped = !tally.flipped;
  const Tally right = walk(tally, depth - 2);
  left.leaves += 3 * right.leaves + right.flipped;
  ++left.visits[depth % 3];
  return left;
}

__global__ void compute(Tally* tally, int depth, __int128* wide, double* real) {
  *tally = walk(*tally, depth);
  real[0] = static_cast<double>(wide[0]);
  wide[1] = static_cast<__int128>(real[1]);
}

int main() {
  const Tally start{1, true, {1, 2, 3}};
  const __int128 big = static_cast<__int128>(3) << 100;
  Tally* tally = to_device(std::vector{start});
  __int128* wide = to_device(std::vector<__int128>{-big, 0});
  double* real = to_device(std::vector{0.0, 0x3p100});
  compute<<<1, 1>>>(tally, 5, wide, real);
  const Tally got = to_host(tally, 1)[0], want = walk(start, 5);
  EXPECT(got.leaves == want.leaves && got.visits[2] == want.visits[2], got.leaves, want.leaves);
  EXPECT(to_host(real, 1)[0] == -0x3p100 && to_host(wide, 2)[1] == big);
}
