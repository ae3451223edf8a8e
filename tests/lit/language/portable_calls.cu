// RUN: sateen-cc --portable-ir %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not=llvm.exp --implicit-check-not=frem --implicit-check-not=llvm.lround < %t.ll

// Atomics and fences keep their scopes, and the standard library's maths becomes abstract.
// CHECK-DAG: atomicrmw add {{.*}} syncscope("device") monotonic
// CHECK-DAG: atomicrmw max {{.*}} syncscope("block") monotonic
// CHECK-DAG: atomicrmw or {{[^(]*}} monotonic
// CHECK-DAG: fence syncscope("device") seq_cst
// CHECK-DAG: call {{.*}}@__sateen_expf(
// CHECK-DAG: call {{.*}}@__sateen_fmodf(
// CHECK-DAG: call {{.*}}@__sateen_erff(
__global__ void kernel(int* n, float* x) {
  atomicAdd(n, 1);
  atomicMax_block(n, 2);
  atomicOr_system(n, 4);
  __threadfence();
  *n = std::lround(std::exp(x[0]) + std::fmod(x[1], x[2]) + std::erf(x[3]));
}
