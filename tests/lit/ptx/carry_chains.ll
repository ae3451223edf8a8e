; RUN: %build/tests/ptx/lower-ptx < %s | FileCheck %s

define i32 @add_cc(i32 %a) {
  %r = call i32 asm sideeffect "add.cc.u32 $0, $1, $1;", "=r,r"(i32 %a)
  ret i32 %r
}

define i32 @addc() {
  %r = call i32 asm sideeffect "addc.u32 $0, 0, 0;", "=r"()
  ret i32 %r
}

; The calls that the chain runs through are inlined, and the one before it is not.
; CHECK-LABEL: define i32 @chain
; CHECK: call i32 @add_cc(
; CHECK-NOT: call
; CHECK: [[CARRY:%.*]] = trunc i64 {{.*}} to i1
; CHECK-NOT: call
; CHECK: zext i1 [[CARRY]] to i32
define i32 @chain(i32 %a) {
  %unrelated = call i32 @add_cc(i32 %a)
  %low = call i32 @add_cc(i32 %unrelated)
  %high = call i32 @addc()
  ret i32 %high
}

; A whole chain stays where it is.
; CHECK-LABEL: define i32 @user
; CHECK-NEXT: call i32 @chain(
define i32 @user(i32 %a) {
  %r = call i32 @chain(i32 %a)
  ret i32 %r
}
