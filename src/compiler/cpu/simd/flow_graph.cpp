#include "compiler/cpu/simd/flow_graph.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "compiler/cpu/simd/unsupported.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

using Kind = FlowGraph::Kind;

void find_dominators(FlowGraph& graph) {
  auto& nodes = graph.nodes;
  for (int node = 0; node < graph.end(); ++node) {
    for (const int successor : nodes[node].successors) {
      int common = node;
      for (int other = nodes[successor].dominator; other >= 0 && other != common;)
        (other > common ? other : common) = nodes[std::max(other, common)].dominator;
      nodes[successor].dominator = common;
    }
  }
  for (int node = graph.end() - 1; node >= 0; --node) {
    const auto& successors = nodes[node].successors;
    int common = successors.empty() ? graph.end() : successors.front();
    for (int other = successors.empty() ? common : successors.back(); other != common;)
      (other < common ? other : common) = nodes[std::min(other, common)].post_dominator;
    nodes[node].post_dominator = common;
  }
}

FlowGraph build_level(const Loop* loop, ArrayRef<BasicBlock*> order, const LoopInfo& loops) {
  FlowGraph graph;
  DenseMap<const BasicBlock*, int> index;
  for (BasicBlock* block : order) {
    const Loop* inner = loops.getLoopFor(block);
    const bool is_child = inner && inner->getParentLoop() == loop && inner->getHeader() == block;
    if (inner != loop && !is_child) continue;
    index[block] = graph.end();
    graph.nodes.push_back({.kind = is_child ? Kind::kLoop : Kind::kBlock, .block = block});
    if (is_child) graph.nodes.back().loop = std::make_unique<FlowGraph>(build_level(inner, order, loops));
  }
  const int own_nodes = graph.end();
  if (loop) {
    if (!loop->isLoopSimplifyForm() || !loop->getUniqueExitBlock())
      throw Unsupported(*loop->getHeader()->getTerminator(), "a loop that never ends or has no plain form");
    for (auto [kind, block] :
         {std::pair{Kind::kRepeat, loop->getHeader()}, {Kind::kExit, loop->getUniqueExitBlock()}}) {
      index[block] = graph.end();
      graph.nodes.push_back({.kind = kind, .block = block});
    }
  }
  for (int from = 0; from < own_nodes; ++from) {
    FlowGraph::Node& node = graph.nodes[from];
    SmallVector<BasicBlock*, 2> targets(successors(node.block));
    if (node.loop) targets = {node.loop->nodes.back().block};
    for (const BasicBlock* target : targets) {
      const int to = index.lookup_or(target, -1);
      if (to <= from) throw Unsupported(*node.block->getTerminator(), "a jump into a loop");
      if (!is_contained(node.successors, to)) node.successors.push_back(to);
    }
  }
  find_dominators(graph);
  return graph;
}

}  // namespace

bool FlowGraph::dominates(int first, int second) const {
  while (second > first) second = nodes[second].dominator;
  return second == first;
}

std::vector<int> FlowGraph::between(int from, int stop) const {
  std::vector<bool> reached(nodes.size());
  std::vector<int> found;
  for (int node = from; node < stop; ++node) {
    if (node != from && !reached[node]) continue;
    if (node != from) found.push_back(node);
    for (const int successor : nodes[node].successors) reached[successor] = true;
  }
  return found;
}

std::vector<BasicBlock*> FlowGraph::blocks_of(int node) const {
  if (nodes[node].kind == Kind::kBlock) return {nodes[node].block};
  std::vector<BasicBlock*> blocks;
  if (const auto& loop = nodes[node].loop)
    for (int inner = 0; inner < loop->end(); ++inner) append_range(blocks, loop->blocks_of(inner));
  return blocks;
}

FlowGraph build_flow_graph(Function& region) {
  const DominatorTree dominators(region);
  const LoopInfo loops(dominators);
  const ReversePostOrderTraversal<Function*> traversal(&region);
  return build_level(nullptr, to_vector(traversal), loops);
}

}  // namespace sateen::cpu
