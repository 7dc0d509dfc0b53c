; RUN: cuport-opt --passes=drop-unreachable,align-variables %s | FileCheck %s

; CHECK: @tile = {{.*}}, align 16
; CHECK: @narrow = {{.*}}, align 4
@tile = addrspace(3) global [8 x float] undef, align 4
@narrow = addrspace(3) global [8 x float] undef, align 4

; CHECK: %own = alloca [4 x float], align 8
define void @kernel() {
  %own = alloca [4 x float], align 4
  %first = load float, ptr addrspace(3) @tile, align 16
  store float %first, ptr %own, align 8
  store float %first, ptr addrspace(3) @narrow, align 4
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @kernel, !"kernel", i32 1}
