// An empty launch and the wait for it. empty_launch_opencl.cpp does the same on a peer.
#include "timing.h"

__global__ void empty() {}

int main() {
  report("1_block", 21, 200, [] { empty<<<1, 32>>>(), cudaDeviceSynchronize(); });
  report("256_blocks", 21, 200, [] { empty<<<256, 32>>>(), cudaDeviceSynchronize(); });
  return cudaGetLastError();
}
