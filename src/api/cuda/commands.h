// From the API's descriptions of work to the runtime's commands. Streams and graphs share these.
#pragma once
#include "api/cuda/edge.h"
#include "runtime/command.h"

namespace sateen::cuda {

runtime::CopyCommand linear_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
runtime::CopyCommand box_copy(const cudaMemcpy3DParms& copy);
runtime::CopyCommand copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind);
runtime::CopyCommand copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind);

/// `extra` is the driver API's other way to pass arguments: a list that names one buffer.
runtime::KernelCall kernel_call(const void* kernel, dim3 grid, dim3 block, size_t shared, void** arguments,
                                void** extra = nullptr);
void apply_attribute(const cudaLaunchAttribute& attribute, runtime::LaunchShape& shape);

}  // namespace sateen::cuda
