// Shuffles, votes, matches and reductions among the active lanes of a warp, as vector operations.
#pragma once
#include "compiler/cpu/simd/lanes.h"

namespace sateen::cpu {

/// `call` is to Builtin::kWarp.
Parts emit_collective(Lanes& lanes, llvm::CallInst& call, Mask mask);

/// Applies one of LLVM's vector reductions to the active lanes, in any order.
llvm::Value* reduce_lanes(Lanes& lanes, llvm::Intrinsic::ID reduction, llvm::Value* values, Mask mask);

/// For 8 or 16 words, on AVX2 or AVX-512. Only the low bits of each source count.
llvm::Value* permute_register(llvm::IRBuilder<>& builder, llvm::Value* values, llvm::Value* sources);

/// Lowers Builtin::kPermute, once optimisation has shown which lane numbers are constant.
void lower_permutes(llvm::Function& function, const Target& target);

}  // namespace sateen::cpu
