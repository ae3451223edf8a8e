// The SIMD executor's compiler: a whole-function vectorizer that runs a block's threads as the lanes of vectors.
#pragma once
#include "compiler/cpu/lower.h"
#include "compiler/cpu/memory_layout.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

struct SimdKernel {
  llvm::Function* run_block = nullptr;
  llvm::Function* body = nullptr;
  uint64_t frame_bytes = 0;
  std::string report;  ///< What became of each source line.
};

struct SimdRequest {
  Specialization launch;
  uint64_t argument_bytes = 0;
  bool pointed_to_code_waits = false;  ///< Whether an indirect call could reach code for which may_wait holds.
};

/// Replaces `kernel`, the entry of one thread, and lowers the rest of the module to scalar code.
/// Throws Unsupported, and then leaves the module in no useful state.
SimdKernel vectorize(llvm::Function& kernel, const SimdRequest& request, Placement& placement, const Target& target);

}  // namespace sateen::cpu
