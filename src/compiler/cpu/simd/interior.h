// Gives code a second version for gangs that lie away from every edge, where clamps and divisions keep their strides.
#pragma once
#include "compiler/cpu/simd/divergence.h"
#include "compiler/cpu/simd/report.h"

namespace sateen::cpu {

/// Returns whether the region has changed, and so needs rebuilding. `done` keeps the blocks of the general versions
/// from one call to the next.
bool add_interior_versions(llvm::Function& region, const Divergence& divergence, const GangLayout& gangs,
                           llvm::DenseSet<const llvm::BasicBlock*>& done, Report& report);

}  // namespace sateen::cpu
