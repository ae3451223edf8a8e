// What the maths libraries need of the runtime beyond CUDA's API. It is for Sateen's own libraries.
#pragma once
#include <cuda_runtime_api.h>

/// As cudaLaunchHostFunc, for a function that only computes. A host thread that waits for the stream may run it.
extern "C" [[gnu::visibility("default")]] cudaError_t sateen_compute_on_host(cudaStream_t stream, cudaHostFn_t function,
                                                                             void* data);
/// The same outside a capture, for a function that may wait as well. It is called after a fault too, and told of that.
extern "C" [[gnu::visibility("default")]] cudaError_t sateen_call_on_host(cudaStream_t stream,
                                                                          cudaStreamCallback_t callback, void* data,
                                                                          bool only_computes);
/// Whether work given to the stream would start at once, and no tool is to see it. Then the caller may as well do it.
extern "C" [[gnu::visibility("default")]] bool sateen_is_at_rest(cudaStream_t stream);
