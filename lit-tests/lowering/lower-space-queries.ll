; RUN: cuport-opt --passes=lower-space-queries %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@first = addrspace(3) global [4 x i32] undef
@second = addrspace(3) global [4 x i32] undef
declare i32 @__cuport_shared_offset(ptr)
declare ptr @__cuport_shared_pointer(i32)

; CHECK-LABEL: @known(
; CHECK: ret i1 false
define i1 @known(ptr %parameter) {
  %isShared = call i1 @llvm.nvvm.isspacep.shared(ptr %parameter)
  ret i1 %isShared
}

; An offset whose origin is known needs no test of ranges.
; CHECK-LABEL: @offset(
; CHECK-NOT: select
; CHECK: getelementptr i8, ptr addrspacecast (ptr addrspace(3) @second to ptr)
define ptr @offset(i32 %bytes) {
  store i32 0, ptr addrspace(3) @first
  %start = call i32 @__cuport_shared_offset(ptr addrspacecast (ptr addrspace(3) @second to ptr))
  %moved = add i32 %start, %bytes
  %pointer = call ptr @__cuport_shared_pointer(i32 %moved)
  ret ptr %pointer
}
