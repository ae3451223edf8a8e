; PTX that cannot be translated is an error only where a kernel can reach it, also if that comes about by linking.
; RUN: %build/tests/ptx/lower-ptx < %s > %t
; RUN: FileCheck %s --check-prefix=UNREACHED < %t
; RUN: echo 'define ptx_kernel void @late(ptr %%p) { store ptr @table, ptr %%p ret void }' >> %t
; RUN: not %build/tests/ptx/lower-ptx < %t 2>&1 | FileCheck %s

; UNREACHED: define void @hopper_only
; UNREACHED-NEXT: call void @llvm.trap()
; UNREACHED-NEXT: ret void

; CHECK: tile.cu:12: inline PTX: 'wgmma.fence.sync.aligned': the instruction is not supported

@table = constant [1 x ptr] [ptr @hopper_only]

define void @hopper_only() !dbg !3 {
  call void asm sideeffect "top: bar.sync 0; bra top; wgmma.fence.sync.aligned;", ""(), !dbg !4
  ret void
}

define ptx_kernel void @kernel() {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "tile.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "hopper_only", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 12, scope: !3)
