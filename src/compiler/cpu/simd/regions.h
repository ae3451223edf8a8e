// Cuts a kernel at its barriers and yields into regions, which a gang runs from start to end without waiting.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/simd/flow_graph.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

struct Region {
  std::unique_ptr<llvm::Function, void (*)(llvm::Function*)> function;
  FlowGraph graph;
  bool follows_yield = false;
};

struct Regions {
  std::vector<Region> list;        ///< The first is where the kernel starts.
  std::vector<llvm::Type*> slots;  ///< The values that are saved from one region for another.

  std::vector<bool> redefined;  ///< For each slot, whether a thread can compute its value more than once.

  bool has_yields() const { return llvm::any_of(list, std::mem_fn(&Region::follows_yield)); }
};

/// Brings a region whose code has changed back to the form that its graph needs, and builds that afresh.
void rebuild(Region& region, const Target& target);

/// Leaves the kernel as it is.
Regions cut_into_regions(llvm::Function& kernel, const Target& target);

}  // namespace sateen::cpu
