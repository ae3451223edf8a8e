// Finds the warp collectives that a lane can reach while lanes that it names are elsewhere, and still to come.
#pragma once
#include <set>

#include "compiler/cpu/simd/divergence.h"

namespace sateen::cpu {

/// Numbers the kernel's collectives, so that their copies in regions can be traced back. Returns them in that order.
std::vector<llvm::CallInst*> number_collectives(llvm::Function& kernel);

std::set<unsigned> find_stranded_collectives(const Regions& regions, const Divergence& divergence);

}  // namespace sateen::cpu
