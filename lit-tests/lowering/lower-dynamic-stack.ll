; RUN: cuport-opt --passes=drop-unreachable,lower-dynamic-stack %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: %stack = alloca [8192 x i8], align 16
; CHECK-NOT: alloca
; CHECK: call void @__cuport_fail({{.*}}, i32 700,
define void @kernel(i64 %count) {
  %values = alloca i32, i64 %count, align 16
  %second = getelementptr i32, ptr %values, i64 %count
  store volatile i32 1, ptr %second
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
