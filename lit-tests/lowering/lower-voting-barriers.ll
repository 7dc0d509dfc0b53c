; RUN: cuport-opt --passes=lower-voting-barriers %s | FileCheck %s
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: store i32 0, {{.*}}@votes
; CHECK: call void @llvm.nvvm.barrier0()
; CHECK: atomicrmw add {{.*}}@votes
; CHECK: call void @llvm.nvvm.barrier0()
; CHECK: %count = load i32, {{.*}}@votes
define i32 @count(i32 %vote) {
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %vote)
  ret i32 %count
}
