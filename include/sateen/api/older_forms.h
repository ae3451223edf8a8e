// The signatures that functions had before CUDA 13, as C++ overloads.
#pragma once
#include "overloads.h"

namespace __sateen {
inline cudaMemLocation location(int device) {
  const cudaMemLocation result = {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                  device};
  return result;
}
}  // namespace __sateen

#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo

SATEEN_OVERLOAD cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise(pointer, bytes, advice, __sateen::location(device));
}
SATEEN_OVERLOAD cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(pointer, bytes, __sateen::location(device), 0, stream);
}

SATEEN_OVERLOAD cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, cudaGraphNode_t* error_node,
                                     char* log, size_t log_size) {
  if (error_node) *error_node = 0;
  if (log && log_size) *log = 0;
  return cudaGraphInstantiate(executable, graph, 0);
}
SATEEN_OVERLOAD cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphNode_t* error_node,
                                    cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t error = cudaGraphExecUpdate(executable, graph, &info);
  if (error_node) *error_node = info.errorNode;
  if (result) *result = info.result;
  return error;
}

// The forms without edge data.
SATEEN_OVERLOAD cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 cudaGraphNodeParams* parameters) {
  return cudaGraphAddNode(node, graph, after, 0, count, parameters);
}
SATEEN_OVERLOAD cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                         size_t count) {
  return cudaGraphAddDependencies(graph, from, to, 0, count);
}
SATEEN_OVERLOAD cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                            size_t count) {
  return cudaGraphRemoveDependencies(graph, from, to, 0, count);
}
SATEEN_OVERLOAD cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return cudaGraphGetEdges(graph, from, to, 0, count);
}
SATEEN_OVERLOAD cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependencies(node, nodes, 0, count);
}
SATEEN_OVERLOAD cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return cudaGraphNodeGetDependentNodes(node, nodes, 0, count);
}
template <class Size>  // A template, so that a null last argument is not ambiguous.
SATEEN_OVERLOAD cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                         cudaGraph_t* graph, const cudaGraphNode_t** after, Size* count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, after, 0, count);
}
SATEEN_OVERLOAD cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after, size_t count,
                                                    unsigned flags = 0) {
  return cudaStreamUpdateCaptureDependencies(stream, after, 0, count, flags);
}
