// Scalar code: the reference executor's kernels, and the functions that SIMD code calls lane by lane.
#pragma once
#include "compiler/cpu/builtins.h"
#include "compiler/cpu/target.h"

namespace sateen::cpu {

/// Turns each built-in into a read of the running thread's state or a call to the driver.
void lower_to_scalar(llvm::Function& function, const Target& target);

/// An upper bound on the private variables of one thread, recursion aside.
uint64_t private_bytes(llvm::Module& module);

}  // namespace sateen::cpu
