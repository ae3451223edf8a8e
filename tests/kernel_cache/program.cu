// Prints what a kernel computed. With the argument "fault", the kernel is given a bad pointer.
#include <csignal>
#include <cstdio>

__device__ int base = 40;

template <class T>
__global__ void answer(T* out) {
  out[threadIdx.x] = base + threadIdx.x;
}

int main(int argc, char**) {
  std::signal(SIGCHLD, SIG_IGN);
  int* out = nullptr;
  if (argc == 1) cudaMallocManaged(&out, 3 * sizeof(int));
  answer<<<1, 3>>>(out);
  const cudaError_t status = cudaDeviceSynchronize();
  std::printf("%s %d\n", cudaGetErrorName(status), status == cudaSuccess ? out[2] : 0);
}
