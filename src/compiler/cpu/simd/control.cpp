// Control flow is emitted in two ways, each of which uses the other for its parts.
//
// A *flow* keeps the branches of the source, and one mask holds throughout. That serves as long as lanes agree.
//
// Where they may part, the *span* from the branch to its post-dominator is laid out in a line. Each node gets a mask,
// the union of those of the edges that reach it, and is skipped when that is empty. A phi takes each edge's value in
// that edge's lanes. A stretch of the span with one way in and one way out is a flow again.
//
// While all lanes are active, a divergent branch first asks whether they agree after all, and stays in the flow if so:
//
//   if (i < n) body;    ->    if (all(i < n)) body, with no mask; else if (any(i < n)) body, under the mask i < n;
//
// A divergent loop likewise runs unmasked until the first lane leaves, and then goes on in a masked copy.
#include "compiler/cpu/simd/control.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

#include <map>
#include <set>

#include "compiler/cpu/simd/agreement.h"
#include "compiler/cpu/simd/interleaved.h"
#include "compiler/cpu/simd/lane_loops.h"

using namespace llvm;

namespace sateen::cpu {
namespace {

using Kind = FlowGraph::Kind;

/// Up to this many vector instructions cost less to run for nothing than a branch that is hard to predict.
constexpr unsigned kMaxUnguarded = 6;
/// Unmasked copies stop when the region has grown by this factor and this many instructions.
constexpr size_t kMaxGrowth = 3, kFreeGrowth = 1500;

/// Lanes that have taken a divergent branch, and are about to enter its span.
struct Parting {
  int branch;
  BasicBlock* block;  ///< Unterminated.
  Value* condition;
};

struct Flow {
  const FlowGraph& graph;
  int first, stop;
  Mask mask;
  bool others_reach_stop = false;  ///< If so, its phis must keep what other lanes brought.
  std::map<int, BasicBlock*> labels;
  std::map<int, std::vector<Parting>> partings;  ///< By post-dominator.
  /// For a divergent loop's body: the masked copy that the remaining lanes go on in, and its mask.
  BasicBlock* masked_header = nullptr;
  AllocaInst* remaining = nullptr;
};

struct Span {
  int meeting;
  std::map<int, AllocaInst*> masks;
  std::set<int> entries;
};

class Emitter {
 public:
  Emitter(Lanes& lanes, const Region& region, const Surroundings& surroundings)
      : lanes_(lanes),
        builder_(lanes.builder),
        surroundings_(surroundings),
        budget_(kMaxGrowth * region.function->getInstructionCount() + kFreeGrowth) {}

  void emit(const FlowGraph& graph) {
    BasicBlock* done = lanes_.new_block("region.done");
    Flow flow{graph, 0, graph.end() - 1, nullptr};
    flow.labels[flow.stop] = done;
    emit_flow(flow);
    builder_.SetInsertPoint(done);
  }

 private:
  // Flows.

  BasicBlock* label(std::map<int, BasicBlock*>& labels, int node) {
    BasicBlock*& block = labels[node];
    if (!block) block = lanes_.new_block();
    return block;
  }

  void emit_flow(Flow& flow) {
    builder_.CreateBr(label(flow.labels, flow.first));
    for (int node = flow.first; node <= flow.stop; ++node) {
      if (flow.partings.contains(node)) emit_span(flow, node);
      if (node == flow.stop || !flow.labels.contains(node) || !has_code(flow.graph, node)) continue;
      builder_.SetInsertPoint(flow.labels[node]);
      emit_body(flow.graph, node, flow.mask);
      emit_branch(flow, node);
    }
  }

  static bool has_code(const FlowGraph& graph, int node) { return graph.nodes[node].kind <= Kind::kLoop; }

  void emit_body(const FlowGraph& graph, int node, Mask mask) {
    if (graph.nodes[node].loop) return emit_loop(*graph.nodes[node].loop, mask);
    BasicBlock& block = *graph.nodes[node].block;
    lanes_.begin_block();
    InterleavedAccesses groups(lanes_, block, mask);
    for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
      if (!groups.emit(instruction)) widen(lanes_, instruction, mask, surroundings_);
      ++emitted_;
    }
  }

  static Value* condition_of(const FlowGraph& graph, int node) {
    return cast<BranchInst>(graph.nodes[node].block->getTerminator())->getCondition();
  }

