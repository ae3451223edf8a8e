// An optimistic fixed point over all regions at once: shapes start unknown and only ever lose precision, and flow from
// one region to the next through the slots.
//
// Control makes values vary too. From a divergent branch, each side's label is passed down the graph; a node that two
// labels reach is a join, where threads that took different paths meet, and passes on a label of its own. A phi varies
// at a join. A loop diverges if its back edge and its exit get different labels, and then all that it hands out varies,
// since each thread takes the value of its own last trip.
#include "compiler/cpu/simd/divergence.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/abi.h"

using namespace llvm;
using sateen::cpu_abi::WarpOp;

namespace sateen::cpu {
namespace {

/// Whether the region saves another value in the same slot. A branch's condition is a constant on each of its sides.
bool has_rival(const CallInst& save) {
  return any_of(save.getCalledOperand()->users(), [&](const User* user) {
    const auto* other = cast<CallInst>(user);
    return other->getFunction() == save.getFunction() && other->getArgOperand(0) == save.getArgOperand(0) &&
           other->getArgOperand(1) != save.getArgOperand(1);
  });
}

}  // namespace

Divergence::Divergence(const Regions& regions, const GangLayout& gangs, Scope scope)
    : regions_(regions), gangs_(gangs), scope_(scope), slots_(regions.slots.size()) {
  do {
    changed_ = false;
    for (const Region& region : regions.list) {
      region_ = &region;
      visit(region.graph);
    }
    if (changed_) continue;
    // What is still unknown is computed from poison alone.
    for (auto& [value, shape] : shapes_)
      if (shape.kind == Shape::kUnknown) raise(shape, Shape::varying());
  } while (changed_);
}

Shape Divergence::shape(const Value* value) const {
  return isa<Instruction>(value) ? shapes_.lookup(value) : shape_of_constant(value);
}

void Divergence::raise(Shape& shape, Shape at_least) {
  const Shape joined = join(shape, at_least);
  changed_ |= joined != std::exchange(shape, joined);
}

void Divergence::visit(const FlowGraph& graph) {
  for (const auto& [index, node] : enumerate(graph.nodes)) {
    if (node.loop) visit(*node.loop);
    if (node.kind != FlowGraph::Kind::kBlock) continue;
    for (const Instruction& instruction : *node.block) {
      if (instruction.isTerminator() || shape(&instruction).is_varying()) continue;
      const Shape computed = compute(instruction);
      raise(shapes_[&instruction], computed);
    }
    for (const Instruction& instruction : *node.block) {
      if (builtin_of(&instruction) != Builtin::kSave) continue;
      const Shape saved = shape(instruction.getOperand(1));
      const unsigned slot = literal_argument(cast<CallInst>(instruction));
      const bool is_shared = saved.is_exact() && !may_disagree_on(slot) &&
                             !(splitting_.contains(region_) && has_rival(cast<CallInst>(instruction)));
      raise(slots_[slot], is_shared ? saved : Shape::varying());
    }
    if (node.successors.size() != 2) continue;
    const Shape condition = shape(cast<BranchInst>(node.block->getTerminator())->getCondition());
    if (condition.kind > Shape::kUniform && branches_.insert(node.block).second)
      part_at(graph, static_cast<int>(index));
  }
}

// Scalars in a slot serve the whole gang, so no group of its lanes may save them while another still needs the old
// ones, or has saved others. Lanes that are scattered by yields come together again at the next barrier.
bool Divergence::may_disagree_on(unsigned slot) const {
  return splits_at_barriers_ || (region_->follows_yield && splits()) ||
         (splitting_.contains(region_) && regions_.redefined[slot]);
}

Shape Divergence::compute(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return compute_phi(*phi);
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return compute_call(*call);
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    // Gangs run one after the other, and memory can change between them.
    if (scope_ == Scope::kBlock && !load->hasMetadata(LLVMContext::MD_invariant_load)) return Shape::varying();
    const Shape address = shape(load->getPointerOperand());
    return address.is_flat() ? Shape{address.kind} : Shape::varying();
  }
  if (isa<FenceInst>(instruction)) return Shape::uniform();
  return instruction.mayReadOrWriteMemory() ? Shape::varying() : compute_pure(instruction);
}

