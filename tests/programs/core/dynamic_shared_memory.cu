// Dynamic shared memory can be carved into several types, is sized per launch, starts at one address
// for every extern declaration, and overlaps neither static shared memory nor another block's.
#include "expect.h"

extern __shared__ double wide[];
extern __shared__ unsigned char bytes[];

__global__ void carve(double* out) {
  __shared__ char fixed[3];
  int n = blockDim.x, t = threadIdx.x, id = blockIdx.x * n + t;
  int* ints = reinterpret_cast<int*>(wide + n);
  short* shorts = reinterpret_cast<short*>(ints + n);
  unsigned char* tail = bytes + 14 * n;
  if (t < 3) fixed[t] = 10 * (t + 1);
  wide[t] = id + 0.25;
  ints[t] = 100000 * id;
  shorts[t] = -3 * id;
  tail[t] = id % 251;
  __syncthreads();
  int u = n - 1 - t;
  out[id] = wide[u] + ints[u] + shorts[u] + tail[u] + fixed[t % 3];
}

__global__ void fill_and_sum(int count, unsigned* sums) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) bytes[i] = (i + blockIdx.x) % 253;
  __syncthreads();
  unsigned sum = 0;
  for (int i = count - 1 - threadIdx.x; i >= 0; i -= blockDim.x) sum += bytes[i];
  atomicAdd(&sums[blockIdx.x], sum);
}

int main() {
  const int blocks = 5;
  for (int n : {7, 64, 200}) {
    double* out = to_device(std::vector<double>(blocks * n));
    carve<<<blocks, n, 15 * n>>>(out);
    auto got = to_host(out, blocks * n);
    for (int id = 0; id < blocks * n; ++id) {
      int t = id % n, u = id - t + n - 1 - t;
      double want = u + 0.25 + 100000 * u - 3 * u + u % 251 + 10 * (t % 3 + 1);
      EXPECT(got[id] == want, n, id, got[id], want);
    }
    CUDA_OK(cudaFree(out));
  }

  // The largest size the device advertises is usable once the kernel opts in.
  int most = 0;
  CUDA_OK(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  EXPECT(most >= 16384, most);
  CUDA_OK(cudaFuncSetAttribute(fill_and_sum, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  unsigned* sums = to_device(std::vector<unsigned>(2));
  fill_and_sum<<<2, 128, most>>>(most, sums);
  auto got = to_host(sums, 2);
  for (int b = 0; b < 2; ++b) {
    unsigned want = 0;
    for (int i = 0; i < most; ++i) want += (i + b) % 253;
    EXPECT(got[b] == want, b, got[b], want);
  }
}