  void follow(Flow& flow, int from, unsigned side) {
    const int to = flow.graph.nodes[from].successors[side];
    assign_phis(flow.graph, from, to, keeps_others(flow, to) ? flow.mask : nullptr, true);
    builder_.CreateBr(label(flow.labels, to));
  }

  bool keeps_others(const Flow& flow, int node) const {
    if (node == flow.graph.end()) return false;
    if (flow.graph.nodes[node].kind == Kind::kExit && lanes_.divergence.diverges_in(flow.graph)) return true;
    return node == flow.stop && flow.others_reach_stop;
  }

  /// Whether the source says that this side is hardly ever taken, as the device library does of its slow paths.
  static bool is_rare(const FlowGraph& graph, int node, unsigned side) {
    constexpr uint64_t kOdds = 100;
    SmallVector<uint32_t, 2> weights;
    return extractBranchWeights(*graph.nodes[node].block->getTerminator(), weights) &&
           weights[side] * kOdds < weights[1 - side];
  }

  /// Takes one side where `when` holds, and goes on emitting where it does not.
  void follow_if(Flow& flow, int from, unsigned side, Value* when) {
    BasicBlock *taken = lanes_.new_block(), *rest = lanes_.new_block();
    const bool is_usual = is_rare(flow.graph, from, 1 - side);
    builder_.CreateCondBr(when, taken, rest,
                          is_usual ? MDBuilder(builder_.getContext()).createLikelyBranchWeights() : nullptr);
    builder_.SetInsertPoint(taken);
    follow(flow, from, side);
    builder_.SetInsertPoint(rest);
  }

  void emit_branch(Flow& flow, int node) {
    const FlowGraph& graph = flow.graph;
    if (graph.nodes[node].successors.size() == 1) return follow(flow, node, 0);
    Value* condition = condition_of(graph, node);
    if (lanes_.shape(condition).is_uniform()) {
      follow_if(flow, node, 0, lanes_.scalar(condition));
      return follow(flow, node, 1);
    }
    const int meeting = graph.nodes[node].post_dominator;
    if (builtin_of(condition) != Builtin::kAlive)
      lanes_.report.add(*graph.nodes[node].block->getTerminator(),
                        meeting == graph.end() ? Remark::kDivergentLoop : Remark::kDivergentBranch);
    const bool pays = meeting == graph.end() ||
                      !all_of(graph.between(node, meeting), [&](int inner) { return is_trivial(graph, inner); });
    if (!flow.mask && pays && emitted_ < budget_) {
      const Agreement agreement = test_agreement(lanes_, condition);
      if (agreement.all == builder_.getTrue()) return follow(flow, node, 0);
      if (agreement.all != builder_.getFalse() && !is_rare(graph, node, 0)) follow_if(flow, node, 0, agreement.all);
      if (agreement.none != builder_.getFalse() && !is_rare(graph, node, 1)) follow_if(flow, node, 1, agreement.none);
    }
    flow.partings[meeting].push_back({node, builder_.GetInsertBlock(), lanes_.vector(condition)});
  }

  // Spans.

  /// All the partings of a flow that meet at one node share a line, and each enters it where its own span begins.
  void emit_span(Flow& flow, int meeting) {
    const FlowGraph& graph = flow.graph;
    Span span{meeting};
    for (const Parting& parting : flow.partings[meeting]) {
      for (const int node : graph.between(parting.branch, meeting))
        if (!span.masks.contains(node)) span.masks[node] = lanes_.new_variable(parting.condition->getType());
      span.entries.insert(graph.nodes[parting.branch].successors.begin(), graph.nodes[parting.branch].successors.end());
    }
    std::map<int, BasicBlock*> labels;
    for (const Parting& parting : flow.partings[meeting]) {
      builder_.SetInsertPoint(parting.block);
      lanes_.begin_block();
      reset(flow, span, parting.branch);
      send_both_ways(graph, span, parting.branch, flow.mask, parting.condition);
      builder_.CreateBr(label(labels, *min_element(graph.nodes[parting.branch].successors)));
    }

    std::set<int> emitted;
    for (const auto& [node, mask] : span.masks) {
      if (emitted.contains(node)) continue;
      if (!builder_.GetInsertBlock()->getTerminator()) builder_.CreateBr(label(labels, node));
      builder_.SetInsertPoint(label(labels, node));
      if (!has_code(graph, node)) continue;
      const int stop = end_of_stretch(graph, span, node);
      if (stop != node) {
        const std::vector<int> stretch = graph.between(node, stop);
        emitted.insert(stretch.begin(), stretch.end());
      }
      emit_step(graph, span, node, stop);
    }

    if (meeting != graph.end()) {
      builder_.CreateBr(label(flow.labels, meeting));
      return;
    }
    Value* remaining = mask_of(span, graph.repeat());
    builder_.CreateStore(remaining, flow.remaining);
    builder_.CreateCondBr(lanes_.any(remaining), flow.masked_header, flow.labels[graph.exit()]);
  }

