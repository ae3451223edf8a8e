// Kernels decide which bodies of a graph run and how often, and graphs keep the program's objects alive.
#include "expect_error.h"

// What a path through the graph leaves: each step appends a digit.
struct State {
  int left;
  long long digits;
};

__global__ void append(State* state, int digit) { state->digits = state->digits * 10 + digit; }
__global__ void decide(State* state, cudaGraphConditionalHandle odd, cudaGraphConditionalHandle which) {
  cudaGraphSetConditional(odd, state->left % 2);
  cudaGraphSetConditional(which, state->left);
}
__global__ void count_down(State* state, cudaGraphConditionalHandle again) {
  if (--state->left == 0) cudaGraphSetConditional(again, 0);
}

template <class... Arguments>
cudaGraphNodeParams kernel(void (*function)(Arguments...), void** arguments) {
  cudaGraphNodeParams node = {cudaGraphNodeTypeKernel};
  node.kernel.func = reinterpret_cast<void*>(function);
  node.kernel.gridDim = node.kernel.blockDim = 1;
  node.kernel.kernelParams = arguments;
  return node;
}

// Nodes, one after another.
struct Chain {
  cudaGraphNode_t add(cudaGraphNodeParams& node) {
    const cudaGraphNode_t before = last;
    CUDA_OK(cudaGraphAddNode(&last, graph, before ? &before : nullptr, nullptr, before != nullptr, &node));
    return last;
  }
  template <class... Arguments>
  cudaGraphNode_t launch(void (*function)(Arguments...), Arguments... values) {
    void* arguments[] = {&values...};
    cudaGraphNodeParams node = kernel(function, arguments);
    return add(node);
  }
  cudaGraph_t* branch(cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned size) {
    cudaGraphNodeParams node = {cudaGraphNodeTypeConditional};
    node.conditional.handle = handle;
    node.conditional.type = type;
    node.conditional.size = size;
    add(node);
    return node.conditional.phGraph_out;
  }

  cudaGraph_t graph;
  cudaGraphNode_t last = nullptr;
};

void conditions() {
  State* state = to_device<State>({{}});
  Chain top;
  CUDA_OK(cudaGraphCreate(&top.graph, 0));
  cudaGraphConditionalHandle again, odd, which;
  CUDA_OK(cudaGraphConditionalHandleCreate(&again, top.graph, 1, cudaGraphCondAssignDefault));
  const cudaGraphNode_t opening = top.launch(append, state, 9);
  Chain loop{top.branch(again, cudaGraphCondTypeWhile, 1)[0]};
  CUDA_OK(cudaGraphConditionalHandleCreate(&odd, loop.graph));
  CUDA_OK(cudaGraphConditionalHandleCreate(&which, loop.graph));
  loop.launch(decide, state, odd, which);
  const cudaGraph_t* sides = loop.branch(odd, cudaGraphCondTypeIf, 2);
  for (int side = 0; side < 2; ++side) Chain{sides[side]}.launch(append, state, side + 1);
  const cudaGraph_t* cases = loop.branch(which, cudaGraphCondTypeSwitch, 3);
  for (int index = 0; index < 3; ++index) Chain{cases[index]}.launch(append, state, index + 5);
  loop.launch(count_down, state, again);

  cudaGraphNodeType type;
  CUDA_OK(cudaGraphNodeGetType(top.last, &type));
  EXPECT(type == cudaGraphNodeTypeConditional);
  cudaGraphNodeParams taken = {cudaGraphNodeTypeConditional};
  taken.conditional.handle = again;
  taken.conditional.size = 1;
  cudaGraphNode_t refused;
  EXPECT_ERROR(cudaErrorInvalidValue, cudaGraphAddNode(&refused, top.graph, nullptr, nullptr, 0, &taken));

  cudaGraphExec_t executable;
  CUDA_OK(cudaGraphInstantiate(&executable, top.graph));
  const auto path = [&](int trips) {
    const State start{trips, 0};
    CUDA_OK(cudaMemcpy(state, &start, sizeof start, cudaMemcpyHostToDevice));
    CUDA_OK(cudaGraphLaunch(executable, nullptr));
    return to_host(state, 1)[0].digits;
  };
  EXPECT(path(3) == 9'1'27'16);
  int digit = 8;
  void* arguments[] = {&state, &digit};
  cudaGraphNodeParams changed = kernel(append, arguments);
  CUDA_OK(cudaGraphExecNodeSetParams(executable, opening, &changed));
  CUDA_OK(cudaGraphDestroy(top.graph));
  EXPECT(path(1) == 8'16 && path(4) == 8'2'1'27'16);
  CUDA_OK(cudaGraphExecDestroy(executable));
}

void user_objects() {
  static std::atomic<int> destroyed;
  cudaUserObject_t object;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t node;
  CUDA_OK(cudaUserObjectCreate(&object, &destroyed, [](void*) { ++destroyed; }, 2, cudaUserObjectNoDestructorSync));
  CUDA_OK(cudaGraphCreate(&graph, 0));
  CUDA_OK(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
  CUDA_OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  CUDA_OK(cudaGraphRetainUserObject(graph, object, 1 << 30));
  CUDA_OK(cudaGraphReleaseUserObject(graph, object, 1 << 30));
  CUDA_OK(cudaUserObjectRelease(object));
  CUDA_OK(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  unsigned long long flags = 0;
  CUDA_OK(cudaGraphExecGetFlags(executable, &flags));
  EXPECT(flags == cudaGraphInstantiateFlagAutoFreeOnLaunch, flags);
  CUDA_OK(cudaGraphDestroy(graph));
  {
    const Gate gate(nullptr);
    CUDA_OK(cudaGraphLaunch(executable, nullptr));
    CUDA_OK(cudaGraphExecDestroy(executable));
    EXPECT(destroyed == 0);
  }
  for (int tries = 0; tries < 2000 && destroyed == 0; ++tries) {
    CUDA_OK(cudaDeviceSynchronize());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  EXPECT(destroyed == 1);
}

int main() {
  conditions();
  user_objects();
  return wrong_codes;
}
