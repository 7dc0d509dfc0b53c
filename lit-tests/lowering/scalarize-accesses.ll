; RUN: cuport-opt --passes=drop-unreachable,scalarize-accesses %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-COUNT-3: load i32
; CHECK-COUNT-3: store i32
; CHECK: while.body:
; CHECK: store i8 7
; CHECK-NOT: call void @llvm.mem
define void @kernel(ptr %to, ptr %from, i64 %bytes) {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 false)
  call void @llvm.memset.p0.i64(ptr %from, i8 7, i64 %bytes, i1 false)
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
