// Capture records work from two streams, with stream-ordered allocation, without running it. Each
// replay runs it again on the current contents of memory with the captured arguments.
#include "expect.h"

constexpr int kCount = 100;

__global__ void scale(const int* in, int* out, int factor) { out[threadIdx.x] = factor * in[threadIdx.x]; }
__global__ void combine(const int* left, const int* right, int* state) {
  state[threadIdx.x] += left[threadIdx.x] + right[kCount - 1 - threadIdx.x];
}

int main() {
  const size_t bytes = kCount * sizeof(int);
  std::vector<int> want(kCount, 1);
  int *state = to_device(want), *input = to_device(want), *pinned = nullptr, *scratch = nullptr;
  CUDA_OK(cudaMallocHost(&pinned, bytes));
  cudaStream_t trunk, branch;
  cudaEvent_t fork, join;
  for (cudaStream_t* stream : {&trunk, &branch}) CUDA_OK(cudaStreamCreate(stream));
  for (cudaEvent_t* event : {&fork, &join}) CUDA_OK(cudaEventCreateWithFlags(event, cudaEventDisableTiming));

  CUDA_OK(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
  CUDA_OK(cudaMallocAsync(&scratch, 2 * bytes, trunk));
  CUDA_OK(cudaEventRecord(fork, trunk));
  CUDA_OK(cudaStreamWaitEvent(branch, fork));
  cudaStreamCaptureStatus status;
  CUDA_OK(cudaStreamIsCapturing(branch, &status));
  EXPECT(status == cudaStreamCaptureStatusActive, status);
  CUDA_OK(cudaMemcpyAsync(input, pinned, bytes, cudaMemcpyHostToDevice, branch));
  scale<<<1, kCount, 0, branch>>>(input, scratch + kCount, 5);
  scale<<<1, kCount, 0, trunk>>>(state, scratch, 2);
  CUDA_OK(cudaEventRecord(join, branch));
  CUDA_OK(cudaStreamWaitEvent(trunk, join));
  combine<<<1, kCount, 0, trunk>>>(scratch, scratch + kCount, state);
  CUDA_OK(cudaFreeAsync(scratch, trunk));
  cudaGraph_t graph;
  CUDA_OK(cudaStreamEndCapture(trunk, &graph));
  EXPECT(to_host(state, kCount) == want);

  size_t nodes = 0;
  CUDA_OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes == 6, nodes);
  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  for (int replay = 0; replay < 4; ++replay) {
    for (int i = 0; i < kCount; ++i) pinned[i] = i * (replay + 1);
    CUDA_OK(cudaGraphLaunch(executable, trunk));
    CUDA_OK(cudaStreamSynchronize(trunk));
    auto got = to_host(state, kCount);
    for (int i = 0; i < kCount; ++i) {
      want[i] = 3 * want[i] + 5 * pinned[kCount - 1 - i];
      EXPECT(got[i] == want[i], replay, i, got[i], want[i]);
    }
  }
  CUDA_OK(cudaGraphExecDestroy(executable));
  CUDA_OK(cudaGraphDestroy(graph));
}
