// flags: -g -G
// Debug information names both sides' overloads of a function, and each side still calls its own.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "expect.h"

using std::abs;
using std::printf;

__host__ __device__ int work(float x) {
  char* text = static_cast<char*>(malloc(4));
  memset(text, 1, 4);
  const int sum = text[3] + static_cast<int>(abs(x) + std::sqrt(-x) + std::exp(x + 4)) + std::isnan(x) + max(1, 2);
  free(text);
  printf("%d\n", sum);
  return sum;
}

__global__ void store(int* out, float x) { *out = work(x); }

int main() {
  int* out = to_device(std::vector<int>(1));
  store<<<1, 1>>>(out, -4);
  EXPECT(to_host(out, 1)[0] == 10 && work(-4) == 10);
}
