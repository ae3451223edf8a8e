// Graphs that are built by hand or captured run their nodes in the order of their edges, can be changed, and refuse
// what CUDA refuses.
#include "expect_error.h"

__global__ void append(long long* number, int digit) { *number = *number * 10 + digit; }

long long* number;
cudaStream_t stream;

long long result_of(cudaGraphExec_t executable) {
  CUDA_OK(cudaMemset(number, 0, sizeof *number));
  CUDA_OK(cudaGraphLaunch(executable, stream));
  return to_host(number, 1)[0];
}

struct Append : cudaKernelNodeParams {
  explicit Append(int digit)
      : cudaKernelNodeParams{reinterpret_cast<void*>(append), 1, 1, 0, arguments, nullptr}, digit(digit) {}
  int digit;
  void* arguments[2] = {&number, &digit};
};

cudaGraphNode_t add_append(cudaGraph_t graph, int digit, std::vector<cudaGraphNode_t> after = {}) {
  const Append parameters(digit);
  cudaGraphNode_t node;
  CUDA_OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters));
  return node;
}

template <class Work>
cudaGraph_t captured(Work work) {
  cudaGraph_t graph;
  CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  CUDA_OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void by_hand() {
  cudaGraph_t graph, child, clone;
  cudaGraphExec_t executable;
  cudaGraphNode_t nested, twin;
  CUDA_OK(cudaGraphCreate(&graph, 0));
  CUDA_OK(cudaGraphCreate(&child, 0));
  add_append(child, 4, {add_append(child, 3)});
  const cudaGraphNode_t second = add_append(graph, 2), first = add_append(graph, 1);
  const cudaGraphEdgeData unknown{0, 0, 7};
  const cudaGraphEdgeData weak{cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic};
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGraphAddDependencies(graph, &first, &second, &unknown, 1));
  CUDA_OK(cudaGraphAddDependencies(graph, &first, &second, &weak, 1));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  CUDA_OK(cudaGraphAddChildGraphNode(&nested, graph, &second, 1, child));
  CUDA_OK(cudaGraphDestroy(child));
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  EXPECT(result_of(executable) == 1234);

  size_t count = 0;
  CUDA_OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EXPECT(count == 2, count);
  CUDA_OK(cudaGraphGetRootNodes(graph, &twin, &(count = 1)));
  EXPECT(twin == first);
  cudaKernelNodeParams parameters;
  CUDA_OK(cudaGraphKernelNodeGetParams(second, &parameters));
  EXPECT(*static_cast<int*>(parameters.kernelParams[1]) == 2 && parameters.func == reinterpret_cast<void*>(append));

  const Append seven(7), eight(8);
  CUDA_OK(cudaGraphKernelNodeSetParams(first, &eight));  // The executable graph is a snapshot.
  CUDA_OK(cudaGraphExecKernelNodeSetParams(executable, second, &seven));
  EXPECT(result_of(executable) == 1734);
  CUDA_OK(cudaGraphNodeSetEnabled(executable, first, 0));
  EXPECT(result_of(executable) == 734);

  CUDA_OK(cudaGraphClone(&clone, graph));
  CUDA_OK(cudaGraphNodeFindInClone(&twin, nested, clone));
  CUDA_OK(cudaGraphDestroyNode(twin));
  CUDA_OK(cudaGraphInstantiate(&executable, clone, 0));
  EXPECT(result_of(executable) == 82);
  CUDA_OK(cudaGraphAddDependencies(graph, &nested, &first, nullptr, 1));
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, graph, 0));
}

void updates() {
  const auto digits = [](std::vector<int> list) {
    return captured([&] {
      for (const int digit : list) append<<<1, 1, 0, stream>>>(number, digit);
    });
  };
  cudaGraphExec_t executable;
  cudaGraphExecUpdateResultInfo info;
  CUDA_OK(cudaGraphInstantiate(&executable, digits({1, 2}), 0));
  CUDA_OK(cudaGraphExecUpdate(executable, digits({5, 6}), &info));
  EXPECT_ERROR(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(executable, digits({7, 8, 9}), &info));
  EXPECT(info.result == cudaGraphExecUpdateErrorTopologyChanged, info.result);
  for (int launch = 0; launch < 3; ++launch) EXPECT(result_of(executable) == 56);
  CUDA_OK(cudaGraphExecUpdate(executable, digits({3, 4}), &info));
  for (int launch = 0; launch < 3; ++launch) EXPECT(result_of(executable) == 34);
}

