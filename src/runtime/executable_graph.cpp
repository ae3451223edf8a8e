#include "runtime/executable_graph.h"

#include <algorithm>

#include "runtime/capture.h"
#include "runtime/graph_memory.h"

namespace sateen::runtime {

ExecutableGraph::ExecutableGraph(const Graph& graph, bool frees_on_launch)
    : graph_(graph.clone()), order_(graph.order()), frees_on_launch_(frees_on_launch) {
  for (const auto& node : graph_->nodes()) {
    by_original_.emplace(node->original, node.get());
    if (const auto* child = std::get_if<ChildGraph>(&node->command)) child->graph->order();
  }
}

void ExecutableGraph::launch(Stream& stream) {
  if (stream.capturing()) refuse_in_capture(stream);
  stream.device().check();
  const std::scoped_lock lock(mutex_);
  for (const auto& node : graph_->nodes())
    if (const auto* allocate = std::get_if<AllocateMemory>(&node->command))
      require(frees_on_launch_ || !allocate->memory->handed_out());
  // Launches of one graph never overlap.
  if (const auto last = last_stream_.lock()) stream.wait_for(*last);
  last_stream_ = stream.weak_from_this();
  for (const size_t index : order_) graph_->nodes()[index]->replay(stream);
}

ExecutableGraph::Update ExecutableGraph::update(const Graph& graph) {
  const std::scoped_lock lock(mutex_);
  const auto ours = graph_->nodes(), theirs = graph.nodes();
  if (ours.size() != theirs.size()) return {Mismatch::kTopology};
  const auto our_edges = graph_->edges(), their_edges = graph.edges();
  for (size_t index = 0; index < ours.size(); ++index) {
    if (!std::ranges::is_permutation(our_edges[index], their_edges[index]))
      return {Mismatch::kTopology, theirs[index]->handle};
    if (ours[index]->command.index() != theirs[index]->command.index())
      return {Mismatch::kNodeType, theirs[index]->handle};
  }
  const auto snapshot = graph.clone();
  for (size_t index = 0; index < ours.size(); ++index) {
    ours[index]->device = theirs[index]->device;
    std::swap(ours[index]->command, snapshot->nodes()[index]->command);
  }
  return {};
}

Node& ExecutableGraph::node(Handle original) const {
  const auto found = by_original_.find(original);
  require(found != by_original_.end());
  return *found->second;
}

void ExecutableGraph::set_command(Handle original, Command command) {
  const std::scoped_lock lock(mutex_);
  Node& target = node(original);
  require(target.command.index() == command.index());
  target.set(std::move(command));
}

void ExecutableGraph::set_enabled(Handle original, bool enabled) {
  const std::scoped_lock lock(mutex_);
  Node& target = node(original);
  require(std::holds_alternative<KernelCall>(target.command) || std::holds_alternative<CopyCommand>(target.command) ||
          std::holds_alternative<FillCommand>(target.command));
  target.enabled = enabled;
}

bool ExecutableGraph::enabled(Handle original) {
  const std::scoped_lock lock(mutex_);
  return node(original).enabled;
}

}  // namespace sateen::runtime