  void reset(const Flow& flow, const Span& span, int branch) {
    for (const auto& [node, mask] : span.masks) {
      builder_.CreateStore(Constant::getNullValue(mask->getAllocatedType()), mask);
      if (node <= branch || flow.graph.nodes[node].kind != Kind::kBlock) continue;
      for (Instruction& instruction : *flow.graph.nodes[node].block) lanes_.forget(&instruction);
    }
    if (span.meeting != flow.graph.end() && !keeps_others(flow, span.meeting))
      forget_phis(flow.graph.nodes[span.meeting].block);
  }

  /// The farthest node that all lanes at `first` reach with no others joining on the way, or `first` itself.
  static int end_of_stretch(const FlowGraph& graph, const Span& span, int first) {
    int stop = first;
    while (stop != span.meeting && graph.nodes[stop].post_dominator != graph.end()) {
      const int next = graph.nodes[stop].post_dominator;
      const auto is_inner = [&](int node) { return graph.dominates(first, node) && !span.entries.contains(node); };
      if ((stop != first && !is_inner(stop)) || !all_of(graph.between(stop, next), is_inner)) break;
      stop = next;
    }
    return stop;
  }

  Value* mask_of(const Span& span, int node) {
    AllocaInst* variable = span.masks.at(node);
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }

  void emit_step(const FlowGraph& graph, const Span& span, int node, int stop) {
    Value* mask = mask_of(span, node);
    const bool is_single =
        stop == node || (graph.nodes[node].successors.size() == 1 && graph.nodes[node].successors[0] == stop);
    const bool unguarded = is_single && is_trivial(graph, node);
    BasicBlock* after = lanes_.new_block();
    if (!unguarded) {
      BasicBlock* active = lanes_.new_block();
      builder_.CreateCondBr(lanes_.any(mask), active, after);
      builder_.SetInsertPoint(active);
    }
    if (is_single) {
      emit_body(graph, node, mask);
      if (graph.nodes[node].successors.size() == 2)
        send_both_ways(graph, span, node, mask, lanes_.vector(condition_of(graph, node)));
      else
        assign_phis(graph, node, graph.nodes[node].successors[0], mask, !unguarded);
      builder_.CreateBr(after);
    } else {
      Flow flow{graph, node, stop, mask, true};
      flow.labels[stop] = after;
      emit_flow(flow);
    }
    builder_.SetInsertPoint(after);
    // Out here it holds whether or not the step was skipped, which spares the mask a phi.
    if (stop != node) add_lanes(span, stop, mask);
  }

  void add_lanes(const Span& span, int node, Value* mask) {
    if (node != span.meeting) builder_.CreateStore(builder_.CreateOr(mask_of(span, node), mask), span.masks.at(node));
  }

  void send_both_ways(const FlowGraph& graph, const Span& span, int from, Mask mask, Value* condition) {
    const auto& successors = graph.nodes[from].successors;
    Value* const masks[] = {lanes_.both(mask, condition), lanes_.both(mask, builder_.CreateNot(condition))};
    // The back edge goes last: it overwrites the header's phis, which the exit's may read.
    const unsigned first = graph.nodes[successors[0]].kind == Kind::kRepeat;
    for (const unsigned side : {first, 1 - first}) {
      // Lanes that stay in the loop will overwrite the exit's phis when they leave, so they need not be masked off.
      const bool leaves = graph.nodes[successors[side]].kind == Kind::kExit;
      assign_phis(graph, from, successors[side], leaves ? mask : masks[side], false);
      add_lanes(span, successors[side], masks[side]);
    }
  }

