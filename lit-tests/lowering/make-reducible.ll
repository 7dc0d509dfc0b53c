; RUN: cuport-opt --passes=drop-unreachable,make-reducible %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Both ways into the loop now pass one block.
; CHECK: irr.guard:
; CHECK: br i1 %Guard.{{.*}}, label %{{first|second}}, label %{{first|second}}
define void @kernel(i1 %start, ptr %flag) {
  br i1 %start, label %first, label %second
first:
  store volatile i1 false, ptr %flag
  br label %second
second:
  %again = load volatile i1, ptr %flag
  br i1 %again, label %first, label %end
end:
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
