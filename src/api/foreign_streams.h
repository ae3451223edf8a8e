// What arrays need of the runtime to share memory with a vendor's libraries. It is for Sateen's own libraries.
#pragma once
#include <cuda_runtime_api.h>

/// Makes `foreign`, a stream of the vendor's own runtime, wait for the work that `stream` has now, or the reverse.
extern "C" [[gnu::visibility("default")]] cudaError_t sateen_order_with_foreign(cudaStream_t stream, void* foreign,
                                                                                bool goes_first);
