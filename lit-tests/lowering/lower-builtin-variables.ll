; RUN: cuport-opt --passes=lower-builtin-variables %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@blockDim = extern_weak addrspace(1) global { i32, i32, i32 }

; CHECK-LABEL: @member(
; CHECK-NEXT: %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
define i32 @member() {
  %y = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @blockDim to ptr), i64 4)
  ret i32 %y
}

; CHECK-LABEL: @address(
; CHECK-COUNT-3: store i32
; CHECK: ret ptr @blockDim.copy
define ptr @address() {
  ret ptr addrspacecast (ptr addrspace(1) @blockDim to ptr)
}
