; RUN: cuport-opt --passes=drop-unreachable,pool-literals,bind-parameters %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: @unused
; CHECK: @.literals = private constant [8 x i8] c"one\00two\00"
@unused = internal global i32 0
@counter = addrspace(1) global i32 0
@one = private unnamed_addr constant [4 x i8] c"one\00", align 1
@two = private unnamed_addr constant [4 x i8] c"two\00", align 1

; CHECK: @kernel(ptr addrspace(1) %out, i8 %flag, ptr addrspace(5) byval([16 x i8]) align 16 %wide,
; CHECK-SAME: readonly {{.*}} %literals, ptr addrspace(1) {{[^,]*}} %counter)
define void @kernel(ptr %out, i1 %flag, i128 %wide) {
  %text = select i1 %flag, ptr @one, ptr @two
  store ptr %text, ptr %out
  store i128 %wide, ptr addrspace(1) @counter
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
