// Graphs and nodes as the API names them.
#pragma once
#include "api/cuda/edge.h"
#include "runtime/executable_graph.h"

namespace sateen::cuda {

inline std::shared_ptr<runtime::Graph> graph_of(cudaGraph_t graph) {
  return handles<runtime::Graph>().at(graph, Status::kInvalidValue);
}
inline std::shared_ptr<runtime::Node> node_of(cudaGraphNode_t node) {
  return handles<runtime::Node>().at(node, Status::kInvalidValue);
}
inline std::shared_ptr<runtime::ExecutableGraph> executable_of(cudaGraphExec_t executable) {
  return handles<runtime::ExecutableGraph>().at(executable, Status::kInvalidValue);
}

/// Lets the program use the graph, if it cannot already.
inline cudaGraph_t publish(const std::shared_ptr<runtime::Graph>& graph) {
  return as<cudaGraph_t>(handles<runtime::Graph>().add(graph, graph->handle()));
}

/// The data is checked and not kept, since every edge is a full dependency.
inline void check_edges(const cudaGraphEdgeData* edges, size_t count) {
  for (size_t index = 0; edges && index < count; ++index)
    require(edges[index].type <= cudaGraphDependencyTypeProgrammatic &&
            edges[index].from_port <= cudaGraphKernelNodePortLaunchCompletion && edges[index].to_port == 0);
}

inline std::vector<Handle> node_list(const cudaGraphNode_t* nodes, size_t count,
                                     const cudaGraphEdgeData* edges = nullptr) {
  require(nodes || !count);
  check_edges(edges, count);
  std::vector<Handle> list(nodes, nodes + count);
  return list;
}

inline cudaGraphNodeType type_of(const runtime::Node& node) {
  // In the order of runtime::Command.
  constexpr std::array kTypes{cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,      cudaGraphNodeTypeMemset,
                              cudaGraphNodeTypeHost,      cudaGraphNodeTypeGraph,       cudaGraphNodeTypeEmpty,
                              cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeMemAlloc,
                              cudaGraphNodeTypeMemFree,   cudaGraphNodeTypeConditional};
  static_assert(kTypes.size() == std::variant_size_v<runtime::Command>);
  return kTypes[node.command.index()];
}

}  // namespace sateen::cuda
