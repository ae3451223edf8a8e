// Stands in for the reader's own program.
__global__ void answer(int* out) { *out = 42; }

int main() {
  int* out = nullptr;
  cudaMallocManaged(&out, sizeof *out);
  answer<<<1, 1>>>(out);
  return cudaDeviceSynchronize() == cudaSuccess && *out == 42 ? 0 : 1;
}
