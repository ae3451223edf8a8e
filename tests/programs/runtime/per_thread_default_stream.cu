// flags: --default-stream per-thread
// With per-thread default streams, a thread's launches and copies pass another thread's stream that is held up.
#include "expect_error.h"

__global__ void add(int* number, int amount) { *number += amount; }

int main() {
  int *ours = to_device(std::vector<int>{0}), *theirs = to_device(std::vector<int>{0});
  add<<<1, 1>>>(ours, 1);
  Gate gate(nullptr);
  add<<<1, 1>>>(ours, 2);
  std::thread([&] {
    add<<<1, 1>>>(theirs, 5);
    EXPECT(to_host(theirs, 1)[0] == 5);
  }).join();
  EXPECT_CODE(cudaErrorNotReady, cudaStreamQuery(cudaStreamPerThread));
  gate.open();
  EXPECT(to_host(ours, 1)[0] == 3);
  return wrong_codes;
}
