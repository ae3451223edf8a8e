// Choices of how threads become lanes that only speed depends on. They apply where a kernel cannot see its warps.
#pragma once
#include "compiler/cpu/simd/gang.h"

namespace sateen::cpu {

/// Swaps the block's x and y if memory is mostly consecutive along y. Returns the launch as the kernel now sees it.
/// blockDim must have been put in.
Specialization orient_block(llvm::Function& kernel, const Specialization& launch, const Target& target);

/// Halves the gangs of an optimised kernel while its loops would spill, or its code would take too long to compile.
void narrow_gangs(llvm::Function& kernel, GangLayout& gangs, const Target& target);

}  // namespace sateen::cpu