Shape Divergence::compute_pure(const Instruction& instruction) const {
  if (any_of(instruction.operands(), [&](const Value* operand) { return shape(operand).is_varying(); }))
    return Shape::varying();
  if (any_of(instruction.operands(), [&](const Value* operand) { return shape(operand).kind == Shape::kUnknown; }))
    return {};
  return shape_of_arithmetic(instruction, [&](const Value* operand) { return shape(operand); }, gangs_);
}

Shape Divergence::compute_phi(const PHINode& phi) const {
  SmallPtrSet<const Value*, 4> inputs;
  Shape result;
  for (const Value* incoming : phi.incoming_values()) {
    if (isa<PoisonValue>(incoming)) continue;
    inputs.insert(incoming);
    result = join(result, shape(incoming));
  }
  if (inputs.empty()) return Shape::uniform();
  if (joins_.contains(phi.getParent()) && inputs.size() > 1) return Shape::varying();
  if (late_exits_.contains(phi.getParent()) && any_of(inputs, IsaPred<Instruction>)) return Shape::varying();
  return result;
}

Shape Divergence::compute_call(const CallInst& call) const {
  const Builtin builtin = builtin_of(&call);
  const Shape per_gang = scope_ == Scope::kGang ? Shape::uniform() : Shape::varying();
  const auto uniform_if = [&](unsigned argument) {
    return shape(call.getArgOperand(argument)).kind <= Shape::kUniform;
  };
  if (reads_block(builtin)) return Shape::uniform();
  switch (builtin) {
    case Builtin::kNone:
      return calls_scalar_code(call) ? Shape::varying() : compute_pure(call);
    case Builtin::kSleef:
    case Builtin::kRsqrtEstimate:
      return compute_pure(call);
    case Builtin::kBase:
      return Area{literal_argument(call)} == Area::kExchange ? per_gang : Shape::uniform();
    case Builtin::kTallied:
      return Shape::uniform();
    case Builtin::kGang:
    case Builtin::kAll:
      return per_gang;
    case Builtin::kLane:
      return scope_ == Scope::kBlock ? Shape::varying()
                                     : Shape{.kind = Shape::kStrided,
                                             .zero_bits = static_cast<uint8_t>(Log2_32(gangs_.segment)),
                                             .stride = 1};
    case Builtin::kResume:
      return slots_[literal_argument(call)];
    case Builtin::kWarp:
      if (warp_op(call) == WarpOp::kShuffle) return uniform_if(2) || uniform_if(3) ? per_gang : Shape::varying();
      return warp_op(call) != WarpOp::kMatchAny && uniform_if(1) ? per_gang : Shape::varying();
    default:
      return Shape::varying();
  }
}

void Divergence::part_at(const FlowGraph& graph, int branch) {
  changed_ = true;
  const int meeting = graph.nodes[branch].post_dominator;
  constexpr int kNoLabel = INT_MAX;
  std::vector<int> labels(graph.end(), kNoLabel);
  const auto pass_on = [&](int to, int label) {
    if (labels[to] != kNoLabel && labels[to] != label) {
      label = to;
      joins_.insert(graph.nodes[to].block);
    }
    labels[to] = label;
  };
  pass_on(graph.nodes[branch].successors[0], -1);
  pass_on(graph.nodes[branch].successors[1], -2);

  SmallDenseSet<int> stop_labels, barrier_labels;
  for (const int node : graph.between(branch, meeting)) {
    for (const int successor : graph.nodes[node].successors) pass_on(successor, labels[node]);
    for (const Instruction& instruction : *graph.nodes[node].block) {
      if (graph.is_loop() || builtin_of(&instruction) != Builtin::kLeave) continue;
      stop_labels.insert(labels[node]);
      if (!regions_.list[literal_argument(cast<CallInst>(instruction))].follows_yield)
        barrier_labels.insert(labels[node]);
    }
  }
  if (stop_labels.size() > 1) splitting_.insert(region_);
  splits_at_barriers_ |= barrier_labels.size() > 1;
  const Value* condition = cast<BranchInst>(graph.nodes[branch].block->getTerminator())->getCondition();
  loses_threads_ |= !stop_labels.empty() && builtin_of(condition) != Builtin::kAlive;
  if (graph.is_loop() && meeting == graph.end()) {
    loops_.insert(&graph);
    joins_.insert(graph.nodes[graph.exit()].block);  // Threads can take different edges in different trips.
    late_exits_.insert(graph.nodes[graph.exit()].block);
  }
}

}  // namespace sateen::cpu
