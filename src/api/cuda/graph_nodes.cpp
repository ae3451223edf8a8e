// Making, reading and changing the nodes of graphs.
#include "api/cuda/commands.h"
#include "api/cuda/graph_handles.h"
#include "runtime/condition.h"
#include "runtime/graph_memory.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

Command command_of(const cudaKernelNodeParams* kernel) {
  require(kernel != nullptr);
  return kernel_call(kernel->func, kernel->gridDim, kernel->blockDim, kernel->sharedMemBytes, kernel->kernelParams,
                     kernel->extra);
}
Command command_of(const cudaMemcpy3DParms* copy) { return box_copy(need(copy)); }
Command command_of(const cudaMemsetParams* fill) {
  require(need(fill).width && fill->height);
  return check_fill({bytes_at(fill->dst), fill->value, fill->elementSize, fill->width, fill->height, fill->pitch});
}
Command command_of(const cudaHostNodeParams* call) { return HostCall{need(call).fn, call->userData}; }
Command command_of(cudaGraph_t child) { return ChildGraph{graph_of(child)}; }

Command allocation(cudaMemAllocNodeParams* parameters) {
  require(need(parameters).bytesize && parameters->poolProps.location.type == cudaMemLocationTypeDevice);
  Device& device = device_at(parameters->poolProps.location.id);
  const auto memory = std::make_shared<GraphMemory>(device, parameters->bytesize);
  parameters->dptr = memory->address();
  return AllocateMemory{memory};
}

Command freeing(const void* pointer) {
  const auto found = find_allocation(pointer);
  require(found && found->owner == Owner::kGraph && found->address == pointer);
  return FreeMemory{pointer};
}

/// A condition that no node has taken yet, by its handle.
struct UnusedCondition {
  std::weak_ptr<Condition> condition;
};

Command conditional(const cudaConditionalNodeParams& node) {
  constexpr std::array kMostBodies{2U, 1U, 1U << 16};
  require(static_cast<unsigned>(node.type) < kMostBodies.size() && node.size != 0 &&
          node.size <= kMostBodies[node.type]);
  const auto condition =
      handles<UnusedCondition>().at(std::bit_cast<Handle>(node.handle), Status::kInvalidValue)->condition.lock();
  require(condition != nullptr);
  Conditional made{condition, static_cast<Conditional::Form>(node.type)};
  while (made.bodies.size() < node.size) made.bodies.push_back(std::make_shared<Graph>());
  return made;
}

Command command_of(cudaGraphNodeParams& node) {
  switch (node.type) {
    case cudaGraphNodeTypeKernel:
      return command_of(&node.kernel);
    case cudaGraphNodeTypeMemcpy:
      return command_of(&node.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return command_of(&node.memset);
    case cudaGraphNodeTypeHost:
      return command_of(&node.host);
    case cudaGraphNodeTypeGraph:
      return command_of(node.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return Empty{};
    case cudaGraphNodeTypeWaitEvent:
      return WaitForEvent{node.eventWait.event};
    case cudaGraphNodeTypeEventRecord:
      return RecordEvent{node.eventRecord.event};
    case cudaGraphNodeTypeMemAlloc:
      return allocation(&node.alloc);
    case cudaGraphNodeTypeMemFree:
      return freeing(node.free.dptr);
    case cudaGraphNodeTypeConditional:
      return conditional(node.conditional);
    default:
      unsupported(fmt::format("A graph node of type {}", static_cast<int>(node.type)));
  }
}

/// For a node that exists. Those that own memory or graphs cannot be changed so.
Command replacement(cudaGraphNodeParams& node) {
  if (node.type >= cudaGraphNodeTypeMemAlloc) unsupported("Changing an allocation, free or conditional node");
  return command_of(node);
}

template <class Describe>
cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                     Describe describe) {
  return entry([&] {
    require(node != nullptr);
    *node = as<cudaGraphNode_t>(graph_of(graph)->add(usable_device(), describe(), node_list(after, count)).handle);
  });
}

void replace(cudaGraphNode_t node, Command command) {
  const auto target = node_of(node);
  require(target->command.index() == command.index());
  target->set(std::move(command));
}

template <class Kind>
Kind& command_in(cudaGraphNode_t node) {
  return need(std::get_if<Kind>(&node_of(node)->command));
}

}  // namespace

