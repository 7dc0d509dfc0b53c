; RUN: cuport-opt --passes=assign-address-spaces %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = addrspace(3) global [8 x i32] undef

; CHECK-LABEL: @known(
; CHECK-NOT: br
; CHECK: store i32 1, ptr addrspace(3) %element
define void @known(i64 %index) {
  %element = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %index
  store i32 1, ptr %element
  ret void
}

; CHECK-LABEL: @chosen(
; CHECK: %either = select i1 %isShared, i64
; CHECK: store i32 1, ptr addrspace(1)
; CHECK: store i32 1, ptr addrspace(3)
define void @chosen(ptr addrspace(1) %out, i1 %isShared) {
  %generic = addrspacecast ptr addrspace(1) %out to ptr
  %either = select i1 %isShared, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %generic
  store i32 1, ptr %either
  ret void
}
