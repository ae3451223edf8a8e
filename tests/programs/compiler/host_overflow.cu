// flags: -O3
// Host code that checks a kernel's wrapped products gets the same products.
#include "expect.h"

__global__ void square(int* data) { data[blockIdx.x] *= data[blockIdx.x]; }

__attribute__((noinline)) int first_wrong(const int* squares, int count) {
  for (int i = 0; i < count; ++i)
    if (squares[i] != i * i) return i;
  return -1;
}

__attribute__((noinline)) bool grows(int x) { return x + 1 > x; }

int main(int count, char**) {
  std::vector<int> values(70000);
  for (size_t i = 0; i < values.size(); ++i) values[i] = i;
  int* data = to_device(values);
  square<<<values.size(), 1>>>(data);
  EXPECT(first_wrong(to_host(data, values.size()).data(), values.size()) == -1);
  EXPECT(!grows(INT_MAX - 1 + count));
}
