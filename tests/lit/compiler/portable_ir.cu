// Portable IR is unoptimised, can be optimised later, has line tables, and holds nothing of NVIDIA's.
// RUN: sateen-cc -O0 --portable-ir %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: not grep -E 'optnone|llvm.nvvm| contract |noundef|!tbaa|unused' %t.ll
// RUN: sateen-cc -fmad=false --portable-ir %s -o - | FileCheck %s --check-prefix=UNFUSED
// RUN: sateen-cc --use_fast_math --portable-ir %s -o - | FileCheck %s --check-prefix=FAST
// UNFUSED-NOT: {{fmuladd|may_fuse}}
// FAST: fdiv afn float
// FAST: "denormal-fp-math-f32"="preserve-sign

__device__ int unused() { return 1; }

// Clang marks every kernel noinline, and no other function may be so.
// RUN: FileCheck %s --check-prefix=INLINE < %t.ll
// INLINE: define {{.*}} @_Z5twicei({{.*}} [[ATTRIBUTES:#[0-9]+]]
// INLINE: attributes [[ATTRIBUTES]] = { convergent mustprogress nounwind
__device__ int twice(int n) { return n + n; }
__global__ void caller(int* n) { *n = twice(*n); }

// CHECK-LABEL: define {{.*}}ptx_kernel void @arithmetic(
extern "C" __global__ void arithmetic(int* n, float* x) {
  // CHECK: alloca
  // CHECK: llvm.lifetime.start
  // CHECK: fmul float {{.*}}!sateen.may_fuse
  const float product = x[0] * x[1];
  // CHECK: fdiv float
  // CHECK: call float @llvm.fmuladd.f32
  x[2] = product / x[3] - x[4] * x[5];
  // CHECK: [[NARROW:%.*]] = icmp ult i32 [[COUNT:%.*]], 32
  // CHECK: [[SHIFTED:%.*]] = shl i32 {{.*}}, [[COUNT]]
  // CHECK: select i1 [[NARROW]], i32 [[SHIFTED]], i32 0
  n[0] = n[1] << n[2];
  // CHECK: call i32 @llvm.umin.i32(i32 {{.*}}, i32 31)
  n[0] = n[1] >> n[2];
  // CHECK: llvm.fptosi.sat
  // CHECK: sdiv i32
  n[0] = static_cast<int>(x[0]) / n[1];
}
// CHECK: !DILocation(line: [[@LINE-2]],
