; NVVM IR gets the meaning that it has on a GPU, and keeps no intrinsic or libdevice call.
; RUN: env SATEEN_DUMP_IR=portable sateen-lower nvvm < %s 2>&1 > %t.ptx | FileCheck %s --implicit-check-not=llvm.nvvm --implicit-check-not=@__nv_
; RUN: FileCheck %s --check-prefix=PTX < %t.ptx
; RUN: sateen-lower nvvm --fma=0 < %s | FileCheck %s --check-prefix=APART --implicit-check-not=fma.rn.f64
; RUN: sed 's/fmul double/fmul float/' %s | not sateen-lower nvvm 2>&1 | FileCheck %s --check-prefix=WRONG
; RUN: sed 's/__nv_sqrtf/__nv_sqrt/' %s | not sateen-lower nvvm 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: sed 's/sreg.tid.x/sreg.gridid/' %s | not sateen-lower nvvm 2>&1 | FileCheck %s --check-prefix=VENDOR

; PTX: .visible .entry kernel(
; PTX: //sateen:
; APART: mul.rn.f64
; WRONG: line {{[0-9]+}} of the IR is wrong
; TYPE: __nv_sqrt is declared with the wrong type
; VENDOR: llvm.nvvm.read.ptx.sreg.gridid is a built-in for NVIDIA's GPUs alone

target triple = "nvptx64-nvidia-cuda"

; CHECK: @code = addrspace(1) externally_initialized global i32 0
@code = global i32 0

; CHECK: define ptx_kernel void @kernel
define void @kernel(double* %out, double %a, float %b) {
  %local = alloca [1000 x i32]
  %temporary = alloca double
; CHECK: call void @llvm.memset{{.*}} i8 0, i64 4000
  store [1000 x i32] zeroinitializer, [1000 x i32]* %local
; CHECK: call i32 @__sateen_thread_idx(i32 0)
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
; CHECK: call double @llvm.fmuladd.f64(double %a, double %a, double %a)
  %product = fmul double %a, %a
  store double %product, double* %temporary
  %loaded = load double, double* %temporary
  %sum = fadd double %loaded, %a
  store double %sum, double* %out
  %root = call float @__nv_sqrtf(float %b)
; CHECK: call i32 @llvm.fptosi.sat.i32.f32
  %whole = fptosi float %root to i32
  %cell = getelementptr [1000 x i32], [1000 x i32]* %local, i32 0, i32 %thread
; CHECK: atomicrmw add {{.*}} syncscope("device")
  %held = load i32, i32* %cell
  %old = atomicrmw add i32* @code, i32 %held monotonic
  store i32 %whole, i32* @code
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @__nv_sqrtf(float)

!nvvm.annotations = !{!0}
!0 = !{void (double*, double, float)* @kernel, !"kernel", i32 1}
