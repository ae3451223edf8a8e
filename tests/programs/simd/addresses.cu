// An object has one address in every kernel, a reload sees the store before it, and a base may lie far from its array.
#include <cstdint>

#include "expect.h"

constexpr int kThreads = 32;

__device__ int doubled(int x) { return 2 * x; }
__device__ int (*chosen)(int) = doubled;
__device__ const int kTable[4] = {1, 2, 3, 4};
__device__ const int* cursor = kTable + 1;

__global__ void compare_addresses(int* out) {
  out[0] = chosen == doubled;
  out[1] = static_cast<int>(cursor - kTable) + 10 * *cursor;
}

__global__ void reload(int3* target, const int3* source, int* out) {
  const int t = threadIdx.x, before = target[t].x + target[t].y + target[t].z;
  target[t] = source[t];
  out[t] = before + 1000 * target[t].x;
}

template <class Index, class Element>
__global__ void gather(const Element* shifted, const Index* indices, int* out) {
  if (threadIdx.x != 0) out[threadIdx.x] = shifted[indices[threadIdx.x]].x;
}

template <class Index, class Element>
void check_gather(Index first, int* out) {
  std::vector<Element> values(kThreads);
  std::vector<Index> indices(kThreads);
  for (int t = 0; t < kThreads; ++t) values[t].x = 7 * t, indices[t] = first + (kThreads - 1 - t);
  const auto base = reinterpret_cast<std::uintptr_t>(to_device(values)) - first * sizeof(Element);
  gather<<<1, kThreads>>>(reinterpret_cast<const Element*>(base), to_device(indices), out);
  const auto got = to_host(out, kThreads);
  for (int t = 1; t < kThreads; ++t) EXPECT(got[t] == 7 * (kThreads - 1 - t), sizeof(Index), t, got[t]);
}

int main() {
  int* out = to_device(std::vector<int>(kThreads));
  compare_addresses<<<1, 1>>>(out);
  auto got = to_host(out, 2);
  EXPECT(got[0] == 1 && got[1] == 21, got[0], got[1]);

  reload<<<1, kThreads>>>(to_device(std::vector<int3>(kThreads, {1, 2, 3})),
                          to_device(std::vector<int3>(kThreads, {7, 8, 9})), out);
  for (const int value : to_host(out, kThreads)) EXPECT(value == 7006, value);

  check_gather<int, int1>(2'000'000'000, out);
  check_gather<unsigned, int1>(0x80000000U - 9, out);
  check_gather<int, int3>(2'000'000'000, out);
  check_gather<long long, int1>(3'000'000'000, out);
}
