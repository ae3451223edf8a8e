// Cooperative groups: a cluster of blocks, which needs sm_90. It does not convert to a thread_group.
#pragma once
#include "thread_group.h"

namespace cooperative_groups {

class cluster_group {
 public:
  struct arrival_token {};

  static SATEEN_DEVICE void sync() { barrier_wait(barrier_arrive()); }
  static SATEEN_DEVICE arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static SATEEN_DEVICE void barrier_wait(arrival_token&& = {}) { __cluster_barrier_wait(); }

  static SATEEN_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static SATEEN_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static SATEEN_DEVICE dim3 dim_blocks() { return __clusterDim(); }
  static SATEEN_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static SATEEN_DEVICE unsigned num_threads() { return num_blocks() * details::block_size(); }
  static SATEEN_DEVICE unsigned size() { return num_threads(); }
  static SATEEN_DEVICE unsigned thread_rank() {
    return block_rank() * details::block_size() + details::rank_in_block();
  }
  static SATEEN_DEVICE dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return {blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z};
  }
  static SATEEN_DEVICE dim3 thread_index() {
    const dim3 block = block_index();
    return {block.x * blockDim.x + threadIdx.x, block.y * blockDim.y + threadIdx.y, block.z * blockDim.z + threadIdx.z};
  }

  template <class T>
  static SATEEN_DEVICE T* map_shared_rank(T* pointer, int rank) {
    return static_cast<T*>(__cluster_map_shared_rank((const void*)pointer, rank));
  }
  static SATEEN_DEVICE unsigned query_shared_rank(const void* pointer) { return __cluster_query_shared_rank(pointer); }
};

SATEEN_DEVICE cluster_group this_cluster() { return {}; }

}  // namespace cooperative_groups