  bool is_trivial(const FlowGraph& graph, int node) const {
    if (graph.nodes[node].kind != Kind::kBlock) return false;
    const BasicBlock& block = *graph.nodes[node].block;
    unsigned cost = 0;
    for (const Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
      if (instruction.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&instruction)) return false;
      const auto* call = dyn_cast<CallInst>(&instruction);
      const bool divides = instruction.getOpcode() == Instruction::FDiv ||
                           instruction.getOpcode() == Instruction::FRem ||
                           (call && call->getIntrinsicID() == Intrinsic::sqrt);
      if (!lanes_.shape(&instruction).is_exact()) cost += divides ? kMaxUnguarded + 1 : 1;
    }
    return cost <= kMaxUnguarded;
  }

  // Phis.

  /// With a mask, other lanes keep their values. `is_active` says that the mask is not empty.
  void assign_phis(const FlowGraph& graph, int from, int to, Mask mask, bool is_active) {
    if (graph.nodes[from].loop) return;  // The edges that left the loop have done it.
    // A header's phis matter only to the lanes that take this edge, its only one in this trip.
    if (graph.nodes[to].kind == Kind::kRepeat || graph.nodes[to].kind == Kind::kLoop) mask = nullptr;
    SmallVector<std::pair<PHINode*, Parts>> assignments;
    for (PHINode& phi : graph.nodes[to].block->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(graph.nodes[from].block);
      if (mask && isa<PoisonValue>(incoming)) continue;
      const Shape shape = lanes_.shape(&phi);
      Parts parts = lanes_.parts(incoming, shape);
      if (mask && (shape.is_varying() || !is_active)) {
        const Parts old = lanes_.stored(&phi);
        Value* taken = shape.is_varying() ? mask : lanes_.any(mask);
        for (auto [part, earlier] : zip(parts.scalars, old.scalars)) part = builder_.CreateSelect(taken, part, earlier);
        if (parts.vector) parts.vector = lanes_.blend(taken, parts.vector, old.vector);
      }
      assignments.emplace_back(&phi, std::move(parts));
    }
    for (const auto& [phi, parts] : assignments) lanes_.store(phi, parts);
  }

  void forget_phis(BasicBlock* block) {
    for (PHINode& phi : block->phis()) lanes_.forget(&phi);
  }

  // Loops.

  void emit_loop(const FlowGraph& body, Mask mask) {
    if (is_faster_by_lane(lanes_, body)) return emit_loop_by_lane(lanes_, body, mask);
    BasicBlock* done = lanes_.new_block("loop.done");
    BasicBlock* masked_header = nullptr;
    AllocaInst* remaining = nullptr;
    const auto emit_copy = [&](BasicBlock* header, Mask lanes) {
      Flow flow{body, 0, body.end(), lanes};
      flow.labels = {{body.repeat(), header}, {body.exit(), done}};
      flow.masked_header = masked_header;
      flow.remaining = remaining;
      emit_flow(flow);
    };
    const bool diverges = lanes_.divergence.diverges_in(body);
    if (diverges) {
      forget_phis(body.nodes[body.exit()].block);
      masked_header = lanes_.new_block("loop.masked");
      remaining = lanes_.new_variable(lanes_.as_vector(mask)->getType());
      builder_.CreateStore(lanes_.as_vector(mask), remaining);
    }
    if (!diverges || (!mask && emitted_ < budget_)) {
      BasicBlock* header = lanes_.new_block("loop");
      builder_.CreateBr(header);
      builder_.SetInsertPoint(header);
      emit_copy(header, mask);
    } else {
      builder_.CreateBr(masked_header);
    }
    if (diverges) {
      builder_.SetInsertPoint(masked_header);
      emit_copy(masked_header, builder_.CreateLoad(remaining->getAllocatedType(), remaining));
    }
    builder_.SetInsertPoint(done);
    lanes_.begin_block();
  }

  Lanes& lanes_;
  IRBuilder<>& builder_;
  const Surroundings& surroundings_;
  size_t budget_;
  size_t emitted_ = 0;
};

}  // namespace

void emit_region(Lanes& lanes, const Region& region, const Surroundings& surroundings) {
  Emitter(lanes, region, surroundings).emit(region.graph);
}

}  // namespace sateen::cpu
