// flags: -rdc=true
// A grid that overflows the queue of launches fails, and the program goes on.
#include "expect.h"

__global__ void child(int* count) { atomicAdd(count, 1); }
__global__ void parent(int* count) { child<<<1, 1>>>(count); }

int main() {
  int* count = to_device(std::vector<int>{0});
  parent<<<1025, 128>>>(count);
  EXPECT(cudaGetLastError() == cudaErrorLaunchOutOfResources);
  parent<<<2, 50>>>(count);
  EXPECT(to_host(count, 1)[0] == 100);
}