#define SATEEN_ADD(name, command, ...)                                                     \
  cudaError_t name(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, \
                   size_t count __VA_OPT__(, ) __VA_ARGS__) {                              \
    return add_node(node, graph, after, count, [&]() -> Command { return command; });      \
  }
#define SATEEN_SET_EXECUTABLE(setter, command, ...)                                                  \
  cudaError_t cudaGraphExec##setter(cudaGraphExec_t executable, cudaGraphNode_t node, __VA_ARGS__) { \
    return entry([&] { executable_of(executable)->set_command(node, command); });                    \
  }
// A kind of node that can be added, changed in a graph, and changed in an executable graph.
#define SATEEN_NODE(adder, setter, command, ...)                     \
  SATEEN_ADD(cudaGraphAdd##adder, command, __VA_ARGS__)              \
  SATEEN_SET_EXECUTABLE(setter, command, __VA_ARGS__)                \
  cudaError_t cudaGraph##setter(cudaGraphNode_t node, __VA_ARGS__) { \
    return entry([&] { replace(node, command); });                   \
  }

// clang-format off
SATEEN_NODE(KernelNode, KernelNodeSetParams, command_of(parameters), const cudaKernelNodeParams* parameters)
SATEEN_NODE(MemcpyNode, MemcpyNodeSetParams, command_of(parameters), const cudaMemcpy3DParms* parameters)
SATEEN_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, linear_copy(to, from, bytes, kind),
            void* to, const void* from, size_t bytes, cudaMemcpyKind kind)
SATEEN_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, copy_to_symbol(symbol, from, bytes, offset, kind),
            const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
SATEEN_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, copy_from_symbol(to, symbol, bytes, offset, kind),
            void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
SATEEN_NODE(MemsetNode, MemsetNodeSetParams, command_of(parameters), const cudaMemsetParams* parameters)
SATEEN_NODE(HostNode, HostNodeSetParams, command_of(parameters), const cudaHostNodeParams* parameters)
SATEEN_NODE(EventRecordNode, EventRecordNodeSetEvent, RecordEvent{event}, cudaEvent_t event)
SATEEN_NODE(EventWaitNode, EventWaitNodeSetEvent, WaitForEvent{event}, cudaEvent_t event)
SATEEN_ADD(cudaGraphAddChildGraphNode, command_of(child), cudaGraph_t child)
SATEEN_SET_EXECUTABLE(ChildGraphNodeSetParams, command_of(child), cudaGraph_t child)
SATEEN_ADD(cudaGraphAddEmptyNode, Empty{})
SATEEN_ADD(cudaGraphAddMemAllocNode, allocation(parameters), cudaMemAllocNodeParams* parameters)
SATEEN_ADD(cudaGraphAddMemFreeNode, freeing(pointer), void* pointer)
// clang-format on

cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             const cudaGraphEdgeData* edges, size_t count, cudaGraphNodeParams* parameters) {
  const cudaError_t error = add_node(node, graph, after, count, [&] {
    check_edges(edges, count);
    return command_of(need(parameters));
  });
  if (error || parameters->type != cudaGraphNodeTypeConditional) return error;
  return entry([&] {
    const auto added = node_of(*node);
    handles<UnusedCondition>().take(std::bit_cast<Handle>(parameters->conditional.handle));
    for (const auto& body : added->inner_graphs()) added->body_handles.push_back(publish(body));
    parameters->conditional.phGraph_out = as<cudaGraph_t*>(added->body_handles.data());
  });
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned initial,
                                             unsigned flags) {
  return entry([&] {
    require(handle && flags <= cudaGraphCondAssignDefault);
    const auto owner = graph_of(graph);
    const auto condition = std::make_shared<Condition>(usable_device(), flags ? std::optional(initial) : std::nullopt);
    owner->conditions.push_back(condition);
    // One that was never used may have had this address.
    handles<UnusedCondition>().take(condition->address());
    handles<UnusedCondition>().add(std::make_shared<UnusedCondition>(condition), condition->address());
    *handle = as<cudaGraphConditionalHandle>(condition->address());
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return entry([&] { replace(node, replacement(need(parameters))); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return entry([&] { executable_of(executable)->set_command(node, replacement(need(parameters))); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            const cudaLaunchAttributeValue* value) {
  return entry([&] {
    KernelCall call = command_in<KernelCall>(node);
    apply_attribute({id, need(value)}, call.shape);
    node_of(node)->set(std::move(call));
    node_of(node)->attributes[id] = *value;
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID id,
                                            cudaLaunchAttributeValue* value) {
  return entry([&] {
    LaunchShape shape = command_in<KernelCall>(node).shape;
    const bool cooperative = shape.cooperative;
    const auto [x, y, z] = shape.cluster;
    apply_attribute({id, {}}, shape);  // This refuses an unknown one.
    need(value) = node_of(node)->attributes[id];
    if (id == cudaLaunchAttributeCooperative) value->cooperative = cooperative;
    if (id == cudaLaunchAttributeClusterDimension && x * y * z > 1) value->clusterDim = {x, y, z};
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return entry([&] {
    KernelCall call = command_in<KernelCall>(to);
    const LaunchShape& source = command_in<KernelCall>(from).shape;
    call.shape.cooperative = source.cooperative;
    call.shape.cluster = source.cluster;
    node_of(to)->set(std::move(call));
    node_of(to)->attributes = node_of(from)->attributes;
  });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* parameters) {
  return entry([&] {
    const GraphMemory& memory = *command_in<AllocateMemory>(node).memory;
    need(parameters) = {.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                      .location = {cudaMemLocationTypeDevice, memory.device().ordinal()}},
                        .bytesize = memory.bytes(),
                        .dptr = memory.address()};
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return entry([&] { need(static_cast<const void**>(pointer)) = command_in<FreeMemory>(node).address; });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return entry([&] { need(type) = type_of(*node_of(node)); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return entry([&] {
    auto& [function, shape, arguments] = command_in<KernelCall>(node);
    std::vector<void*>& addresses = node_of(node)->argument_addresses;
    addresses.clear();
    for (const auto& parameter : function->signature().parameters)
      addresses.push_back(arguments.data() + parameter.offset);
    const auto size = [](const auto& triple) { return dim3(triple[0], triple[1], triple[2]); };
    need(parameters) = {as<void*>(function->address()),
                        size(shape.grid),
                        size(shape.block),
                        static_cast<unsigned>(shape.dynamic_shared),
                        addresses.data(),
                        nullptr};
  });
}

// The answer describes the same bytes as pitched memory, whatever form the program gave.
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return entry([&] {
    const auto& [copy, to, from] = command_in<CopyCommand>(node);
    const auto side = [&copy](const std::byte* address, size_t pitch, size_t slice) {
      return cudaPitchedPtr{bytes_at(address), pitch, copy.width, slice ? slice / pitch : copy.height};
    };
    need(parameters) = {.srcPtr = side(copy.from, copy.from_pitch, copy.from_slice),
                        .dstPtr = side(copy.to, copy.to_pitch, copy.to_slice),
                        .extent = {copy.width, copy.height, copy.depth},
                        .kind = static_cast<cudaMemcpyKind>(2 * from.on_device() + to.on_device())};
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return entry([&] {
    const auto& fill = command_in<FillCommand>(node).fill;
    need(parameters) = {fill.to, fill.pitch, fill.value, fill.element_bytes, fill.width, fill.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return entry([&] {
    const auto& call = command_in<HostCall>(node);
    need(parameters) = {call.function, call.data};
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return entry([&] { need(child) = publish(command_in<ChildGraph>(node).graph); });
}
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return entry([&] { need(event) = as<cudaEvent_t>(command_in<RecordEvent>(node).event); });
}
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return entry([&] { need(event) = as<cudaEvent_t>(command_in<WaitForEvent>(node).event); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned enabled) {
  return entry([&] { executable_of(executable)->set_enabled(node, enabled != 0); });
}
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node, unsigned* enabled) {
  return entry([&] { need(enabled) = executable_of(executable)->enabled(node); });
}
