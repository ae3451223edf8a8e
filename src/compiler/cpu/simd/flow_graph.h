// A region's control flow as a tree of acyclic graphs: one for the region, and one for the body of each loop.
#pragma once
#include <llvm/ADT/SmallVector.h>

#include <memory>
#include <vector>

namespace llvm {
class BasicBlock;
class Function;
}  // namespace llvm

namespace sateen::cpu {

struct FlowGraph {
  enum class Kind {
    kBlock,
    kLoop,    ///< A whole inner loop. `block` is its header.
    kRepeat,  ///< Where the back edge goes. `block` is this loop's header.
    kExit,    ///< Where the edges that leave this loop go. `block` is its one exit block.
  };

  struct Node {
    Kind kind = Kind::kBlock;
    llvm::BasicBlock* block = nullptr;
    std::unique_ptr<FlowGraph> loop;
    llvm::SmallVector<int, 2> successors;  ///< In the order of the branch's.
    int dominator = -1;
    int post_dominator = -1;  ///< end() if the paths from here never meet again.
  };

  /// In topological order. A loop's last two are kRepeat and kExit; a region's last is the block that returns.
  std::vector<Node> nodes;

  int end() const { return static_cast<int>(nodes.size()); }
  int repeat() const { return end() - 2; }
  int exit() const { return end() - 1; }
  bool is_loop() const { return nodes.back().kind == Kind::kExit; }
  bool dominates(int first, int second) const;
  /// The nodes that `from` reaches before `stop`, in order and without either.
  std::vector<int> between(int from, int stop) const;
  /// The blocks of a node: its own, or all of an inner loop's.
  std::vector<llvm::BasicBlock*> blocks_of(int node) const;
};

/// The function must have one return, two-way branches only, and simplified loops with one exit block each.
FlowGraph build_flow_graph(llvm::Function& region);

}  // namespace sateen::cpu
