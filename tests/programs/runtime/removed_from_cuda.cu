// What CUDA 12 and 13 removed still works: texture references, symbols named by string, and older signatures.
#include "expect.h"

texture<float> samples;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> picture;
surface<void, 2> canvas;
__constant__ float scale;

__global__ void read(float* out) { out[threadIdx.x] = scale * tex1Dfetch(samples, threadIdx.x); }
__global__ void paint() { surf2Dwrite(static_cast<unsigned char>(255), canvas, 1, 0); }
__global__ void look(float* out) { *out = tex2D(picture, 0.5F, 0.5F); }

int main() {
  const float two = 2;
  CUDA_OK(cudaMemcpyToSymbol("scale", &two, sizeof two));
  float* out = to_device(std::vector<float>(4));
  CUDA_OK(cudaBindTexture(nullptr, samples, to_device(std::vector<float>{1, 2, 3}), 2 * sizeof(float)));
  read<<<1, 4>>>(out);
  // The launch above keeps its binding, whenever it runs.
  CUDA_OK(cudaBindTexture(nullptr, samples, to_device(std::vector<float>{7})));
  read<<<1, 1>>>(out + 3);
  CUDA_OK(cudaUnbindTexture(samples));
  CUDA_OK(cudaThreadSynchronize());
  EXPECT(to_host(out, 4) == std::vector<float>({2, 4, 0, 14}));

  cudaArray_t array;
  const unsigned char black[2] = {};
  CUDA_OK(cudaMallocArray(&array, &picture.channelDesc, 2, 1, cudaArraySurfaceLoadStore));
  CUDA_OK(cudaMemcpyToArray(array, 0, 0, black, sizeof black, cudaMemcpyHostToDevice));
  picture.normalized = true;
  picture.filterMode = cudaFilterModeLinear;
  CUDA_OK(cudaBindTextureToArray(picture, array));
  CUDA_OK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, 1>>>();
  look<<<1, 1>>>(out);
  EXPECT(to_host(out, 1)[0] == 0.5F);

  int* managed = nullptr;
  CUDA_OK(cudaMallocManaged(&managed, 64));
  CUDA_OK(cudaMemAdvise(managed, 64, cudaMemAdviseSetAccessedBy, 0));
  CUDA_OK(cudaMemPrefetchAsync(managed, 64, cudaCpuDeviceId));
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphCreate(&graph, 0));
  CUDA_OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  cudaDeviceProp properties;
  CUDA_OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(properties.clockRate > 0 && properties.deviceOverlap && properties.computeMode == cudaComputeModeDefault);
  CUDA_OK(cudaThreadExit());
}
