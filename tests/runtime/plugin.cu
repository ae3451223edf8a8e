// A library that is closed while its kernel is still queued.

__device__ int calls = 0;
__global__ void count(int* total) { *total += ++calls; }

extern "C" int start(int* total) {
  count<<<1, 1>>>(total);
  return cudaGetLastError();
}
