// The source of abi_1.x86_64.o, which was built with `sateen-cc -c -O2 --cpu-targets=x86-64`. Never rebuild it.
#include <cstdio>

__device__ int total = 40;

__global__ void add_ranks() {
  extern __shared__ int sums[];
  int sum = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0 && blockIdx.y == gridDim.y - 1) atomicAdd(&total, sums[0] + sums[1]);
}

// A named barrier makes this scalar code, for the reference executor.
__global__ void report(int value) {
  int* volatile heap = static_cast<int*>(malloc(sizeof(int)));
  *heap = value;
  asm volatile("bar.sync 1, 32;");
  if (threadIdx.x == 0) printf("sum %d\nheap %d\n", total, *heap);
  free(heap);
}

int main() {
  add_ranks<<<dim3(1, 3), 64, 2 * sizeof(int)>>>();
  report<<<1, 32>>>(7);
  return cudaDeviceSynchronize();
}
