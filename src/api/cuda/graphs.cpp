// Graphs as wholes: their shape, capture, and running them.
#include <algorithm>
#include <fstream>

#include "api/cuda/graph_handles.h"
#include "runtime/capture.h"
#include "runtime/graph_memory.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

/// With no array, gives the count. Otherwise fills the array's *count places, the spare ones with null.
void give_nodes(const std::vector<Node*>& found, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges, size_t* count) {
  const size_t room = nodes ? need(count) : found.size();
  for (size_t index = 0; nodes && index < room; ++index)
    nodes[index] = index < found.size() ? as<cudaGraphNode_t>(found[index]->handle) : nullptr;
  if (nodes && edges) std::fill_n(edges, room, cudaGraphEdgeData{});
  need(count) = std::min(room, found.size());
}

template <class Predicate>
std::vector<Node*> nodes_where(const Graph& graph, Predicate predicate) {
  std::vector<Node*> found;
  for (const auto& node : graph.nodes())
    if (predicate(*node)) found.push_back(node.get());
  return found;
}

CaptureMode mode_of(cudaStreamCaptureMode mode) {
  require(static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed);
  return static_cast<CaptureMode>(mode);
}

std::string_view label_of(const Node& node) {
  if (const auto* call = std::get_if<KernelCall>(&node.command)) return call->function->name();
  constexpr std::array kLabels{"",     "copy",   "fill",     "host", "graph",      "empty",
                               "wait", "record", "allocate", "free", "conditional"};
  return kLabels.at(node.command.index());
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return entry([&] {
    require(graph && flags == 0);
    *graph = publish(std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return entry([&] {
    require(clone != nullptr);
    *clone = publish(graph_of(graph)->clone());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return entry([&] { handles<Graph>().remove(graph, Status::kInvalidValue); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return entry([&] {
    const auto target = node_of(node);
    target->graph->remove(*target);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return entry(
      [&] { give_nodes(nodes_where(*graph_of(graph), [](const Node&) { return true; }), nodes, nullptr, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return entry([&] {
    give_nodes(nodes_where(*graph_of(graph), [](const Node& node) { return node.after.empty(); }), nodes, nullptr,
               count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                              size_t* count) {
  return entry([&] {
    require(!from == !to);
    std::vector<Node*> tails, heads;
    for (const auto& node : graph_of(graph)->nodes()) {
      tails.insert(tails.end(), node->after.begin(), node->after.end());
      heads.resize(tails.size(), node.get());
    }
    size_t room = from ? need(count) : 0;
    give_nodes(tails, from, nullptr, &room);
    give_nodes(heads, to, edges, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* edges, size_t count) {
  return entry([&] { graph_of(graph)->add_edges(node_list(from, count), node_list(to, count, edges)); });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edges, size_t count) {
  return entry([&] { graph_of(graph)->remove_edges(node_list(from, count), node_list(to, count, edges)); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                         size_t* count) {
  return entry([&] { give_nodes(node_of(node)->after, nodes, edges, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, cudaGraphEdgeData* edges,
                                           size_t* count) {
  return entry([&] {
    const auto earlier = node_of(node);
    const auto follows = [&](const Node& other) { return std::ranges::count(other.after, earlier.get()) != 0; };
    give_nodes(nodes_where(*earlier->graph, follows), nodes, edges, count);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t node, cudaGraph_t clone) {
  return entry([&] {
    const auto twins = nodes_where(*graph_of(clone), [&](const Node& other) { return other.original == node; });
    require(node && !twins.empty());
    need(found) = as<cudaGraphNode_t>(twins.front()->handle);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return entry([&] {
    const auto own = graph_of(graph);
    std::ofstream file(&need(path));
    file << "digraph {\n";
    for (size_t index = 0; const auto& earlier : own->edges()) {
      file << fmt::format("  {} [label=\"{}\"];\n", index, label_of(*own->nodes()[index]));
      for (const size_t tail : earlier) file << fmt::format("  {} -> {};\n", tail, index);
      ++index;
    }
    require((file << "}\n").flush().good(), Status::kOperatingSystem);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return entry([&] {
    if (flags & cudaGraphInstantiateFlagDeviceLaunch) unsupported("Launching a graph from a kernel");
    require(executable && flags < 2ULL * cudaGraphInstantiateFlagUseNodePriority);
    auto made = std::make_shared<ExecutableGraph>(*graph_of(graph), flags & ~uint64_t{cudaGraphInstantiateFlagUpload});
    *executable = as<cudaGraphExec_t>(handles<ExecutableGraph>().add(std::move(made)));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return cudaGraphInstantiate(executable, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (const cudaError_t error = entry([&] { stream_of(need(parameters).uploadStream); })) return error;
  const cudaError_t error = cudaGraphInstantiate(executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t executable, unsigned long long* flags) {
  return entry([&] { need(flags) = executable_of(executable)->flags(); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* info) {
  return entry([&] {
    need(info) = {cudaGraphExecUpdateError};
    const auto [mismatch, node] = executable_of(executable)->update(*graph_of(graph));
    *info = {static_cast<cudaGraphExecUpdateResult>(mismatch), as<cudaGraphNode_t>(node)};
    require(mismatch == ExecutableGraph::Mismatch::kNone, Status::kGraphUpdateFailure);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return entry([&] { handles<ExecutableGraph>().remove(executable, Status::kInvalidValue); });
}

// Kernels were loaded when their nodes were made, and nothing else has to be on the device.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return entry([&] {
    executable_of(executable);
    stream_of(stream)->device().check();
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return entry([&] { executable_of(executable)->launch(*stream_of(stream)); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return entry([&] {
    require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh);
    const GraphMemory::Usage usage = GraphMemory::usage(device_at(device));
    const bool highest = attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
    need(static_cast<uint64_t*>(value)) = highest ? usage.highest : usage.current;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return entry([&] {
    require(attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh);
    require(need(static_cast<uint64_t*>(value)) == 0);
    GraphMemory::forget_highest(device_at(device));
  });
}

// The memory of destroyed graphs is freed once the device has been waited for.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return entry([&] { device_at(device).synchronize(); });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return entry([&] { begin_capture(*stream_of(stream), mode_of(mode), std::make_shared<Graph>(), {}); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode) {
  return entry(
      [&] { begin_capture(*stream_of(stream), mode_of(mode), graph_of(graph), node_list(after, count, edges)); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return entry([&] {
    put_optional(graph, nullptr);
    const auto captured = end_capture(*stream_of(stream));
    if (graph) *graph = publish(captured);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     size_t* count) {
  return entry([&] {
    need(status) = cudaStreamCaptureStatusNone;
    const auto info = capture_info(*stream_of(stream));
    if (!info) return;
    *status = info->invalidated ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
    put_optional(id, info->id);
    if (graph) *graph = publish(info->graph);
    put_optional(after, as<const cudaGraphNode_t*>(info->frontier.data()));
    put_optional(edges, nullptr);  // Which every function takes for full dependencies.
    put_optional(count, info->frontier.size());
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* edges, size_t count, unsigned flags) {
  return entry([&] {
    require(flags <= cudaStreamSetCaptureDependencies);
    update_frontier(*stream_of(stream), node_list(after, count, edges), flags == cudaStreamSetCaptureDependencies);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return entry([&] { *mode = static_cast<cudaStreamCaptureMode>(exchange_thread_capture_mode(mode_of(need(mode)))); });
}
