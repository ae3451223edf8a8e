// LLVM's analyses of a function's loops, for the steps that run outside a pass manager.
#pragma once
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace sateen::cpu {

struct LoopFacts {
  explicit LoopFacts(llvm::Function& function)
      : dominators(function),
        loops(dominators),
        library_table(function.getParent()->getTargetTriple()),
        library(library_table),
        assumptions(function),
        evolution(function, library, assumptions, dominators, loops) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::TargetLibraryInfoImpl library_table;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::ScalarEvolution evolution;
};

}  // namespace sateen::cpu
