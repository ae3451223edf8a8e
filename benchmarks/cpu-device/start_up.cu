// The least that a program does: allocate, launch, copy back and print. A C++ compiler builds it with a plain loop.
#include <iostream>
#include <vector>

#ifdef __CUDACC__
__global__ void square(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }
#endif

int main() {
  std::vector<int> squares(256);
#ifdef __CUDACC__
  int* device = nullptr;
  cudaMalloc(&device, 256 * sizeof(int));
  square<<<1, 256>>>(device);
  cudaMemcpy(squares.data(), device, 256 * sizeof(int), cudaMemcpyDeviceToHost);
#else
  for (int i = 0; i < 256; ++i) squares[i] = i * i;
#endif
  std::cout << squares[255] << '\n';
  return squares[255] != 255 * 255;
}
