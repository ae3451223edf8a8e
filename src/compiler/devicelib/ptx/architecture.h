// Chooses between NVIDIA's own instruction and the portable code that stands in for it.
#pragma once
#include "compiler/devicelib/target.h"

#ifdef SATEEN_TARGET_NVIDIA
/// LLVM replaces this call, and removes the branch that is not taken, once a kernel's architecture is known.
__attribute__((const)) int reflect(const char* name) __asm__("__nvvm_reflect");
#define SATEEN_HAS_ARCHITECTURE(least) (reflect("__CUDA_ARCH") >= (least))
#else
#define SATEEN_HAS_ARCHITECTURE(least) false
#endif