void host_nodes_and_memory() {
  static long long* pinned = nullptr;
  CUDA_OK(cudaMallocHost(&pinned, sizeof *pinned));
  *pinned = 0;
  long long* kept = nullptr;
  const cudaGraph_t graph = captured([&] {
    linger(stream);
    CUDA_OK(cudaLaunchHostFunc(stream, [](void*) { *pinned += 3; }, nullptr));
    CUDA_OK(cudaMallocAsync(&kept, sizeof *kept, stream));
    CUDA_OK(cudaMemcpyAsync(kept, pinned, sizeof *kept, cudaMemcpyHostToDevice, stream));
    CUDA_OK(cudaMemcpyAsync(number, kept, sizeof *kept, cudaMemcpyDeviceToDevice, stream));
  });
  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphInstantiate(&executable, graph, 0));
  EXPECT(result_of(executable) == 3);
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGraphLaunch(executable, stream));
  CUDA_OK(cudaFreeAsync(kept, stream));
  EXPECT(result_of(executable) == 6);
  CUDA_OK(cudaGraphExecDestroy(executable));
  CUDA_OK(cudaGraphDestroy(graph));
  EXPECT(to_host(kept, 1)[0] == 6);
  CUDA_OK(cudaFree(kept));
}

void spoilt_captures() {
  cudaStream_t other;
  cudaEvent_t event;
  cudaGraph_t graph;
  void* memory = nullptr;
  CUDA_OK(cudaStreamCreate(&other));
  CUDA_OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  const auto begin = [] { CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal)); };
  const auto end = [&] { return cudaStreamEndCapture(stream, &graph); };

  EXPECT_ERROR(cudaErrorStreamCaptureUnsupported,
               cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  EXPECT_ERROR(cudaErrorIllegalState, end());
  begin();
  EXPECT_ERROR(cudaErrorStreamCaptureUnsupported, cudaStreamSynchronize(stream));
  EXPECT_ERROR(cudaErrorStreamCaptureInvalidated, cudaMemsetAsync(number, 0, 8, stream));
  EXPECT_ERROR(cudaErrorStreamCaptureInvalidated, end());
  begin();
  EXPECT_ERROR(cudaErrorStreamCaptureImplicit, cudaMemset(number, 0, 8));
  EXPECT_ERROR(cudaErrorStreamCaptureInvalidated, end());
  begin();
  EXPECT_ERROR(cudaErrorStreamCaptureUnsupported, cudaMalloc(&memory, 8));
  EXPECT_ERROR(cudaErrorStreamCaptureInvalidated, end());
  begin();
  CUDA_OK(cudaEventRecord(event, stream));
  EXPECT_ERROR(cudaErrorCapturedEvent, cudaEventQuery(event));
  EXPECT_ERROR(cudaErrorStreamCaptureInvalidated, end());
  begin();
  CUDA_OK(cudaEventRecord(event, stream));
  CUDA_OK(cudaStreamWaitEvent(other, event));
  append<<<1, 1, 0, other>>>(number, 1);
  EXPECT_ERROR(cudaErrorStreamCaptureUnjoined, end());

  CUDA_OK(cudaMemset(number, 0, sizeof *number));
  append<<<1, 1, 0, other>>>(number, 9);
  EXPECT(to_host(number, 1)[0] == 9);
}

int main() {
  number = to_device(std::vector<long long>{0});
  CUDA_OK(cudaStreamCreate(&stream));
  by_hand();
  updates();
  host_nodes_and_memory();
  spoilt_captures();
  return wrong_codes;
}
