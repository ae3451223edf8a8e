// Cooperative groups: a group of any kind, the block and the grid.
#pragma once
#include "../../cuda_runtime.h"

namespace cooperative_groups {
namespace details {

SATEEN_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
SATEEN_DEVICE unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
SATEEN_DEVICE unsigned long long block_count() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
SATEEN_DEVICE unsigned long long block_rank() {
  return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
SATEEN_DEVICE unsigned rank_in_mask(unsigned mask) { return __popc(mask & ((1u << __sateen_lane_id()) - 1)); }

// A barrier in one word of memory. The arrivals of a phase add up to 2^31, so the last one flips the top bit and leaves
// the others as they were.
SATEEN_DEVICE unsigned arrival(bool first, unsigned count) { return first ? 0x80000000 - (count - 1) : 1; }
SATEEN_DEVICE void await_phase(const volatile unsigned* barrier, unsigned before) {
  while (int(*barrier ^ before) >= 0) {
  }
}

SATEEN_DEVICE unsigned arrive_at_grid() {
  __syncthreads();
  if (rank_in_block() != 0) return 0;
  unsigned* barrier = __sateen_grid_barrier();
  assert(barrier && "a grid can synchronize only in a launch by cudaLaunchCooperativeKernel");
  if (!barrier) __trap();
  __threadfence();
  return atomicAdd(barrier, arrival(block_rank() == 0, block_count()));
}

SATEEN_DEVICE void await_grid(unsigned before) {
  if (rank_in_block() == 0) {
    await_phase(__sateen_grid_barrier(), before);
    __threadfence();
  }
  __syncthreads();
}

/// A barrier in shared memory, for the warps of a tile of `size` threads. All lanes poll, which keeps a warp together.
SATEEN_DEVICE void sync_warps(unsigned* barrier, unsigned size) {
  __threadfence_block();
  __syncwarp();
  unsigned before = 0;
  if (__sateen_lane_id() == 0) before = atomicAdd_block(barrier, arrival(rank_in_block() % size == 0, size / 32));
  await_phase(barrier, __shfl_sync(0xffffffff, before, 0));
  __threadfence_block();
}

/// Lets this library's functions reach what groups keep from programs.
struct Access;

}  // namespace details

/// Any group converts to this. The kind is a constant once a program's functions are inlined.
class thread_group {
 public:
  SATEEN_DEVICE unsigned long long num_threads() const {
    switch (kind_) {
      case Kind::kLanes:
        return __popc(mask_);
      case Kind::kTile:
        return size_;
      case Kind::kBlock:
        return details::block_size();
      default:
        return details::block_count() * details::block_size();
    }
  }
  SATEEN_DEVICE unsigned long long size() const { return num_threads(); }

  SATEEN_DEVICE unsigned long long thread_rank() const {
    switch (kind_) {
      case Kind::kLanes:
        return details::rank_in_mask(mask_);
      case Kind::kTile:
        return details::rank_in_block() & (size_ - 1);
      case Kind::kBlock:
        return details::rank_in_block();
      default:
        return details::block_rank() * details::block_size() + details::rank_in_block();
    }
  }

  SATEEN_DEVICE void sync() const {
    if (kind_ == Kind::kBlock) return __syncthreads();
    if (kind_ == Kind::kGrid) return details::await_grid(details::arrive_at_grid());
    if (barrier_) return details::sync_warps(barrier_, size_);
    __syncwarp(mask_);
  }

 protected:
  enum class Kind : unsigned char { kLanes, kTile, kBlock, kGrid };

  SATEEN_DEVICE explicit thread_group(Kind kind, unsigned mask = 0xffffffff, unsigned size = 0,
                                      unsigned* barrier = nullptr)
      : kind_(kind), mask_(mask), size_(size), barrier_(barrier) {}

  Kind kind_;
  unsigned mask_;      ///< The lanes of this warp that are in the group.
  unsigned size_;      ///< A tile's.
  unsigned* barrier_;  ///< Only a tile of several warps has one.
  unsigned meta_rank_ = 0, meta_size_ = 1;

  friend struct details::Access;
};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  static SATEEN_DEVICE void sync() { __syncthreads(); }
  SATEEN_DEVICE arrival_token barrier_arrive() const { return {}; }
  SATEEN_DEVICE void barrier_wait(arrival_token&&) const { __syncthreads(); }

  static SATEEN_DEVICE unsigned num_threads() { return details::block_size(); }
  static SATEEN_DEVICE unsigned size() { return details::block_size(); }
  static SATEEN_DEVICE unsigned thread_rank() { return details::rank_in_block(); }
  static SATEEN_DEVICE dim3 group_index() { return blockIdx; }
  static SATEEN_DEVICE dim3 thread_index() { return threadIdx; }
  static SATEEN_DEVICE dim3 dim_threads() { return blockDim; }
  static SATEEN_DEVICE dim3 group_dim() { return blockDim; }

 private:
  SATEEN_DEVICE thread_block() : thread_group(Kind::kBlock) {}
  friend __device__ thread_block this_thread_block();
};

class grid_group : public thread_group {
 public:
  using arrival_token = unsigned;

  SATEEN_DEVICE bool is_valid() const { return __sateen_grid_barrier() != nullptr; }
  SATEEN_DEVICE void sync() const { barrier_wait(barrier_arrive()); }
  SATEEN_DEVICE arrival_token barrier_arrive() const { return details::arrive_at_grid(); }
  SATEEN_DEVICE void barrier_wait(arrival_token&& token) const { details::await_grid(token); }

  static SATEEN_DEVICE unsigned long long num_blocks() { return details::block_count(); }
  static SATEEN_DEVICE unsigned long long block_rank() { return details::block_rank(); }
  static SATEEN_DEVICE unsigned long long num_threads() { return num_blocks() * details::block_size(); }
  static SATEEN_DEVICE unsigned long long size() { return num_threads(); }
  static SATEEN_DEVICE unsigned long long thread_rank() {
    return block_rank() * details::block_size() + details::rank_in_block();
  }
  static SATEEN_DEVICE dim3 dim_blocks() { return gridDim; }
  static SATEEN_DEVICE dim3 group_dim() { return gridDim; }
  static SATEEN_DEVICE dim3 block_index() { return blockIdx; }
  static SATEEN_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static SATEEN_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

 private:
  SATEEN_DEVICE grid_group() : thread_group(Kind::kGrid) {}
  friend __device__ grid_group this_grid();
};

/// Older programs lend this for tiles of several warps. Here those have shared memory of their own.
template <unsigned kMaxBlockSize = 1024>
struct block_tile_memory {};

SATEEN_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned kMaxBlockSize>
SATEEN_DEVICE thread_block this_thread_block(block_tile_memory<kMaxBlockSize>&) {
  return this_thread_block();
}
SATEEN_DEVICE grid_group this_grid() { return {}; }

template <class Group>
SATEEN_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
SATEEN_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
SATEEN_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
SATEEN_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

}  // namespace cooperative_groups
