// The source of first_release.x86_64.o, which is never rebuilt: every later release must link and run that object.
__constant__ float scale;
__device__ int launches = 10;
__managed__ float total;

struct Range {
  char first;
  double step;
};

__global__ void sum(Range range) {
  __shared__ float partial[2];
  float value = scale * exp2f(range.first + threadIdx.x % 2 * range.step);
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x != 0) return;
  atomicAdd(&total, partial[0] + partial[1]);
  if (blockIdx.x == 0) printf("launch %d\n", ++launches);
}

int main() {
  const float half = 0.5f;
  cudaMemcpyToSymbol(scale, &half, sizeof half);
  sum<<<3, 64>>>({1, 2.0});
  const cudaError_t status = cudaDeviceSynchronize();
  printf("total %.0f\n", total);
  return status;
}
