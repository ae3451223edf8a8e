// threadIdx, blockIdx, blockDim and gridDim are variables in the source, so that they have CUDA's types.
#pragma once

namespace llvm {
class Module;
}

namespace sateen::frontend {

/// Replaces them in device code by calls to the built-ins.
void lower_position(llvm::Module& module);

/// Makes them zero in host code, where a __host__ __device__ function may name them.
void define_host_position(llvm::Module& module);

}  // namespace sateen::frontend
