// Loads and stores for a whole gang, in the cheapest form that the address's shape allows.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

Parts emit_load(Lanes& lanes, llvm::LoadInst& load, Mask mask);
void emit_store(Lanes& lanes, llvm::StoreInst& store, Mask mask);

}  // namespace sateen::cpu
