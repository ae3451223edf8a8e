// `a[i ^ j]`, the access of sorting networks and FFTs: the lanes of a register touch one run of memory, in another
// order.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// The flat `j`, if the load or store has that form and this processor gains by it.
llvm::Value* butterfly_partner(const Lanes& lanes, llvm::Instruction& access);

llvm::Value* load_butterfly(Lanes& lanes, llvm::Instruction& load, llvm::Value* partner, Mask mask);
void store_butterfly(Lanes& lanes, llvm::Instruction& store, llvm::Value* partner, Mask mask);

}  // namespace sateen::cpu
