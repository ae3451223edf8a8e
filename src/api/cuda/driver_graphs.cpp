// The driver API's capture and graphs.
#include "api/cuda/driver_edge.h"
#include "api/cuda/graph_handles.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

/// Calls `use` with the runtime API's form of the parameters.
template <class Use>
CUresult with_kernel(const CUDA_KERNEL_NODE_PARAMS* p, Use use) {
  if (!p) return CUDA_ERROR_INVALID_VALUE;
  const cudaKernelNodeParams converted{p->func ? static_cast<void*>(p->func) : p->kern,
                                       {p->gridDimX, p->gridDimY, p->gridDimZ},
                                       {p->blockDimX, p->blockDimY, p->blockDimZ},
                                       p->sharedMemBytes,
                                       p->kernelParams,
                                       p->extra};
  return forward([&] { return use(&converted); });
}

}  // namespace

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return with_kernel(parameters,
                     [&](const auto* own) { return cudaGraphAddKernelNode(node, graph, after, count, own); });
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return with_kernel(parameters, [&](const auto* own) { return cudaGraphKernelNodeSetParams(node, own); });
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return with_kernel(parameters,
                     [&](const auto* own) { return cudaGraphExecKernelNodeSetParams(executable, node, own); });
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters) {
  cudaKernelNodeParams own{};
  if (const CUresult result = forward([&] { return cudaGraphKernelNodeGetParams(node, &own); })) return result;
  return driver_entry([&] {
    const dim3 grid = own.gridDim, block = own.blockDim;
    need(parameters) = {as<CUfunction>(own.func), grid.x,          grid.y, grid.z, block.x, block.y, block.z,
                        own.sharedMemBytes,       own.kernelParams};
  });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* copy, CUcontext context) {
  return driver_entry([&] {
    require(node != nullptr);
    Device& device = context ? device_of(context) : usable_device();
    *node = as<CUgraphNode>(graph_of(graph)->add(device, driver_copy(need(copy)), node_list(after, count)).handle);
  });
}

// clang-format off
SATEEN_FORWARD(cuStreamBeginCapture, cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode)),
               CUstream stream, CUstreamCaptureMode mode)
SATEEN_FORWARD(cuStreamEndCapture, cudaStreamEndCapture(stream, graph), CUstream stream, CUgraph* graph)
SATEEN_FORWARD(cuStreamIsCapturing, cudaStreamIsCapturing(stream, twin<cudaStreamCaptureStatus>(status)),
               CUstream stream, CUstreamCaptureStatus* status)
SATEEN_FORWARD(cuStreamGetCaptureInfo,
               cudaStreamGetCaptureInfo(stream, twin<cudaStreamCaptureStatus>(status), twin<unsigned long long>(id),
               graph, after, twin<const cudaGraphEdgeData*>(edges), count),
               CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
               const CUgraphNode** after, const CUgraphEdgeData** edges, size_t* count)
SATEEN_FORWARD(cuThreadExchangeStreamCaptureMode,
               cudaThreadExchangeStreamCaptureMode(twin<cudaStreamCaptureMode>(mode)),
               CUstreamCaptureMode* mode)
SATEEN_FORWARD(cuGraphCreate, cudaGraphCreate(graph, flags), CUgraph* graph, unsigned flags)
SATEEN_FORWARD(cuGraphClone, cudaGraphClone(clone, graph), CUgraph* clone, CUgraph graph)
SATEEN_FORWARD(cuGraphDestroy, cudaGraphDestroy(graph), CUgraph graph)
SATEEN_FORWARD(cuGraphDestroyNode, cudaGraphDestroyNode(node), CUgraphNode node)
SATEEN_FORWARD(cuGraphGetNodes, cudaGraphGetNodes(graph, nodes, count),
               CUgraph graph, CUgraphNode* nodes, size_t* count)
SATEEN_FORWARD(cuGraphGetRootNodes, cudaGraphGetRootNodes(graph, nodes, count),
               CUgraph graph, CUgraphNode* nodes, size_t* count)
SATEEN_FORWARD(cuGraphNodeGetType, cudaGraphNodeGetType(node, twin<cudaGraphNodeType>(type)),
               CUgraphNode node, CUgraphNodeType* type)
SATEEN_FORWARD(cuGraphAddDependencies,
               cudaGraphAddDependencies(graph, from, to, twin<const cudaGraphEdgeData>(edges), count),
               CUgraph graph, const CUgraphNode* from, const CUgraphNode* to, const CUgraphEdgeData* edges,
               size_t count)
SATEEN_FORWARD(cuGraphAddEmptyNode, cudaGraphAddEmptyNode(node, graph, after, count),
               CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count)
SATEEN_FORWARD(cuGraphAddMemsetNode,
               cudaGraphAddMemsetNode(node, graph, after, count, twin<const cudaMemsetParams>(parameters)),
               CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
               const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext /*context*/)
SATEEN_FORWARD(cuGraphAddHostNode,
               cudaGraphAddHostNode(node, graph, after, count, twin<const cudaHostNodeParams>(parameters)),
               CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
               const CUDA_HOST_NODE_PARAMS* parameters)
SATEEN_FORWARD(cuGraphAddChildGraphNode, cudaGraphAddChildGraphNode(node, graph, after, count, child),
               CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count, CUgraph child)
SATEEN_FORWARD(cuGraphInstantiateWithFlags, cudaGraphInstantiate(executable, graph, flags),
               CUgraphExec* executable, CUgraph graph, unsigned long long flags)
SATEEN_FORWARD(cuGraphUpload, cudaGraphUpload(executable, stream), CUgraphExec executable, CUstream stream)
SATEEN_FORWARD(cuGraphLaunch, cudaGraphLaunch(executable, stream), CUgraphExec executable, CUstream stream)
SATEEN_FORWARD(cuGraphExecDestroy, cudaGraphExecDestroy(executable), CUgraphExec executable)
SATEEN_FORWARD(cuGraphDebugDotPrint, cudaGraphDebugDotPrint(graph, path, flags),
               CUgraph graph, const char* path, unsigned flags)
// clang-format on
