// Lock-step brings a warp's lanes to a collective together, with two exceptions. Some lanes may have yielded while
// others went on. Or both sides of a divergent branch have a collective of one kind, which CUDA pairs up. From there
// the lanes count as scattered, until a barrier or a collective of the whole warp gathers them again.
#include "compiler/cpu/simd/stranding.h"

using namespace llvm;
using sateen::cpu_abi::WarpOp;

namespace sateen::cpu {
namespace {

constexpr const char* kNumber = "sateen.collective";

bool waits_for_lanes(const CallInst& call) {
  return builtin_of(&call) == Builtin::kWarp && warp_op(call) != WarpOp::kActiveMask;
}

std::vector<const CallInst*> calls_in(const FlowGraph& graph, int node) {
  std::vector<const CallInst*> calls;
  for (const BasicBlock* block : graph.blocks_of(node))
    for (const Instruction& instruction : *block)
      if (const auto* call = dyn_cast<CallInst>(&instruction)) calls.push_back(call);
  return calls;
}

class Search {
 public:
  Search(const Regions& regions, const Divergence& divergence) : regions_(regions), divergence_(divergence) {}

  std::set<unsigned> run() {
    for (const Region& region : regions_.list) scan(region.graph, false);
    if (!found_.empty() || divergence_.loses_threads())
      for (const Region& region : regions_.list)
        if (region.follows_yield) scan(region.graph, true);
    return found_;
  }

 private:
  bool diverges(const FlowGraph& graph, int node) const {
    return graph.nodes[node].successors.size() == 2 && divergence_.diverges_at(graph.nodes[node].block);
  }

  bool crosses_collectives(const FlowGraph& graph, int branch) const {
    if (const auto& loop = graph.nodes[branch].loop)
      return any_of(seq(loop->end()), [&](int inner) { return crosses_collectives(*loop, inner); });
    if (!diverges(graph, branch)) return false;
    const auto& sides = graph.nodes[branch].successors;
    const int meeting = graph.nodes[branch].post_dominator;
    std::array<std::set<int>, 2> reached;
    for (const int side : {0, 1}) {
      if (sides[side] == meeting) return false;
      const std::vector<int> later = graph.between(sides[side], meeting);
      reached[side].insert(later.begin(), later.end());
      reached[side].insert(sides[side]);
    }
    std::array<unsigned, 2> kinds{};
    for (const int side : {0, 1})
      for (const int node : reached[side])
        for (const CallInst* call : calls_in(graph, node))
          if (waits_for_lanes(*call) && !reached[1 - side].contains(node))
            kinds[side] |= 1U << static_cast<unsigned>(warp_op(*call));
    return (kinds[0] & kinds[1]) != 0;
  }

  bool some_may_yield(const FlowGraph& graph, int branch) const {
    if (!diverges(graph, branch) ||
        builtin_of(cast<BranchInst>(graph.nodes[branch].block->getTerminator())->getCondition()) == Builtin::kAlive)
      return false;
    return any_of(graph.between(branch, graph.nodes[branch].post_dominator), [&](int node) {
      return any_of(calls_in(graph, node), [&](const CallInst* call) {
        return builtin_of(call) == Builtin::kLeave && regions_.list[literal_argument(*call)].follows_yield;
      });
    });
  }

  void scan(const FlowGraph& graph, bool starts_scattered) {
    std::vector<bool> enters_scattered(graph.end());
    enters_scattered[0] = starts_scattered;
    int crossing_ends = 0;
    for (int node = 0; node < graph.end(); ++node) {
      const bool crosses = crosses_collectives(graph, node), is_loop = graph.nodes[node].loop != nullptr;
      bool scattered = enters_scattered[node] || (crosses && is_loop);
      for (const CallInst* call : calls_in(graph, node)) {
        if (!scattered || !waits_for_lanes(*call)) continue;
        found_.insert(mdconst::extract<ConstantInt>(call->getMetadata(kNumber)->getOperand(0))->getZExtValue());
        const auto* members = dyn_cast<ConstantInt>(call->getArgOperand(1));
        scattered = is_loop || node < crossing_ends || !members || !members->isMinusOne();
      }
      if (crosses) crossing_ends = std::max(crossing_ends, graph.nodes[node].post_dominator);
      if (scattered || crosses || some_may_yield(graph, node))
        for (const int successor : graph.nodes[node].successors) enters_scattered[successor] = true;
    }
  }

  const Regions& regions_;
  const Divergence& divergence_;
  std::set<unsigned> found_;
};

}  // namespace

std::vector<CallInst*> number_collectives(Function& kernel) {
  const std::vector<CallInst*> calls = calls_to(kernel, Builtin::kWarp);
  for (const auto [number, call] : enumerate(calls)) {
    Constant* value = ConstantInt::get(call->getType(), number);
    call->setMetadata(kNumber, MDNode::get(kernel.getContext(), ConstantAsMetadata::get(value)));
  }
  return calls;
}

std::set<unsigned> find_stranded_collectives(const Regions& regions, const Divergence& divergence) {
  return Search(regions, divergence).run();
}

}  // namespace sateen::cpu
