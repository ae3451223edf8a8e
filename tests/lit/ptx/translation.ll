; RUN: %build/tests/ptx/lower-ptx < %s | FileCheck %s --implicit-check-not=asm --implicit-check-not=alloca

; A predicate on arithmetic is a select.
; CHECK-LABEL: @predicated_arithmetic
; CHECK: [[P:%.*]] = icmp ult i32 %a, 9
; CHECK: [[SUM:%.*]] = add i32 %a, 1
; CHECK-NEXT: [[R:%.*]] = select i1 [[P]], i32 [[SUM]], i32 %a
; CHECK-NEXT: ret i32 [[R]]
define i32 @predicated_arithmetic(i32 %a) {
  %r = call i32 asm "{ .reg .pred p; setp.lt.u32 p, $0, $1; @p add.u32 $0, $0, 1; }", "=r,n,0"(i32 9, i32 %a)
  ret i32 %r
}

; A predicate on an access is a branch, and a pointer stays a pointer.
; CHECK-LABEL: @predicated_load
; CHECK: br i1
; CHECK: [[AT:%.*]] = getelementptr i8, ptr %p, i64 8
; CHECK-NEXT: load <2 x float>, ptr [[AT]], align 8, !invariant.load
; CHECK: phi float
define float @predicated_load(ptr %p, i32 %on) {
  %r = call float asm ".reg .pred p; setp.ne.b32 p, $2, 0; @p ld.global.nc.v2.f32 {_, $0}, [$1+8];", "=f,l,r"(ptr %p, i32 %on)
  ret float %r
}

; CHECK-LABEL: @orders
; CHECK: load atomic i64, ptr %p syncscope("device") acquire, align 8
; CHECK: store atomic i32 %a, ptr %p syncscope("block") release
; CHECK: atomicrmw umax ptr %p, i32 %a acq_rel
; CHECK: atomicrmw max ptr %p, i32 %a syncscope("device") monotonic
; CHECK: load volatile <2 x i64>, ptr %p, align 16
; CHECK-NEXT: fence syncscope("device") acquire
; CHECK: fence syncscope("device") seq_cst
; CHECK: fence syncscope("singlethread") seq_cst
define void @orders(ptr %p, i32 %a) {
  call void asm sideeffect ".reg .u32 x, y; ld.acquire.gpu.v2.u32 {x, y}, [$0]; st.release.cta.u32 [$0], $1;", "l,r"(ptr %p, i32 %a)
  call void asm sideeffect "atom.acq_rel.sys.max.u32 x, [$0], $1; red.max.s32 [$0], $1;", "l,r"(ptr %p, i32 %a)
  call void asm sideeffect "ld.acquire.gpu.v4.u32 {x, y, x, y}, [$0]; membar.gl;", "l"(ptr %p)
  call void asm sideeffect "", "~{memory}"()
  ret void
}

; Only an operation with no rounding mode may be fused.
; CHECK-LABEL: @rounding
; CHECK: fmul contract float
; CHECK: call float @__sateen_add_rn_f32(
; CHECK: call float @__sateen_fma_rd_f32(
define float @rounding(float %a) {
  %r = call float asm "mul.f32 $0, $1, $1; add.rn.f32 $0, $0, $1; fma.rm.f32 $0, $0, $0, $1;", "=f,f"(float %a)
  ret float %r
}

; CHECK-LABEL: @shared_store
; CHECK: [[P:%.*]] = call ptr @__sateen_shared_pointer(i32 %address)
; CHECK-NEXT: store i32 7, ptr [[P]], align 4
define void @shared_store(i32 %address) {
  call void asm sideeffect "st.shared.u32 [$0], 7;", "r"(i32 %address)
  ret void
}

; A video instruction that merges puts its result in the part that the destination names.
; CHECK-LABEL: @merge
; CHECK: [[MOVED:%.*]] = shl i32 {{.*}}, 16
; CHECK-NEXT: [[HIGH:%.*]] = and i32 [[MOVED]], -65536
; CHECK-NEXT: [[LOW:%.*]] = and i32 %c, 65535
; CHECK-NEXT: or i32 [[HIGH]], [[LOW]]
define i32 @merge(i32 %a, i32 %c) {
  %r = call i32 asm "vsub.u32.u32.u32.sat $0.h1, $1.h0, $1.b3, $2;", "=r,r,r"(i32 %a, i32 %c)
  ret i32 %r
}
