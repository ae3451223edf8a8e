// Finds the shape of every value, and the branches and loops at which threads part.
#pragma once
#include <llvm/ADT/DenseSet.h>

#include "compiler/cpu/simd/gang.h"
#include "compiler/cpu/simd/regions.h"
#include "compiler/cpu/simd/shape.h"

namespace sateen::cpu {

class Divergence {
 public:
  /// Among which threads a value must be the same to count as uniform.
  enum class Scope { kGang, kBlock };

  Divergence(const Regions& regions, const GangLayout& gangs, Scope scope);

  Shape shape(const llvm::Value* value) const;
  Shape slot(unsigned number) const { return slots_[number]; }
  bool diverges_at(const llvm::BasicBlock* block) const { return branches_.contains(block); }
  /// Whether threads can leave this loop in different trips, or by different edges in the same trip.
  bool diverges_in(const FlowGraph& loop) const { return loops_.contains(&loop); }

  /// Whether threads can end one run of a region at different stops.
  bool splits() const { return !splitting_.empty(); }
  /// Whether some threads can reach a stop that others do not, as they return or go to another.
  bool loses_threads() const { return loses_threads_; }

 private:
  void visit(const FlowGraph& graph);
  void raise(Shape& shape, Shape at_least);
  Shape compute(const llvm::Instruction& instruction) const;
  Shape compute_phi(const llvm::PHINode& phi) const;
  Shape compute_call(const llvm::CallInst& call) const;
  Shape compute_pure(const llvm::Instruction& instruction) const;
  void part_at(const FlowGraph& graph, int branch);
  bool may_disagree_on(unsigned slot) const;

  const Regions& regions_;
  const Region* region_ = nullptr;  // The one being visited.
  const GangLayout& gangs_;
  Scope scope_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  std::vector<Shape> slots_;
  llvm::DenseSet<const llvm::BasicBlock*> branches_, joins_, late_exits_;
  llvm::DenseSet<const FlowGraph*> loops_;
  llvm::DenseSet<const Region*> splitting_;
  bool changed_ = false, splits_at_barriers_ = false, loses_threads_ = false;
};

}  // namespace sateen::cpu
