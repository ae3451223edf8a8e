// Clusters are the hardware's own on sm_90, and no other device pretends to have them.
// RUN: sateen-cc -ptx -arch=sm_90 %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: FileCheck %s < %t.ptx
#include <cooperative_groups.h>

// WARNING: will run on NVIDIA's sm_90 alone
// CHECK: .reqnctapercluster 2, 1, 1
// CHECK: %cluster_ctarank
// CHECK: barrier.cluster.wait
// CHECK: mapa.u64
__global__ void __cluster_dims__(2, 1, 1) swap(unsigned* out) {
  __shared__ unsigned mine;
  const auto cluster = cooperative_groups::this_cluster();
  mine = 10 * blockIdx.x + cluster.block_rank();
  cluster.sync();
  out[blockIdx.x] = *cluster.map_shared_rank(&mine, cluster.block_rank() ^ 1);
  cluster.sync();
}
