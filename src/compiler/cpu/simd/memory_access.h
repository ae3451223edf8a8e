// Loads and stores for a whole gang, in the cheapest form that the address's shape allows.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// Up to this many elements apart, loading all that lies between beats a gather.
inline constexpr int64_t kMaxDenseStep = 4;

/// Whether this load or store is of a type that vectors can hold as it lies in memory.
bool moves_an_element(const llvm::Instruction& access);

Parts emit_load(Lanes& lanes, llvm::LoadInst& load, Mask mask);
void emit_store(Lanes& lanes, llvm::StoreInst& store, Mask mask);

}  // namespace sateen::cpu
