// Unsigned index arithmetic wraps round in the middle of a warp, so indices that look consecutive
// must not be treated as consecutive addresses.
#include "expect.h"

constexpr unsigned kThreads = 128, kTable = 256;

__global__ void gather(const int* table, long long* out, unsigned minus_13, unsigned half_range) {
  unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  long long* r = out + 6 * t;
  unsigned shifted = t + minus_13;
  r[0] = shifted < kTable ? table[shifted] : -1;
  r[1] = table[static_cast<unsigned char>(t + 237)];
  r[2] = table[(t + half_range) * 2];
  r[3] = static_cast<size_t>(shifted);             // Widened after wrapping, with zeros.
  r[4] = (table + 20)[static_cast<int>(shifted)];  // Widened with the sign.
  r[5] = 0;
  for (unsigned i = shifted; i != t + 2; ++i) r[5] += table[i % 251];
}

__global__ void scatter(int* ring, unsigned short head) {
  ring[static_cast<unsigned short>(head + threadIdx.x)] = threadIdx.x;
}

int main() {
  std::vector<int> table(kTable);
  for (unsigned i = 0; i < kTable; ++i) table[i] = i * i + 3;
  long long* out = to_device(std::vector<long long>(6 * kThreads));
  gather<<<2, kThreads / 2>>>(to_device(table), out, 0u - 13, 1u << 31);
  auto got = to_host(out, 6 * kThreads);
  const long long range = 1ll << 32;
  for (long long t = 0; t < kThreads; ++t) {
    long long want[6] = {t < 13 ? -1 : table[t - 13], table[(t + 237) % 256], table[2 * t],
                         (t - 13 + range) % range,    table[t + 7],           0};
    for (int k = -13; k < 2; ++k) want[5] += table[(t + k + range) % range % 251];
    for (int k = 0; k < 6; ++k) EXPECT(got[6 * t + k] == want[k], t, k, got[6 * t + k], want[k]);
  }

  const int slots = 65536 + 64;
  int* d_ring = to_device(std::vector<int>(slots, -1));
  scatter<<<1, 64>>>(d_ring, 65531);
  auto ring = to_host(d_ring, slots);
  std::vector<int> want(slots, -1);
  for (int t = 0; t < 64; ++t) want[(65531 + t) % 65536] = t;
  for (int i = 0; i < slots; ++i) EXPECT(ring[i] == want[i], i, ring[i], want[i]);
}
