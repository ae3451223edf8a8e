// What every use of CUB shares. It comes before CUB's own headers.
#pragma once

// A program's own CUB may be of another version, or built for other architectures.
#define THRUST_CUB_WRAPPED_NAMESPACE sateen_cccl
#define CCCL_DISABLE_NVTX

#include <cub/device/device_radix_sort.cuh>

#include "libs/common/buffer.h"
#include "libs/common/status.h"
#include "libs/primitives/on_cub.h"

namespace sateen::libs::primitives::on_cub {

namespace cub = sateen_cccl::cub;

/// Calls one of CUB's functions to learn what scratch memory it needs, and then to do the work.
template <class Call>
void with_scratch(const Context& context, const Call& call) {
  // CUB would take an earlier error of the program's for its own.
  cudaGetLastError();
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer<char> scratch(bytes + 1, context);
  check(call(scratch.data(), bytes));
}

template <class T>
void copy_back(cub::DoubleBuffer<T>& buffers, int64_t count, const Context& context) {
  if (buffers.selector == 0) return;
  check(cudaMemcpyAsync(buffers.Alternate(), buffers.Current(), count * sizeof(T), cudaMemcpyDefault, context.stream));
}

}  // namespace sateen::libs::primitives::on_cub
