// Clusters of blocks, which need sm_90. In a pass for any other device, a kernel that reaches one of these is refused.
#pragma once
#include "../../vector_types.h"
#include "attributes.h"

#define SATEEN_READ_REGISTER(result, name) asm("mov.u32 %0, %%" name ";" : "=r"(result))
#define SATEEN_CLUSTER_NUMBER(function, name) \
  SATEEN_DEVICE unsigned function() {         \
    unsigned number;                          \
    SATEEN_READ_REGISTER(number, name);       \
    return number;                            \
  }
#define SATEEN_CLUSTER_TRIPLE(function, name)  \
  SATEEN_DEVICE dim3 function() {              \
    dim3 triple;                               \
    SATEEN_READ_REGISTER(triple.x, name ".x"); \
    SATEEN_READ_REGISTER(triple.y, name ".y"); \
    SATEEN_READ_REGISTER(triple.z, name ".z"); \
    return triple;                             \
  }
SATEEN_CLUSTER_TRIPLE(__clusterDim, "cluster_nctaid")
SATEEN_CLUSTER_TRIPLE(__clusterRelativeBlockIdx, "cluster_ctaid")
SATEEN_CLUSTER_TRIPLE(__clusterGridDimInClusters, "nclusterid")
SATEEN_CLUSTER_TRIPLE(__clusterIdx, "clusterid")
SATEEN_CLUSTER_NUMBER(__clusterRelativeBlockRank, "cluster_ctarank")
SATEEN_CLUSTER_NUMBER(__clusterSizeInBlocks, "cluster_nctarank")
#undef SATEEN_CLUSTER_TRIPLE
#undef SATEEN_CLUSTER_NUMBER
#undef SATEEN_READ_REGISTER

SATEEN_DEVICE void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
SATEEN_DEVICE void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
SATEEN_DEVICE void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }
SATEEN_DEVICE void __threadfence_cluster() { asm volatile("fence.sc.cluster;" ::: "memory"); }

/// Where the block of that rank has this block's shared variable.
SATEEN_DEVICE void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
  return mapped;
}
SATEEN_DEVICE unsigned __cluster_query_shared_rank(const void* pointer) {
  unsigned rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
  return rank;
}
